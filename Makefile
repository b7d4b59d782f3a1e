PYTHON ?= python3
VENV := .venv
BIN := $(CURDIR)/$(VENV)/bin

.PHONY: run test lint types bench browser

run: $(VENV)/.run
	$(BIN)/separatrix serve

test: $(VENV)/.dev browser
	$(BIN)/pytest --numprocesses 2 --dist loadfile --no-loadscope-reorder

lint: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .

# mypy names a package after its folder, so it reads the root through a link called separatrix.
types: $(VENV)/.dev
	mkdir -p $(VENV)/types && ln -sfn $(CURDIR) $(VENV)/types/separatrix
	cd $(VENV)/types && $(BIN)/mypy --config-file $(CURDIR)/pyproject.toml --package separatrix

bench: $(VENV)/.dev
	$(BIN)/python benchmarks/speed.py $(ARGS)

browser:
	@sh tests/browser/install-chromium.sh || { $(MAKE) $(VENV)/.dev && $(BIN)/playwright install chromium; }

$(VENV)/pyvenv.cfg:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.run: pyproject.toml requirements.txt | $(VENV)/pyvenv.cfg
	$(BIN)/pip install --quiet -r requirements.txt
	touch $@

$(VENV)/.dev: pyproject.toml requirements.txt requirements-dev.txt | $(VENV)/pyvenv.cfg
	$(BIN)/pip install --quiet -r requirements-dev.txt
	touch $@ $(VENV)/.run
