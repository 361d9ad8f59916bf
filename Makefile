PYTHON ?= python3
BIN := .venv/$(if $(filter Windows_NT,$(OS)),Scripts,bin)

.PHONY: run test lint bench recogniser pictures

run: .venv/installed
	@$(BIN)/perceptron-tui $(ARGS)

# The tests start many processes, which would each compile the libraries again without bytecode.
test: .venv/installed-dev
	PYTHONDONTWRITEBYTECODE= $(BIN)/python -m pytest -q -n auto $(ARGS)

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/pyright --threads

bench: .venv/installed-dev
	@$(BIN)/python -m compileall -q tui engine data
	@env -u OPENBLAS_CORETYPE -u OPENBLAS_L2_SIZE $(BIN)/python tests/benchmarks $(ARGS)

recogniser: .venv/installed
	$(BIN)/perceptron-tui train digits --features strokes --generated 20000 --warped 15000 \
		--traced 14988 --art 1000 --margin 4 --validation 0 --save engine/storage/recogniser.json

pictures: .venv/installed-dev
	$(BIN)/python tests/pictures.py docs/images

.venv/pyvenv.cfg:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | .venv/pyvenv.cfg
	$(BIN)/python -m pip install --quiet --editable .
	@$(BIN)/python -m compileall -q tui engine data
	@touch $@

.venv/installed-dev: pyproject.toml | .venv/pyvenv.cfg
	$(BIN)/python -m pip install --quiet --no-compile --editable ".[dev]"
	@touch $@ .venv/installed
