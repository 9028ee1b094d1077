PYTHON ?= python3
BIN := .venv/bin

.PHONY: setup demo test lint lock

setup: .venv/installed

# torch comes first and alone: asked for by another package, pip may pick a far larger build.
.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt torch==2.13.0
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[parser,dev]'
	touch $@

demo: setup
	SAYSO_HOME=$${SAYSO_HOME:-demo-data} $(BIN)/sayso demo $(ARGS)

test: setup
	$(BIN)/pytest $(ARGS)

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Pins whatever is installed now. torch is pinned above, as its builds differ by platform.
lock:
	$(BIN)/pip freeze --exclude-editable --exclude torch > constraints.txt
