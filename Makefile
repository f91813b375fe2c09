PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
EXTENSION := vscode-extension
WORKER := $(shell find server/worker -type f -not -path '*/target/*')

.PHONY: demo test test-quick test-slow test-editors lint vsix

demo: $(VENV)/product
	$(BIN)/mutemapr repair examples/shop --top 1 </dev/null

test: $(VENV)/tools
	$(BIN)/pytest -n auto --dist loadfile --no-loadscope-reorder

# Those that start no repair and no language server.
test-quick: $(VENV)/tools
	$(BIN)/pytest -n auto $(addprefix tests/,java rules templates model suggest project jvm) \
		$(patsubst %,tests/repair/test_%.py,apply checks decoder history hunks memory patch sarif scheduler sources targets)

test-slow: $(VENV)/tools
	$(BIN)/pytest -n auto -m slow tests/builds tests/editors

test-editors: $(VENV)/tools vsix
	$(BIN)/pytest -n 2 -m editor tests/editors

vsix: $(VENV)/product $(EXTENSION)/node_modules
	rm -rf $(EXTENSION)/dist
	$(BIN)/python -m pip wheel --quiet --no-deps --wheel-dir $(EXTENSION)/dist .
	cd $(EXTENSION) && npm run package

lint: $(VENV)/tools $(EXTENSION)/node_modules
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	cd $(EXTENSION) && npm run check

$(EXTENSION)/node_modules: $(EXTENSION)/package-lock.json
	cd $(EXTENSION) && npm ci
	touch $@

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

# Installing also builds the worker's jar.
$(VENV)/product: pyproject.toml $(WORKER) | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

$(VENV)/tools: pyproject.toml $(WORKER) | $(BIN)/python
	$(BIN)/python -m pip install --quiet --no-compile --editable '.[dev,train]'
	touch $@ $(VENV)/product
