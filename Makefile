PYTHON ?= python3
BIN := .venv/bin
# Imports are several times slower without a bytecode cache.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: setup demo quick test torch lowest windows lint verify bench diagnoses

setup: .venv/installed

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/installed-dev: .venv/installed
	$(BIN)/python -m pip install --quiet --editable '.[dev]'
	touch $@

demo: .venv/installed
	rm -rf build/demo
	$(BIN)/autograder demo build/demo

quick: .venv/installed-dev
	$(BIN)/python -m pytest --quiet --numprocesses 2 --dist loadscope -m quick

test: .venv/installed-dev
	$(BIN)/python -m pytest --quiet --numprocesses 3 --dist loadscope --no-loadscope-reorder

# PyTorch is large, so it has an environment of its own.
TORCH ?= build/torch
torch:
	$(PYTHON) -m venv $(TORCH)
	$(TORCH)/bin/python -m pip install --quiet torch==2.13.0 --editable .
	$(TORCH)/bin/python -m pytest --quiet --tb=short tests/with_torch.py

# The demo, on the oldest version of each dependency that pyproject.toml allows.
lowest: .venv/installed-dev
	rm -rf build/lowest
	$(BIN)/uv venv --quiet --python $(BIN)/python build/lowest/venv
	$(BIN)/uv pip install --quiet --compile-bytecode --python build/lowest/venv --resolution lowest-direct .
	build/lowest/venv/bin/autograder grade --help >/dev/null
	build/lowest/venv/bin/autograder demo build/lowest/demo

# The self-check, release, grade and export on Windows Python. Needs wine, wine64 and micromamba.
# The two pins are from before Rust needed bcryptprimitives.dll, which Wine 8 lacks.
WINDOWS ?= build/windows
windows: .venv/installed-dev
	test -d $(WINDOWS)/python || micromamba create --yes --quiet --channel conda-forge \
		--platform win-64 --prefix $(abspath $(WINDOWS))/python python=3.11
	$(BIN)/uv pip install --quiet --target $(WINDOWS)/python/Lib/site-packages --python $(BIN)/python \
		--python-platform windows --python-version 3.11 --reinstall-package regression-kit \
		. pydantic==2.7.0 rpds-py==0.18.0
	WINDOWS=$(WINDOWS) $(BIN)/python -m pytest --quiet --tb=short tests/on_windows.py

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

SECRETS ?= 10
verify: .venv/installed
	$(BIN)/autograder verify --secrets $(SECRETS)

bench: .venv/installed
	$(BIN)/python -m benchmarks.speed
	$(BIN)/python -m benchmarks.existing
	$(BIN)/python -m benchmarks.limits
	$(BIN)/python -m benchmarks.marking

diagnoses: .venv/installed
	$(BIN)/python -m benchmarks.diagnoses
