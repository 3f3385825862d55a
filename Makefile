# Needs only make and Python 3.11 or later. Choose a Python with `make report PYTHON=python3.12`.
PYTHON ?= python3
TRACKER ?= tracker
SERVERS ?= $(HOME)/.cache/reporter-test-servers
BIN := .venv/bin

.PHONY: report test test-servers lint setup

report: .venv/.product
	@mkdir -p "$(TRACKER)"
	cd "$(TRACKER)" && "$(CURDIR)/$(BIN)/reporter" run --now

# A third worker fills the time that tests spend waiting for servers and processes.
test: setup
	$(BIN)/pytest -n 3 --dist loadfile --no-loadscope-reorder

# Installs real WordPress, Ghost and Bluesky servers: see docs/publishing.md.
test-servers: setup
	tests/servers/install.sh "$(SERVERS)"
	REPORTER_TEST_SERVERS="$(SERVERS)" $(BIN)/pytest tests/servers

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

setup: .venv/.tools

# Bytecode is compiled now, so that the first command starts as fast as later ones.
.venv/.product: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --compile --editable .
	$(BIN)/python -m compileall -q reporter
	@touch $@

.venv/.tools: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --compile --editable ".[dev]"
	$(BIN)/python -m compileall -q reporter
	@touch $@ .venv/.product

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("reporter needs Python 3.11 or later. Name one, as in: make report PYTHON=python3.12")'
	$(PYTHON) -m venv .venv
