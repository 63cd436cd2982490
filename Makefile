BIN := .venv/bin
# Each process takes a run of neighbouring tests, which share their servers and their browser.
PYTEST := $(BIN)/pytest --numprocesses auto --maxprocesses 8 --dist worksteal
# pip leaves an editable package uncompiled. Under PYTHONDONTWRITEBYTECODE, each server and worker would compile it anew.
COMPILE := $(BIN)/python -m compileall -q playground

.PHONY: run test test-quick bench test-postgresql install lint messages schema screenshot always

run: .venv/installed
	$(BIN)/kube-playground serve $(ARGS)

install: .venv/installed

test: .venv/installed-dev
	$(PYTEST) $(ARGS)

test-quick: .venv/installed-dev
	$(PYTEST) tests/unit tests/conformance $(ARGS)

test-postgresql: .venv/installed-dev
	$(PYTEST) --ds tests.support.settings_postgresql -k django_db $(ARGS)

bench: .venv/installed-dev
	$(BIN)/python -m tools.bench $(ARGS)

lint: .venv/installed-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

messages: .venv/installed-dev
	$(BIN)/python -m tools.messages

schema: .venv/installed-dev
	$(BIN)/python -m tools.schema

screenshot: .venv/installed-dev
	$(BIN)/python -m tools.screenshot

# Checked each time, since a failed try or an upgrade of Python leaves a .venv that does not work.
.venv/pyvenv.cfg: always
	@sh tools/venv.sh "$(PYTHON)"

.venv/installed: pyproject.toml constraints.txt .venv/pyvenv.cfg
	$(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt -e .
	$(COMPILE)
	touch $@

.venv/installed-dev: pyproject.toml constraints.txt .venv/pyvenv.cfg
	$(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt -e '.[dev]'
	$(COMPILE)
	touch $@ .venv/installed
