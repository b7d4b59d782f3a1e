ON_WINDOWS := $(filter Windows_NT,$(OS))
PYTHON ?= $(if $(ON_WINDOWS),python,python3)
VENV := .venv
UV_VERSION := 0.13.15
BIN := $(CURDIR)/$(VENV)/$(if $(ON_WINDOWS),Scripts,bin)
NAMED := $(VENV)/named
PARALLEL := --numprocesses 2 --dist loadfile --no-loadscope-reorder
PYTEST := $(BIN)/pytest $(PARALLEL)
LOWEST := $(CURDIR)/.venv-lowest
LOWEST_PYTHON := $(LOWEST)/$(if $(ON_WINDOWS),Scripts,bin)/python

# Without compiled modules, each of the many processes that the tests start takes several times as long.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run test quick lowest kernels lint types bench manual browser

run: $(VENV)/.run
	$(BIN)/separatrix serve

test: kernels browser
	$(PYTEST) $(ARGS)

quick: kernels
	$(PYTEST) --ignore tests/browser -m "not slow" $(ARGS)

# numba keeps one compiled copy of a kernel in each place, so this version of it gets a place of its own.
lowest: export NUMBA_CACHE_DIR := $(LOWEST)/kernels
lowest: $(LOWEST)/.installed browser
	$(LOWEST_PYTHON) tests/kernels.py
	$(LOWEST_PYTHON) -P -m pytest $(PARALLEL) $(ARGS)

kernels: $(VENV)/.kernels

$(VENV)/.kernels: $(VENV)/.dev tests/kernels.py $(wildcard core/geometry/*.py core/measures/*.py)
	$(BIN)/python tests/kernels.py
	touch $@

lint: $(NAMED)/separatrix
	cd $(NAMED) && $(BIN)/lint-imports --no-cache $(CURDIR)/pyproject.toml
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .

types: $(NAMED)/separatrix
	cd $(NAMED) && $(BIN)/mypy --config-file $(CURDIR)/pyproject.toml --package separatrix

bench: $(VENV)/.dev
	$(BIN)/python benchmarks/speed.py $(ARGS)

manual: $(VENV)/.dev
	$(BIN)/python docs/write_library.py

browser:
	@sh tests/browser/install-chromium.sh || { $(MAKE) $(VENV)/.dev && $(BIN)/playwright install chromium; }

# mypy and import-linter name a package after its folder, so they read the root through this link.
$(NAMED)/separatrix: $(VENV)/.dev
	mkdir -p $(NAMED) && ln -sfn $(CURDIR) $@

$(VENV)/pyvenv.cfg:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.run: pyproject.toml requirements.txt | $(VENV)/pyvenv.cfg
	$(BIN)/pip install --quiet -r requirements.txt
	touch $@

$(VENV)/.dev: pyproject.toml requirements.txt requirements-dev.txt | $(VENV)/pyvenv.cfg
	$(BIN)/pip install --quiet uv==$(UV_VERSION)
	$(BIN)/uv pip install --quiet --python $(BIN)/python -r requirements-dev.txt
	touch $@ $(VENV)/.run

$(LOWEST)/.installed: pyproject.toml requirements-dev.txt
	$(PYTHON) -m venv --clear $(LOWEST)
	$(LOWEST_PYTHON) -m pip install --quiet uv==$(UV_VERSION)
	$(LOWEST_PYTHON) -m uv pip install --quiet --resolution lowest-direct --editable ".[cluster,text]" \
		$$(grep -E '^(hypothesis|openpyxl|playwright|polars|pytest|xlwt)' requirements-dev.txt)
	touch $@
