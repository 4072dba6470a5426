// Checked allocation and growing arrays. Release everything from here with free().
#ifndef BASE_MEMORY_H
#define BASE_MEMORY_H

#include "base/error.h"

#include <stddef.h>
#include <stdlib.h>

#ifdef __cplusplus
extern "C" {
#endif

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

// Zeroed and aligned to 16 bytes. NULL only on failure, also when `count` is 0.
void *memory_allocate(size_t count, size_t item_size, Error *error);

// A new string, formatted as by printf.
char *memory_print(Error *error, const char *format, ...) PRINTF_LIKE(2);

// `items` is the address of the array's pointer. On failure the array is as it was.
bool memory_reserve(void *items, size_t *capacity, size_t wanted, size_t item_size, Error *error);

// A growing array, empty when zeroed. Release it with free(array.items).
#define ARRAY(Type)                                           \
    struct {                                                  \
        Type *items; /* NOLINT(bugprone-macro-parentheses) */ \
        size_t count;                                         \
        size_t capacity;                                      \
    }

// Makes room for `extra` more items, without counting them.
#define ARRAY_RESERVE(array, extra, error)                                                                \
    memory_reserve(&(array)->items, &(array)->capacity, (array)->count + (extra), sizeof *(array)->items, \
                   (error))

#define ARRAY_PUSH(array, item, error) \
    (ARRAY_RESERVE(array, 1, error) && ((array)->items[(array)->count] = (item), (array)->count++, true))

#ifdef __cplusplus
}
#endif

#endif
