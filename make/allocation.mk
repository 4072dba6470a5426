# allocation_test stands between our code and the C library's allocator.
$(BUILD)/tests/%/allocation_test: TEST_LDFLAGS := -Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=reallocarray,--wrap=free
