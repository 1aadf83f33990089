PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt
EXTRAS := cluster,guard,gym,llm,plot
OLDEST := .venv/oldest

.PHONY: run quick test oldest lint check recording reference clean

run: .venv/.run  ## Open the monitor; pass flags as ARGS="--seed 7"
	@$(BIN)/dosadi $(ARGS)

quick: .venv/.dev  ## The tests that need no whole run, screen or subprocess
	$(BIN)/pytest -q -n auto --maxprocesses 4 --quick --snapshot-warn-unused $(ARGS)

test: .venv/.dev
	$(BIN)/pytest -q -n auto --maxprocesses 4 $(ARGS)

oldest: .venv/.dev  ## The tests, on the oldest dependencies that pyproject.toml allows
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python $(OLDEST)
	$(BIN)/uv pip install --quiet --python $(OLDEST) --resolution lowest-direct -e '.[$(EXTRAS)]'
	$(BIN)/uv pip install --quiet --python $(OLDEST) -e '.[dev]'
	$(OLDEST)/bin/pytest -q -n auto --maxprocesses 4 --ignore tests/guard $(ARGS)
	@# The guard does not use openai, but its tests do, as an agent of today.
	$(BIN)/uv pip install --quiet --python $(OLDEST) -c constraints.txt openai
	$(OLDEST)/bin/pytest -q -n auto --maxprocesses 4 tests/guard

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

check: lint test

recording: .venv/.dev  ## Record the monitor for the README
	$(BIN)/python -m docs.recording

reference: .venv/.run  ## Rewrite the generated pages of the manual
	$(BIN)/python -m docs.settings
	$(BIN)/python -m docs.reference

clean:
	rm -rf .venv dist .mypy_cache .ruff_cache .pytest_cache .hypothesis .import_linter_cache

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Dosadi needs Python 3.11 or later. Name one: make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv

.venv/.run: pyproject.toml constraints.txt | $(BIN)/python
	@echo "Installing Dosadi into .venv" >&2
	@$(INSTALL) -e .
	@touch $@

.venv/.dev: pyproject.toml constraints.txt | $(BIN)/python
	@echo "Installing Dosadi and its test tools into .venv" >&2
	@$(INSTALL) -e '.[dev,$(EXTRAS)]'
	@touch $@ .venv/.run
