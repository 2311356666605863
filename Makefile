PYTHON ?= python3
LOCK := requirements.lock
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --disable-pip-version-check

.PHONY: help install demo test check bench drill lock

help:  ## List these commands
	@sed -n 's/^\([a-z]*\):.*## /make \1|/p' Makefile | awk -F '|' '{ printf "%-14s%s\n", $$1, $$2 }'

install: .venv/has-dev-tools  ## Build .venv from the pinned versions

demo: .venv/has-courselight  ## Try Courselight in a small LMS; ARGS="--port 8100"
	$(BIN)/courselight demo $(ARGS)

test: install  ## Run the tests on every core; ARGS="-k launch"
	$(BIN)/pytest --numprocesses auto --dist worksteal $(ARGS)

check: install  ## Check lint, formatting, types and layers
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo

bench: install  ## Run the benchmarks; ARGS="refresh"
	$(BIN)/python -m benchmarks $(ARGS)

drill: install  ## Kill processes, fill a disk and more; ARGS="kills --stack sqlite"
	$(BIN)/python -m drills $(ARGS)

# The pin on torch drops its +cpu suffix, so that it admits whichever build pip is offered.
lock: | $(BIN)/python  ## Pin what pyproject.toml asks for; ARGS="--upgrade"
	$(INSTALL) --quiet pip-tools
	$(BIN)/pip-compile pyproject.toml --extra dev --output-file $(LOCK) --quiet --allow-unsafe \
		--strip-extras --no-annotate --no-header --no-emit-options $(ARGS)
	{ echo '# Written by `make lock`.'; sed '/^[a-z]/!d; s/+cpu$$//' $(LOCK); } > .venv/$(LOCK)
	mv .venv/$(LOCK) $(LOCK)

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/has-courselight: pyproject.toml $(LOCK) | $(BIN)/python
	$(INSTALL) --constraint $(LOCK) --editable .
	@touch $@

.venv/has-dev-tools: pyproject.toml $(LOCK) | $(BIN)/python
	$(INSTALL) --constraint $(LOCK) --editable '.[dev]'
	@touch $@ .venv/has-courselight
