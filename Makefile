PYTHON ?= python3
BIN := .venv/bin
DEMO_FILES := out/room.html out/room.glb out/room.bvh out/room.npz out/room.png
# A graph keeps more than one core busy, so two at a time. Each has a DDS domain of its own.
PYTEST := OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses=2 --dist=loadfile
MANUAL_EXAMPLES := test/manual/test_examples_in_pages.py
SLOW_TESTS := test/ros test/browser test/install test/blender $(MANUAL_EXAMPLES)
# Of those, `test` runs one browser, and `test-long` runs the rest.
SAMPLES := test/browser/test_web_page.py

.PHONY: demo docs install lint test test-quick test-long

demo: .venv/run.stamp
	@mkdir -p out
	$(BIN)/ahmss run room $(addprefix --out ,$(DEMO_FILES))
	@echo
	@echo "out/room.html The room, playing. Open it in a browser; it needs no network."
	@echo "out/room.png  A film strip. Open it in any picture viewer."
	@echo "out/room.glb  The animated room. Open it in a glTF viewer, or in Blender: File > Import > glTF 2.0,"
	@echo "              then set the timeline's End to the last key."
	@echo "out/room.bvh  The skeleton's motion. In Blender: File > Import > Motion Capture, at scale 0.01,"
	@echo "              with Update Scene FPS and Update Scene Duration. For Debian 12's Blender see docs/reference/outputs.md."
	@echo "out/room.npz  Poses, contacts and action labels, for numpy.load. See docs/reference/outputs.md."
	@echo "Next: $(BIN)/ahmss studio room, to change it by hand."

docs: .venv/run.stamp
	$(BIN)/python docs/generate_tables.py

install: .venv/dev.stamp

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

test: test-quick
	$(PYTEST) $(SAMPLES)

test-quick: lint
	$(PYTEST) --numprocesses=auto --maxprocesses=4 $(addprefix --ignore=,$(SLOW_TESTS))

test-long: install
	$(BIN)/pytest test/install test/browser test/blender $(addprefix --ignore=,$(SAMPLES))
	$(PYTEST) --dist=load $(MANUAL_EXAMPLES)
	$(PYTEST) test/ros

# pip comes last in a venv, so one that was left half made is made again.
$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null || { \
		echo "AHMSS needs Python 3.11 or newer, but '$(PYTHON) --version' says: $$($(PYTHON) --version 2>&1)"; \
		echo "Name a newer one, as in: make $(MAKECMDGOALS) PYTHON=python3.12"; \
		exit 1; } >&2
	$(PYTHON) -m venv .venv

.venv/run.stamp: pyproject.toml | $(BIN)/pip
	@echo "Installing AHMSS into .venv"
	$(BIN)/python -m pip install --quiet --disable-pip-version-check -e .
	@touch $@

.venv/dev.stamp: pyproject.toml | $(BIN)/pip
	@echo "Installing AHMSS and its development tools into .venv"
	$(BIN)/python -m pip install --quiet --disable-pip-version-check -e '.[dev]'
	@touch $@ .venv/run.stamp
