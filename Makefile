# Each target does its own set-up, in a virtual environment under .venv.
PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo lint quick test bench bytecode

demo: .venv/installed
	$(BIN)/arbiter run configs/demo.yaml

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# A worker takes a whole file, so that the file's fixtures are made once.
quick: lint bytecode
	$(BIN)/pytest -n 2 --dist loadfile --quick -rfE --durations 5

# Three workers for two cores, since many tests wait for a clock. tests/tiers.py orders the files.
test: lint bytecode
	$(BIN)/pytest -n 3 --dist loadfile --no-loadscope-reorder

bench: .venv/installed bytecode
	$(BIN)/python -m benchmarks.speed

# An installed package has its bytecode. If Python may not write it, each start compiles it again.
bytecode: | $(BIN)/pip
	@$(BIN)/python -m compileall -q arbiter protocol sample_bots -x starters

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "pitch-arbiter needs Python 3.11 or later: try make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	@touch $@

.venv/installed-dev: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable '.[dev]'
	@touch $@ .venv/installed
