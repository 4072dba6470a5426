#include "base/memory.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static bool fail_out_of_memory(size_t count, size_t item_size, Error *error) {
    const double megabytes = (double)count * (double)item_size / 1e6;
    return FAIL_SYSTEM(error, "out of memory: could not get another %.1f MB", megabytes);
}

void *memory_allocate(size_t count, size_t item_size, Error *error) {
    void *memory = calloc(count > 0 ? count : 1, item_size > 0 ? item_size : 1);
    if (!memory) {
        fail_out_of_memory(count, item_size, error);
    }
    return memory;
}

char *memory_print(Error *error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);

    char *text = memory_allocate(size, 1, error);
    if (text) {
        va_start(arguments, format);
        vsnprintf(text, size, format, arguments);
        va_end(arguments);
    }
    return text;
}

bool memory_reserve(void *items, size_t *capacity, size_t wanted, size_t item_size, Error *error) {
    if (wanted <= *capacity) {
        return true;
    }
    const size_t half_again = *capacity + *capacity / 2 + 8;
    const size_t grown = wanted > half_again ? wanted : half_again;
    void *memory;
    memcpy(&memory, items, sizeof memory);
    memory = reallocarray(memory, grown, item_size);
    if (!memory) {
        return fail_out_of_memory(grown, item_size, error);
    }
    memcpy(items, &memory, sizeof memory);
    *capacity = grown;
    return true;
}
