PYTHON ?= python3

.PHONY: run test speed

run: .venv/.installed
	.venv/bin/bench run --all

test: .venv/.installed-test
	.venv/bin/tox

speed: .venv/.installed-test
	.venv/bin/tox -e speed

# An environment that we began and could not finish is made afresh, with whichever Python is named now.
define install
	@if [ ! -e .venv ] || [ -e .venv/.unfinished ]; then rm -rf .venv && mkdir .venv && touch .venv/.unfinished; fi
	.venv/bin/python -m pip --version 2>/dev/null || $(PYTHON) -m venv .venv
	.venv/bin/python -m pip install --constraint constraints.txt --editable $(1)
	@rm -f .venv/.unfinished
endef

.venv/.installed: pyproject.toml constraints.txt
	$(call install,.)
	@touch $@

.venv/.installed-test: pyproject.toml constraints.txt
	$(call install,'.[test]')
	@touch $@ .venv/.installed
