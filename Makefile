PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin

.PHONY: install demo test unit-tests server-tests lint check lint-and-infra other-unit-tests bench client reference constraints

install: $(VENV)/installed

$(VENV)/installed: pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Privity needs Python 3.11 or later: make PYTHON=python3.11")'
	test -x $(BIN)/pip || $(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet --constraint constraints.txt uv
	$(BIN)/uv pip install --quiet --python $(VENV) --compile-bytecode --constraint constraints.txt --editable '.[dev]' \
		|| $(BIN)/pip install --constraint constraints.txt --editable '.[dev]'
	touch $@

demo: install
	$(BIN)/privity demo

# The tests on servers mostly wait, so the unit tests run beside them.
test: install
	$(MAKE) --no-print-directory --jobs 2 --keep-going unit-tests server-tests

unit-tests: install
	$(BIN)/pytest --quiet tests/unit

server-tests: install
	$(BIN)/pytest --ignore tests/unit

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# It needs no server. The unit tests of infra mostly wait, so they follow the linters, beside the others.
check: install
	$(MAKE) --no-print-directory --jobs 2 --keep-going lint-and-infra other-unit-tests

lint-and-infra: lint
	$(BIN)/pytest --quiet tests/unit/infra

other-unit-tests: install
	$(BIN)/pytest --quiet tests/unit --ignore tests/unit/infra

# DATA holds the unpacked estates, contracts, provisions, regulations and files.
bench: install
	benchmarks/run $(DATA)

client: install
	$(BIN)/python -m tests.support.openapi.client

reference: install
	$(BIN)/python -m tests.support.reference > docs/reference.md

# Pins what the environment holds now.
constraints:
	$(BIN)/uv pip freeze --quiet --python $(VENV) --exclude-editable | grep -v '^\(pip\|setuptools\)==' > constraints.txt
