PYTHON ?= python$(shell cat .python-version)
BIN := .venv/bin
INSTALLED := .venv/.installed
CHECK_PYTHON = @$(PYTHON) -c 'import sys; sys.version_info[:2] == (3, 14) or sys.exit( \
	"bnsite needs Python 3.14. Name it, as in: make run PYTHON=/opt/bin/python3.14")'

.PHONY: run test test-slow test-newsroom test-wheels lint bench lock

run: $(INSTALLED)
	exec $(BIN)/bnsite serve $(ARGS)

# Two processes and no more, since each holds its own models in memory.
test: $(INSTALLED)
	$(BIN)/pytest -q -n 2 --dist loadgroup $(ARGS)

test-slow: $(INSTALLED)
	$(BIN)/pytest -q -m 'slow and not newsroom' $(ARGS)

# The site's tests again, with PostgreSQL, Redis, S3 and two workers that share no folder.
test-newsroom: $(INSTALLED)
	$(BIN)/python -m tests.support.services $(BIN)/pytest -q -m '' tests/bnsite tests/end_to_end \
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
# A venv keeps the Python that first made it, so one of another version is made again.
$(INSTALLED): pyproject.toml requirements.lock
	$(CHECK_PYTHON)
	$(BIN)/python -c 'import sys; sys.exit(sys.version_info[:2] != (3, 14))' 2>/dev/null \
		|| $(PYTHON) -m venv --clear .venv
	$(BIN)/pip install --quiet --constraint requirements.lock --editable '.[dev]'
	touch $@

lock:
	$(PYTHON) -m venv --clear .venv
	$(BIN)/pip install --quiet --editable '.[dev]'
	$(BIN)/pip freeze --exclude-editable | sed 's/+.*//' > requirements.lock
