# Benchmarks of the renderer. They are programs that also run on a machine where they were not built.

$(BUILD)/bench/structure_bench: $(BUILD)/objects/bench/structure_bench.c.o $(LIBRARY)
	@mkdir -p $(@D)
	$(CXX) $(LDFLAGS) -o $@ $^ $(LIBRARIES)

.PHONY: bench-programs
bench-programs: $(BUILD)/bench/structure_bench
