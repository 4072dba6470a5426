# The tests of NanoVDB, which are skipped without that library.
NANOVDB_WRITER := tests/nanovdb/writer.cpp
NANOVDB_TESTERS := $(NANOVDB_WRITER) tests/support/testing.c
$(call objects_of,$(NANOVDB_TESTERS)) $(addprefix tidy/,$(NANOVDB_TESTERS)): \
	private CODEC_FLAGS := $(if $(filter yes,$(NANOVDB)),-DWITH_NANOVDB)

# The library's own builder takes longer to optimise than to run.
$(call objects_of,$(NANOVDB_WRITER)): private CXXFLAGS += -O0
$(BUILD)/tests/unit/nanovdb_test: $(call objects_of,$(NANOVDB_WRITER))

# NanoVDB's own header shifts negative coordinates.
$(call objects_of,$(NANOVDB_WRITER)): private HOST_FLAGS += $(if $(SANITIZE),-fno-sanitize=shift-base)
