# What a user may set on make's command line, and the compiler commands that follow from it.

BUILD ?= build
CFLAGS ?= -O2 -g1
CXXFLAGS ?= $(CFLAGS)
# WERROR=yes makes warnings errors. SANITIZE=address,undefined builds with those sanitizers.
WERROR ?= no
SANITIZE ?=
# The folder that holds Embree's include/ and lib/, where that is not the system's.
EMBREE_PREFIX ?=
# AVX2 and FMA where this machine has them. Set it empty for a program that runs on any processor of its family.
CPU_FLAGS ?= $(if $(shell grep -sw avx2 /proc/cpuinfo | grep -w -m1 fma),-march=x86-64-v3)
PYTHON ?= /usr/bin/python3

# CUDA=no builds without the toolkit even where it is installed.
NVCC ?= $(firstword $(shell command -v nvcc) $(wildcard $(CUDA_HOME)/bin/nvcc /usr/local/cuda/bin/nvcc))
CUDA ?= $(if $(NVCC),yes,no)
# Compute capabilities, such as "86 90", or "all" for every card from sm_75 on. The default is this machine's card.
CUDA_ARCH ?= $(sort $(shell nvidia-smi --query-gpu=compute_cap --format=csv,noheader 2>/dev/null | grep -E '^[0-9.]+$$' | tr -d .))
# yes also keeps PTX, which the driver can compile for any card from sm_75 on.
CUDA_PTX ?= $(if $(filter-out all,$(CUDA_ARCH)),no,yes)

PACKAGES := OpenEXR jansson zlib libdeflate nettle
WARNINGS := -Wall -Wextra $(if $(filter yes,$(WERROR)),-Werror)
PREPROCESSOR := -Iinclude -I. -Isrc -D_GNU_SOURCE \
	$(patsubst -I%,-isystem %,$(shell pkg-config --cflags-only-I $(PACKAGES)))
LIBRARIES := $(shell pkg-config --libs $(PACKAGES)) -pthread -ldl -lm

include make/codecs.mk

WITH_WIDE_LANES := $(filter -march=x86-64-v3,$(CPU_FLAGS))
PREPROCESSOR += $(if $(WITH_WIDE_LANES),-DWITH_WIDE_LANES)

EMBREE_VERSION := $(if $(wildcard $(or $(EMBREE_PREFIX),/usr)/include/embree4),4,3)
PREPROCESSOR += -DEMBREE_VERSION=$(EMBREE_VERSION)
LIBRARIES += -lembree$(EMBREE_VERSION)
ifneq ($(EMBREE_PREFIX),)
PREPROCESSOR += -idirafter $(EMBREE_PREFIX)/include
LIBRARIES += -L$(EMBREE_PREFIX)/lib -Wl,-rpath,$(EMBREE_PREFIX)/lib
endif

ifneq ($(SANITIZE),)
SANITIZER_FLAGS := -fsanitize=$(SANITIZE) -fno-sanitize-recover=all -fno-omit-frame-pointer
override LDFLAGS += $(SANITIZER_FLAGS)
endif

# The kernels need Volta's __match_any_sync and __grid_constant__.
OLDEST_CARD := 70
ifeq ($(CUDA),yes)
KNOWN_CARDS := $(shell $(NVCC) --list-gpu-code | sed -n 's/^sm_\([0-9]*\)$$/\1/p' | awk '$$1 >= $(OLDEST_CARD)' | sort -n)
# The newest known card that is no newer than $1, whose PTX the driver can compile for that.
nearest_card = $(lastword $(shell for known in $(KNOWN_CARDS); do [ $$known -gt $(shell echo $1 | tr -d a-z) ] || echo $$known; done))
ifeq ($(CUDA_ARCH),all)
CUDA_CARDS := $(filter-out 70 72,$(KNOWN_CARDS))
else
CUDA_CARDS := $(filter $(KNOWN_CARDS) $(KNOWN_CARDS:=a) $(KNOWN_CARDS:=f),$(or $(CUDA_ARCH),90))
UNKNOWN_CARDS := $(filter-out $(CUDA_CARDS),$(CUDA_ARCH))
endif
PTX_CARDS := $(sort $(foreach card,$(UNKNOWN_CARDS),$(call nearest_card,$(card))) $(if $(filter yes,$(CUDA_PTX)),75))
$(foreach card,$(UNKNOWN_CARDS),$(warning $(NVCC) cannot build Evenray for sm_$(card), $(if $(call nearest_card,$(card)),so \
	that card gets PTX,which is older than sm_$(firstword $(KNOWN_CARDS)); that machine renders on its CPU)))
