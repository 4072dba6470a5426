# libFuzzer with ASan and UBSan, for each tests/fuzz/NAME_fuzzer.c. Its seeds are in tests/fuzz/seeds/NAME/.
#   make fuzz         each for FUZZ_SECONDS, going on from the inputs that earlier runs found
#   make fuzz-quick   each for FUZZ_RUNS inputs from a fixed random seed, for CI
# FUZZERS="ply gltf" picks some. An input that fails is saved in $(BUILD)/fuzz/findings/.

FUZZ_SECONDS ?= 600
FUZZ_RUNS ?= 5000
FUZZERS ?= $(patsubst tests/fuzz/%_fuzzer.c,%,$(wildcard tests/fuzz/*_fuzzer.c))
# Only these are built. Another file adds to them with +=.
FUZZ_SOURCES += $(filter $(addprefix src/,base/% image/% scene/% import/%),$(LIBRARY_SOURCES))
# The fuzzers of lenses and volumes go on to use what they have read.
FUZZ_SOURCES += $(addprefix src/compile/,camera.c compiled.c media.c media_sparse.c)

FUZZ_MAKE = $(MAKE) --no-print-directory BUILD=$(BUILD)/fuzz CUDA=no CC="$(FUZZ_CC)" CXX="$(FUZZ_CXX)" WERROR=no \
	SANITIZE=address,undefined CFLAGS="-O1 -g1 -fsanitize=fuzzer-no-link"
FUZZ_CC ?= clang
FUZZ_CXX ?= clang++

.PHONY: fuzz fuzz-quick fuzz-each
fuzz:
	+@$(FUZZ_MAKE) fuzz-each FUZZ_CORPUS=corpus FUZZ_FLAGS=-max_total_time=$(FUZZ_SECONDS)

fuzz-quick:
	@rm -rf $(BUILD)/fuzz/quick-corpus
	+@$(FUZZ_MAKE) fuzz-each FUZZ_CORPUS=quick-corpus FUZZ_FLAGS="-seed=1 -runs=$(FUZZ_RUNS)"

# The rest serves the inner make, whose BUILD is the fuzzers' own folder.
fuzz-each: $(addprefix fuzz-run-,$(FUZZERS))

fuzz-run-%: $(BUILD)/%_fuzzer
	@mkdir -p $(BUILD)/$(FUZZ_CORPUS)/$* $(BUILD)/findings
	@$< $(FUZZ_FLAGS) -timeout=25 -max_len=16384 -artifact_prefix=$(BUILD)/findings/$*- \
		$(addprefix -dict=,$(wildcard tests/fuzz/$*.dict)) $(BUILD)/$(FUZZ_CORPUS)/$* $(wildcard tests/fuzz/seeds/$*) \
		2>$(BUILD)/$*.log || { tail -n 60 $(BUILD)/$*.log; exit 1; }
	@echo "$*: $$(tail -n 1 $(BUILD)/$*.log)"

.SECONDEXPANSION:
$(BUILD)/libfuzzed.a: $$(call objects_of,$$(FUZZ_SOURCES))
	@rm -f $@
	@$(AR) qcs $@ $^

$(BUILD)/%_fuzzer: $(call objects_of,tests/fuzz/%_fuzzer.c tests/fuzz/fuzzing.c) $(BUILD)/libfuzzed.a
	$(CXX) $(LDFLAGS) -fsanitize=fuzzer -o $@ $^ $(LIBRARIES)
