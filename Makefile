PYTHON ?= python3
BIN := .venv/bin
ifeq ($(OS),Windows_NT)
PYTHON := python
BIN := .venv/Scripts
endif

.PHONY: run test pretrained accuracy calibration label-errors speed

run: .venv/installed
	$(BIN)/streamlit run app.py

test: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	$(BIN)/pytest -n 2 --dist loadfile

pretrained: .venv/installed
	$(BIN)/python -m textgraph_core.shipping

accuracy: .venv/installed
	$(BIN)/python -m benchmarks.accuracy $(OPTIONS)

calibration: .venv/installed
	$(BIN)/python -m benchmarks.calibration $(OPTIONS)

label-errors: .venv/installed
	$(BIN)/python -m pip install -r benchmarks/requirements.txt
	$(BIN)/python -m benchmarks.label_errors $(OPTIONS)

speed: .venv/installed-dev
	$(BIN)/python -m pip install -r benchmarks/requirements.txt
	$(BIN)/python -m benchmarks.epochs $(OPTIONS)
	$(BIN)/python -m benchmarks.commands $(OPTIONS)
	$(BIN)/python -m benchmarks.app $(OPTIONS)

.venv/installed: requirements.txt pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install -r requirements.txt
	$(BIN)/python -m pip install --no-deps -e .
	touch $@

.venv/installed-dev: .venv/installed requirements-dev.txt
	$(BIN)/python -m pip install -r requirements-dev.txt
	touch $@
