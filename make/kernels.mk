# The kernels. A card's tracing and shading, and their emulation, are compiled under each mask of kernels/platform.h.

masks_named = $(shell $(CC) -dM -E kernels/platform.h | sed -n 's/^.define $(1)(MASK)//p' | sed 's/MASK(\([A-Z]*\))/\1/g')
MASKED_STAGES := $(addprefix trace_,$(call masks_named,TRACING_MASKS)) $(addprefix shade_,$(call masks_named,SHADING_MASKS) $(call masks_named,SHORTCUT_MASKS)) \
	$(addprefix relay_,$(call masks_named,RELAYING_MASKS))
# Relaying is shading, for paths from the lights.
stage_of = $(patsubst relay,shade,$(firstword $(subst _, ,$(1))))
mask_flags = '-DKERNEL_FEATURES=(MASK_$(lastword $(subst _, ,$(2)))$(if $(filter relay_%,$(2)),+FEATURE_LIGHT_PATHS))' -DVARIANT_NAME=$(1)_$(2)

EMULATED_VARIANTS := $(MASKED_STAGES:%=$(BUILD)/objects/variants/emulated_%.o)
LIBRARY_OBJECTS := $(filter-out $(call objects_of,src/device/emulated/trace.c src/device/emulated/shade.c),$(LIBRARY_OBJECTS))
LIBRARY_OBJECTS += $(EMULATED_VARIANTS)

# The emulation serves tests, so its shaders may run slower and compile sooner.
.SECONDEXPANSION:
$(EMULATED_VARIANTS): $(BUILD)/objects/variants/emulated_%.o: src/device/emulated/$$(call stage_of,$$*).c $(SETTINGS_STAMP)
	@mkdir -p $(@D)
	$(COMPILE_C) $(if $(filter trace_%,$*),,-O1) $(call mask_flags,emulated,$*) -c -o $@ $<

# Packing a Vec3 into a vector register only stalls the loads that follow.
CPU_KERNEL_FLAGS := -ffp-contract=fast -fno-tree-slp-vectorize

$(call objects_of,src/device/cpu/singly.c): private COMPILE_C += $(CPU_KERNEL_FLAGS) -DFLATTENS_STEPS

# The steps that run in vector lanes: with the build's own instructions, and with AVX-512 for processors that have it.
LANE_VARIANTS := $(patsubst %,$(BUILD)/objects/variants/lanes_%.o,NARROW $(if $(WITH_WIDE_LANES),WIDE))
LIBRARY_OBJECTS += $(LANE_VARIANTS)
WIDE_FLAGS := -march=x86-64-v4 -mprefer-vector-width=512
# GCC cannot put into vectors a branch that all lanes take alike, nor the branches and truth values that the passes which
# are turned off would leave. It gathers only when it is tuned for a processor that is known to do that well. The parts
# of a split loop may round differently, and a path's bits would then depend on its lane. Scheduling interleaves the
# long chains of the sampler's hashes.
GCC_LANE_FLAGS := -fvect-cost-model=unlimited --param=max-tree-if-conversion-phi-args=64 -fno-thread-jumps -fno-tree-pre \
	-fno-tree-vrp -funswitch-loops -fno-split-loops -fschedule-insns -fsched-pressure \
	$(if $(WITH_WIDE_LANES),-mtune=sapphirerapids)
# Clang's `flatten` goes only one call deep.
CLANG_LANE_FLAGS := -mllvm -inline-threshold=100000
LANE_FLAGS = $(CPU_KERNEL_FLAGS) -ftree-vectorize -fno-trapping-math $($*_FLAGS) \
	$(if $(IS_CLANG),$(CLANG_LANE_FLAGS),$(GCC_LANE_FLAGS))

# With a sanitizer's checks the lanes take minutes to compile and run thirty times slower. The steps that they call are
# checked where paths are taken singly, and on the emulated card. SANITIZE_LANES=yes checks the lanes too.
UNCHECKED_LANES := $(if $(SANITIZE),$(if $(filter yes,$(SANITIZE_LANES)),,-fno-sanitize=all -O2))
COMPILE_LANES = $(COMPILE_C) $(LANE_FLAGS) $(UNCHECKED_LANES) -DKERNEL_FEATURES=MASK_LANES -DVARIANT_NAME=lanes_variant_$*

$(LANE_VARIANTS): $(BUILD)/objects/variants/lanes_%.o: src/device/cpu/lanes/variant.c $(SETTINGS_STAMP)
	@mkdir -p $(@D)
	$(COMPILE_LANES) -c -o $@ $<

ifeq ($(CUDA),yes)
CUDA_VARIANTS := $(MASKED_STAGES:%=$(BUILD)/objects/variants/cuda_%.o)
LIBRARY_OBJECTS += $(CUDA_VARIANTS) $(call objects_of,src/device/cuda/stages.cu src/device/cuda/film.cu)
# Division, roots, powers and logarithms within a few ULP are far below a render's noise, and several times quicker.
QUICK_ARITHMETIC := -use_fast_math -DEVR_NATIVE_DIVISION

$(call objects_of,src/device/cuda/stages.cu): private COMPILE_CUDA += $(QUICK_ARITHMETIC)

$(filter-out $(BUILD)/objects/variants/cuda_trace_%,$(CUDA_VARIANTS)): private SHARES_PTX := yes
$(call objects_of,src/device/cuda/film.cu src/device/cuda/stages.cu): private SHARES_PTX := yes

$(CUDA_VARIANTS): $(BUILD)/objects/variants/cuda_%.o: src/device/cuda/$$(call stage_of,$$*).cu $(SETTINGS_STAMP)
	@mkdir -p $(@D)
	$(COMPILE_CUDA) $(QUICK_ARITHMETIC) $(call mask_flags,cuda,$*) -c -o $@ $<
else
LIBRARY_OBJECTS := $(filter-out $(BUILD)/objects/src/device/cuda/%,$(LIBRARY_OBJECTS))
endif
