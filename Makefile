PYTHON ?= python3
BIN := .venv/bin
READY := .venv/ready

.PHONY: demo test lint book exercises benchmark pins

demo: $(READY)
	$(BIN)/clinreg demo

test: $(READY)
	$(BIN)/pytest -n auto --dist loadgroup

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

book: $(READY)
	$(BIN)/clinreg book

exercises: $(READY)
	$(BIN)/python -m autograder.notebooks.practice

benchmark: $(READY)
	$(BIN)/python -m benchmarks.against_nbgrader

pins: $(READY)
	$(BIN)/uv pip compile pyproject.toml --extra test --universal --python-version 3.11 \
		--no-header --no-annotate --quiet -o requirements.txt

$(READY): requirements.txt pyproject.toml
	$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed: make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check -r requirements.txt -e .
	touch $@
