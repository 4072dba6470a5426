// Finds a word among known names: the one it is, or the one it was probably meant to be.
#ifndef BASE_SPELLING_H
#define BASE_SPELLING_H

#include <stddef.h>

// The index of `word` in `names`, in any letter case; -1 if it is not there.
int spelling_find(const char *word, const char *const *names, size_t count);

// Set `word`, zero the rest, and offer each known name. `nearest` stays NULL while none is near.
typedef struct {
    const char *word;
    const char *nearest;
    size_t distance;
} Spelling;

void spelling_offer(Spelling *spelling, const char *name);

#endif
