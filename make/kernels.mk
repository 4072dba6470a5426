# The kernels, compiled once for each feature mask of kernels/platform.h.

# The slowest to compile come first.
MASKS := GENERIC RICH LARGE COMMON PLAIN
mask_flags = -DKERNEL_FEATURES=MASK_$(1) -DVARIANT_NAME=$(2)_variant_$(1)
CPU_VARIANTS := $(MASKS:%=$(BUILD)/objects/variants/cpu_%.o)
LIBRARY_OBJECTS += $(CPU_VARIANTS)

# Packing a Vec3 into a vector register only stalls the loads that follow.
CPU_KERNEL_FLAGS = -ffp-contract=fast -fno-tree-slp-vectorize $(if $(filter PLAIN COMMON LARGE,$*),-DFLATTENS_STEPS)

$(CPU_VARIANTS): $(BUILD)/objects/variants/cpu_%.o: src/device/cpu/variant.c $(SETTINGS_STAMP)
	@mkdir -p $(@D)
	$(COMPILE_C) $(CPU_KERNEL_FLAGS) $(call mask_flags,$*,cpu) -c -o $@ $<

# The steps that run in vector lanes: with the build's own instructions, and with AVX-512 for processors that have it.
LANE_VARIANTS := $(patsubst %,$(BUILD)/objects/variants/lanes_%.o,NARROW $(if $(WITH_WIDE_LANES),WIDE))
LIBRARY_OBJECTS += $(LANE_VARIANTS)
WIDE_FLAGS := -march=x86-64-v4 -mprefer-vector-width=512
# GCC cannot put into vectors a branch that all lanes take alike, nor the branches and truth values that the passes which
# are turned off would leave. It gathers only when it is tuned for a processor that is known to do that well. The parts
# of a split loop may round differently, and a path's bits would then depend on its lane.
GCC_LANE_FLAGS := -fvect-cost-model=unlimited --param=max-tree-if-conversion-phi-args=64 -fno-thread-jumps -fno-tree-pre \
	-fno-tree-vrp -funswitch-loops -fno-split-loops $(if $(WITH_WIDE_LANES),-mtune=sapphirerapids)
# Clang's `flatten` goes only one call deep.
CLANG_LANE_FLAGS := -mllvm -inline-threshold=100000
LANE_FLAGS = $(CPU_KERNEL_FLAGS) -ftree-vectorize -fno-trapping-math $($*_FLAGS) \
	$(if $(IS_CLANG),$(CLANG_LANE_FLAGS),$(GCC_LANE_FLAGS))

COMPILE_LANES = $(COMPILE_C) $(LANE_FLAGS) -DKERNEL_FEATURES=MASK_LANES -DVARIANT_NAME=lanes_variant_$*

$(LANE_VARIANTS): $(BUILD)/objects/variants/lanes_%.o: src/device/cpu/lanes/variant.c $(SETTINGS_STAMP)
	@mkdir -p $(@D)
	$(COMPILE_LANES) -c -o $@ $<

ifeq ($(CUDA),yes)
CUDA_VARIANTS := $(MASKS:%=$(BUILD)/objects/variants/cuda_%.o)
LIBRARY_OBJECTS += $(CUDA_VARIANTS) $(call objects_of,src/device/cuda/film.cu)
# Division and square roots within 2 ULP are far below a render's noise, and several times quicker.
QUICK_ARITHMETIC := -prec-div=false -prec-sqrt=false -ftz=true -DEVR_NATIVE_DIVISION

$(CUDA_VARIANTS): $(BUILD)/objects/variants/cuda_%.o: src/device/cuda/variant.cu $(SETTINGS_STAMP)
	@mkdir -p $(@D)
	$(COMPILE_CUDA) $(QUICK_ARITHMETIC) $(call mask_flags,$*,cuda) $(if $(filter GENERIC,$*),-DWITH_FINISH) -c -o $@ $<
else
LIBRARY_OBJECTS := $(filter-out $(BUILD)/objects/src/device/cuda/%,$(LIBRARY_OBJECTS))
endif
