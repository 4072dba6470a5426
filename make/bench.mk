# Benchmarks of the renderer. They are programs that also run on a machine where they were not built.

$(BUILD)/bench/structure_bench: $(BUILD)/objects/bench/structure_bench.c.o $(LIBRARY)
	@mkdir -p $(@D)
	$(CXX) $(LDFLAGS) -o $@ $^ $(LIBRARIES)

.PHONY: bench-programs
bench-programs: $(BUILD)/bench/structure_bench

# make bench SCENES=FOLDER times the renderer on each scene there; with a card, the sampler and the trig too.
SCENES ?= scenes
BENCH_FLAGS ?= $(if $(CUDA_ARCH),--growth,--spp 16)
.PHONY: bench
bench: all bench-programs
	$(if $(and $(CUDA_ARCH),$(SAMPLER_BENCH)),$(SAMPLER_BENCH) && $(TRIG_BENCH))
	$(PYTHON) bench/speed.py --evenray $(BUILD)/evenray $(BENCH_FLAGS) $(SCENES)
