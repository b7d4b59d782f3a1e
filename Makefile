ON_WINDOWS := $(filter Windows_NT,$(OS))
PYTHON ?= $(if $(ON_WINDOWS),python,python3)
VENV := .venv
BIN := $(CURDIR)/$(VENV)/$(if $(ON_WINDOWS),Scripts,bin)
NAMED := $(VENV)/named
PYTEST := $(BIN)/pytest --numprocesses 2 --dist loadfile --no-loadscope-reorder

.PHONY: run test quick kernels lint types bench browser

run: $(VENV)/.run
	$(BIN)/separatrix serve

test: kernels browser
	$(PYTEST) $(ARGS)

quick: kernels
	$(PYTEST) --ignore tests/browser -m "not slow" $(ARGS)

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
	$(BIN)/pip install --quiet uv==0.13.15
	$(BIN)/uv pip install --quiet --python $(BIN)/python -r requirements-dev.txt
	touch $@ $(VENV)/.run
