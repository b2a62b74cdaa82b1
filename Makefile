PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test check bench

demo: .venv/installed
	$(BIN)/boardctl demo --open

test: .venv/installed
	$(BIN)/pytest

check: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/installed
	$(BIN)/python -m benchmarks.accuracy
	$(BIN)/python -m benchmarks.speed

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check --editable ".[dev]"
	touch $@
