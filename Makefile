PYTHON ?= python3
BIN := .venv/bin
ifeq ($(OS),Windows_NT)
PYTHON := python
BIN := .venv/Scripts
endif
PYTEST = $(BIN)/pytest -n 2 --dist loadfile --no-loadscope-reorder

.PHONY: run test test-slow parsers translations pretrained accuracy languages graphs edges calibration label-errors speed gpu-check

run: .venv/installed
	$(BIN)/streamlit run app.py

test: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	$(PYTEST) -m "not slow"

test-slow: .venv/installed-dev
	$(PYTEST) -m slow

# spaCy's English and Chinese parsers, for the dependency graph's tests and benchmark.
parsers: .venv/installed-dev
ifeq ($(shell command -v micromamba),)
	$(BIN)/python -m spacy download en_core_web_sm
	$(BIN)/python -m spacy download zh_core_web_sm
else
	micromamba create -qy -p .venv/parsers -c conda-forge --no-deps \
		spacy-model-en_core_web_sm=3.8.0 spacy-model-zh_core_web_sm=3.8.0
	cp -r .venv/parsers/*_core_web_sm* "$$($(BIN)/python -c 'import site; print(site.getsitepackages()[0])')"
endif

translations: .venv/installed
	$(BIN)/python -m textgraph_core.shipping.messages

pretrained: .venv/installed
	$(BIN)/python -m textgraph_core.shipping

# `textgraph table` on the benchmarks, written into docs/results.md.
accuracy: .venv/installed
	$(BIN)/python -m benchmarks.accuracy $(OPTIONS)

languages: .venv/installed
	$(BIN)/python -m benchmarks.languages $(OPTIONS)

graphs: parsers
	$(BIN)/python -m benchmarks.graphs $(OPTIONS)

edges: .venv/installed
	$(BIN)/python -m benchmarks.edges $(OPTIONS)

calibration: .venv/installed
	$(BIN)/python -m benchmarks.calibration $(OPTIONS)

label-errors: .venv/installed
	$(BIN)/python -m pip install -r benchmarks/requirements.txt
	$(BIN)/python -m benchmarks.label_errors $(OPTIONS)

speed: parsers
	$(BIN)/python -m pip install -r benchmarks/requirements.txt
	$(BIN)/python -m benchmarks.epochs $(OPTIONS)
	$(BIN)/python -m benchmarks.encoding $(OPTIONS)
	$(BIN)/python -m benchmarks.commands $(OPTIONS)
	$(BIN)/python -m benchmarks.features $(OPTIONS)
	$(BIN)/python -m benchmarks.app $(OPTIONS)

# It installs nothing, so that it runs with no network, in .venv or in any Python with torch.
gpu-check:
	$(if $(wildcard .venv/installed),$(BIN)/python,$(PYTHON)) -m benchmarks.gpu_check $(OPTIONS)

.venv/installed: requirements.txt pyproject.toml
	$(if $(wildcard $(BIN)/python*),$(BIN)/python,$(PYTHON)) -I textgraph_core/supported.py
	$(if $(wildcard $(BIN)/python*),,$(PYTHON) -m venv .venv)
	$(BIN)/python -m pip install -r requirements.txt
	$(BIN)/python -m pip install --no-deps -e .
	touch $@

.venv/installed-dev: .venv/installed requirements-dev.txt
	$(BIN)/python -m pip install -r requirements-dev.txt
	touch $@
