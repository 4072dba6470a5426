# The Python package. docs/python.md describes these targets.
#   make python-package   links it together in $(BUILD)/python, for PYTHONPATH
#   make wheel            a wheel for other machines, in $(BUILD)/wheel
#   make wheel-as-built   the same, but only for the cards that $(BUILD) has code for

PYTHON_PACKAGE := $(BUILD)/python/evenray
WHEEL_TOOLS ?= $(BUILD)/wheel-tools
# Each card adds minutes and megabytes. Code also runs on later cards of its generation, and the others compile the PTX.
WHEEL_CARDS = $(filter 75 80 90 120,$(KNOWN_CARDS))
WHEEL_FOR_CARDS = BUILD=$(BUILD)/for-wheel CUDA_ARCH="$(WHEEL_CARDS)" CUDA_PTX=yes
WHEEL_FOLDER ?= $(BUILD)/wheel

.PHONY: python-package wheel wheel-as-built
all: python-package

python-package: $(BUILD)/libevenray.so $(BUILD)/evenray
	@mkdir -p $(PYTHON_PACKAGE)/lib $(PYTHON_PACKAGE)/bin
	@find $(PYTHON_PACKAGE) -type l -delete
	@ln -sr -t $(PYTHON_PACKAGE) $(filter-out %/__pycache__,$(wildcard python/evenray/*)) include
	@ln -sr -t $(PYTHON_PACKAGE)/lib $(BUILD)/$(RENDER_SONAME)
	@ln -sr -t $(PYTHON_PACKAGE)/bin $(BUILD)/evenray

wheel:
	+@$(MAKE) --no-print-directory wheel-as-built WHEEL_FOLDER=$(WHEEL_FOLDER) \
		$(if $(filter yes-file,$(CUDA)-$(origin CUDA_ARCH)),$(WHEEL_FOR_CARDS))

wheel-as-built: python-package $(WHEEL_TOOLS)/bin/auditwheel
	BUILD=$(BUILD) PATH="$(abspath $(WHEEL_TOOLS))/bin:$$PATH" packaging/make-wheel $(WHEEL_FOLDER) $(CUDA_ROOT)

$(WHEEL_TOOLS)/bin/auditwheel:
	$(PYTHON) -m venv $(WHEEL_TOOLS)
	$(WHEEL_TOOLS)/bin/pip install --quiet --requirement .ci/packages/wheel.pip
