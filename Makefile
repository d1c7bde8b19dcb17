PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/.installed
# Asked before .venv is made, since a venv keeps the Python that first made it.
CHECK_PYTHON = @$(PYTHON) -c 'import sys; (3, 11) <= sys.version_info < (3, 14) or sys.exit( \
	"bnsite needs Python 3.11, 3.12 or 3.13. Name one, as in: make run PYTHON=python3.12")'

.PHONY: run test test-newsroom test-wheels lint bench lock

run: $(INSTALLED)
	exec $(BIN)/bnsite serve $(ARGS)

# Two processes and no more, since each holds its own models in memory.
test: $(INSTALLED)
	$(BIN)/pytest -q -n 2 --dist loadgroup $(ARGS)

# The site's tests again, with PostgreSQL, Redis, S3 and two workers that share no folder.
test-newsroom: $(INSTALLED)
	$(BIN)/python -m tests.support.services $(BIN)/pytest -q tests/bnsite tests/end_to_end \
		--ignore tests/end_to_end/test_transcribe_command.py \
		--ignore tests/end_to_end/test_install.py $(ARGS)

test-wheels: $(INSTALLED)
	$(BIN)/python tools/check_wheels.py

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# docs/benchmarks.md says what the DATA folder holds. The last needs PostgreSQL's programs.
bench: $(INSTALLED)
	$(if $(DATA),,$(error Name the data folder, as in `make bench DATA=../data`))
	$(BIN)/pip install --quiet --constraint requirements.lock --editable '.[dev,bench]'
	$(BIN)/python -m benchmarks.speed $(DATA) --only base small avx2 wav2vec2 site
	$(BIN)/python -m benchmarks.fastconformer $(DATA)
	$(BIN)/python -m benchmarks.encoders $(DATA)
	$(BIN)/python -m benchmarks.search $(DATA) --only postgres

# The lock constrains rather than lists, because torch needs other packages on each platform.
$(INSTALLED): pyproject.toml requirements.lock
	$(CHECK_PYTHON)
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint requirements.lock --editable '.[dev]'
	touch $@

# Run this with Python 3.11: a later one picks releases that 3.11 cannot install.
# pyproject.toml pins pocketsphinx, whose release depends on the system.
lock:
	$(PYTHON) -m venv --clear .venv
	$(BIN)/pip install --quiet --editable '.[dev]'
	$(BIN)/pip freeze --exclude-editable --exclude pocketsphinx | sed 's/+.*//' > requirements.lock
