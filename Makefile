PYTHON ?= python3
BIN := .venv/bin
READY := .venv/ready

.PHONY: demo test lint index record names

$(READY): pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable '.[dev]'
	$(BIN)/python -m compileall -q interpreter stdlib
	touch $@

demo: $(READY)
	mkdir -p build/demo
	cp scripts/regress.m scripts/linear.txt build/demo
	cd build/demo && ../../$(BIN)/pyoctave regress.m

test: $(READY)
	$(BIN)/pytest -q -n auto

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

index: $(READY)
	$(BIN)/python tools/make_index.py

# Records what GNU Octave prints for the test programs, or for those in PROGRAMS.
record: $(READY)
	$(BIN)/python tools/record.py $(PROGRAMS)

# Lists the names that GNU Octave and its usual packages define.
names: $(READY)
	$(BIN)/python tools/list_octave_names.py
