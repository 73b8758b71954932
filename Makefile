PYTHON ?= python3
VENV ?= .venv
JOBS ?= auto
BIN := $(VENV)/$(if $(filter Windows_NT,$(OS)),Scripts,bin)
BENCH_VENV ?= build/bench-venv
TF2ONNX_VENV := build/tf2onnx-venv
OLD_OPENVINO ?= 2023.3.0 2024.6.0
CASES ?= $(wildcard $(addprefix ../shared/cases/,public field traps))
PACKAGING := requirements.txt setup.cfg setup.py pyproject.toml

.PHONY: demo test test-fast test-old-openvino canaries lint bench

# CI=true keeps OpenVINO's usage reports off.
demo: $(VENV)/.demo
	$(BIN)/mo --input_model examples/shapes.pb --output_dir build/demo
	CI=true $(BIN)/python examples/run_shapes.py build/demo/shapes.xml

test: $(VENV)/.dev
	$(BIN)/python -m pytest --quiet --numprocesses $(JOBS) --dist worksteal --durations 10

test-fast: $(VENV)/.test
	$(BIN)/python -m pytest --quiet --numprocesses $(JOBS) --dist worksteal --without-tensorflow

# CASES names more folders of cases.
test-old-openvino: $(VENV)/.dev $(OLD_OPENVINO:%=build/openvino-%/.ready)
	rm -rf build/cases
	CI=true $(BIN)/python -m unit_tests.old_openvino.export build/cases
	CI=true $(BIN)/python -m unit_tests.old_openvino build/cases/ops build/cases/fuzz $(CASES) \
		$(OLD_OPENVINO:%=--python build/openvino-%/bin/python)

build/openvino-%/.ready:
	$(PYTHON) -m venv $(@D)
	$(@D)/bin/python -m pip install --quiet --no-deps openvino==$* numpy==1.26.4 packaging
	touch $@

canaries: $(VENV)/.dev
	$(BIN)/python -m unit_tests.canaries $(ARGS)

lint: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

# Not editable, so that mo starts from compiled bytecode as ovc does. Setuptools would ship stale files in build/lib.
bench: $(if $(findstring --tf2onnx ,$(subst =, ,$(ARGS))),,$(TF2ONNX_VENV)/.ready) | $(BENCH_VENV)/pyvenv.cfg
	rm -rf build/lib
	$(BENCH_VENV)/bin/python -m pip install --quiet --compile ".[bench]"
	$(BENCH_VENV)/bin/python -m benchmarks $(ARGS)

$(TF2ONNX_VENV)/.ready:
	$(PYTHON) -m venv $(@D)
	$(@D)/bin/python -m pip install --quiet --compile tf2onnx==1.17.0 tensorflow==2.22.1
	touch $@

$(VENV)/pyvenv.cfg $(BENCH_VENV)/pyvenv.cfg:
	$(PYTHON) -m venv $(@D)

$(VENV)/.demo: $(PACKAGING) | $(VENV)/pyvenv.cfg
	$(BIN)/python -m pip install --quiet --editable . openvino
	touch $@

$(VENV)/.test: $(PACKAGING) | $(VENV)/pyvenv.cfg
	$(BIN)/python -m pip install --quiet --editable ".[test]"
	touch $@

$(VENV)/.dev: $(PACKAGING) | $(VENV)/pyvenv.cfg
	$(BIN)/python -m pip install --quiet --editable ".[dev]"
	touch $@
