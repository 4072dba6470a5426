# Tests that use tests/support/allocations.h have the linker route our allocations through it.
ALLOCATION_TESTS := $(patsubst tests/%.c,$(BUILD)/tests/%,$(shell grep -l 'support/allocations.h' tests/*/*_test.c))
$(ALLOCATION_TESTS): TEST_LDFLAGS += -Wl,--wrap=calloc,--wrap=reallocarray,--wrap=free
