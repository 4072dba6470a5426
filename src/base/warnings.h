// What was approximated, repaired or skipped: one message for each kind, kept for the caller to show.
#ifndef BASE_WARNINGS_H
#define BASE_WARNINGS_H

#include "base/error.h"

#include <stddef.h>

enum {
    WARNING_KIND_LIMIT = 64
};

typedef struct {
    char kind[96];
    char message[512]; // of the first occurrence
    size_t occurrences;
} Warning;

// Ready for use when zeroed. Not for several threads at once.
typedef struct {
    Warning items[WARNING_KIND_LIMIT];
    size_t count;
    size_t dropped; // warnings of further kinds, past the limit
} Warnings;

// `kind` is any text that tells this warning from others, such as "material hair".
void warn(Warnings *warnings, const char *kind, const char *format, ...) PRINTF_LIKE(3);

// Each kind once.
void warnings_append(Warnings *warnings, const Warnings *more);

#endif