# Code that has no use for newer instructions is made from the PTX of sm_75, if that is kept anyway: SHARES_PTX=yes spares
# the compiler's slower half.
ptx_for = $(if $(and $(SHARES_PTX),$(filter 75,$(PTX_CARDS)),$(filter-out 70 72 %a %f,$1)),75,$1)
CUDA_TARGETS = $(foreach card,$(CUDA_CARDS),-gencode=arch=compute_$(call ptx_for,$(card)),code=sm_$(card)) \
	$(foreach card,$(PTX_CARDS),-gencode=arch=compute_$(card),code=compute_$(card))
ifeq ($(strip $(CUDA_TARGETS)),)
override CUDA := no
endif
endif

ifeq ($(CUDA),yes)
# conda keeps the headers and libraries only under targets/.
CUDA_ROOT := $(abspath $(dir $(realpath $(NVCC)))..)
ifeq ($(wildcard $(CUDA_ROOT)/include/cuda_runtime_api.h),)
CUDA_ROOT := $(firstword $(wildcard $(CUDA_ROOT)/targets/*-linux) $(CUDA_ROOT))
endif
CUDA_LIBRARY_FOLDER := $(firstword $(wildcard $(CUDA_ROOT)/lib64) $(CUDA_ROOT)/lib)
# A distribution's own toolkit lies in /usr, and -isystem /usr/include would break the C++ library's headers.
PREPROCESSOR += -DWITH_CUDA $(addprefix -isystem ,$(filter-out /usr/include,$(CUDA_ROOT)/include))
LIBRARIES += -L$(CUDA_LIBRARY_FOLDER) -lcudart_static -lrt
endif

# Nothing reads errno after a maths call, and setting it keeps sqrtf from being one instruction.
# Without fusing, every compiler rounds the loaders' arithmetic alike, so the parts of a split render see one scene.
ARITHMETIC_FLAGS := -fno-math-errno -ffp-contract=off
# The same objects go into the programs and into libevenray.so. Hidden names are called and inlined as in a program.
SHARING_FLAGS := -fPIC -fvisibility=hidden
HOST_FLAGS := $(PREPROCESSOR) $(CPPFLAGS) $(WARNINGS) $(SANITIZER_FLAGS) $(CPU_FLAGS) $(ARITHMETIC_FLAGS) $(SHARING_FLAGS) \
	-pthread -MMD -MP
# Clang would warn of each loop that it is asked to unroll or vectorise and cannot.
IS_CLANG := $(findstring clang,$(shell $(CC) --version 2>/dev/null))
COMPILE_C = $(CC) -std=c11 $(HOST_FLAGS) $(CODEC_FLAGS) $(if $(IS_CLANG),-Wno-pass-failed) $(CFLAGS)
COMPILE_CXX = $(CXX) -std=c++17 $(HOST_FLAGS) $(CODEC_FLAGS) $(CXXFLAGS)
COMPILE_CUDA = $(NVCC) -std=c++17 -O2 -Iinclude -I. -Isrc -DWITH_CUDA $(CUDA_TARGETS) -Wno-deprecated-gpu-targets -MMD -MP \
	$(addprefix -Xcompiler ,$(WARNINGS) $(SHARING_FLAGS)) $(if $(filter yes,$(WERROR)),-Werror all-warnings) $(NVCCFLAGS)

# Objects depend on a file that holds the settings' checksum, so that a changed setting rebuilds them.
SETTINGS := $(filter-out -Werror,$(COMPILE_C) $(COMPILE_CXX)) $(CUDA_TARGETS) $(NVCCFLAGS) $(LDFLAGS) $(LIBRARIES)
SETTINGS_CHECKSUM := $(firstword $(shell echo '$(subst ',",$(strip $(SETTINGS)))' | cksum))
SETTINGS_STAMP := $(BUILD)/settings
ifneq ($(file <$(SETTINGS_STAMP)),$(SETTINGS_CHECKSUM))
.PHONY: $(SETTINGS_STAMP)
endif
$(SETTINGS_STAMP): make/kernels.mk
	@mkdir -p $(@D)
	@echo $(SETTINGS_CHECKSUM) > $@
