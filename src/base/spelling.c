#include "base/spelling.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

enum {
    LONGEST_NAME = 127
};

int spelling_find(const char *word, const char *const *names, size_t count) {
    for (size_t index = 0; index < count; index++) {
        if (strcasecmp(word, names[index]) == 0) {
            return (int)index;
        }
    }
    return -1;
}

static size_t smaller(size_t a, size_t b) {
    return a < b ? a : b;
}

// Levenshtein's distance, blind to letter case, keeping one row of the table.
static size_t edit_distance(const char *word, const char *name) {
    const size_t name_length = strlen(name);
    size_t row[LONGEST_NAME + 1];
    for (size_t column = 0; column <= name_length; column++) {
        row[column] = column;
    }
    for (; *word; word++) {
        size_t diagonal = row[0]++;
        for (size_t column = 1; column <= name_length; column++) {
            const size_t change = tolower((unsigned char)*word) != tolower((unsigned char)name[column - 1]);
            const size_t above = row[column];
            row[column] = smaller(diagonal + change, smaller(above, row[column - 1]) + 1);
            diagonal = above;
        }
    }
    return row[name_length];
}

void spelling_offer(Spelling *spelling, const char *name) {
    if (strlen(name) > LONGEST_NAME || strlen(spelling->word) > LONGEST_NAME) {
        return;
    }
    const size_t distance = edit_distance(spelling->word, name);
    if (distance <= 1 + strlen(name) / 4 && (!spelling->nearest || distance < spelling->distance)) {
        spelling->nearest = name;
        spelling->distance = distance;
    }
}
