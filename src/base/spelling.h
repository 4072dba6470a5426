// Finds the known name that a misspelt one was probably meant to be.
#ifndef BASE_SPELLING_H
#define BASE_SPELLING_H

#include <stddef.h>

// Set `word`, zero the rest, and offer each known name. `nearest` stays NULL while none is near.
typedef struct {
    const char *word;
    const char *nearest;
    size_t distance;
} Spelling;

void spelling_offer(Spelling *spelling, const char *name);

#endif
