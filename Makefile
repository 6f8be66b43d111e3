PYTHON ?= python3
INSTALL = .venv/bin/python -m pip install --quiet --constraint constraints.txt --editable

.PHONY: run test speed

run: .venv/.installed
	.venv/bin/bench run --all

test: .venv/.installed-test
	.venv/bin/tox

speed: .venv/.installed-test
	.venv/bin/tox -e speed

.venv/bin/python:
	$(PYTHON) -m venv .venv

.venv/.installed: pyproject.toml constraints.txt | .venv/bin/python
	$(INSTALL) .
	touch $@

.venv/.installed-test: pyproject.toml constraints.txt | .venv/bin/python
	$(INSTALL) '.[test]'
	touch $@ .venv/.installed
