#include "render/record.h"

#include <stdlib.h>

void record_free(FilmRecord *record) {
    free(record->cohorts);
    free(record->pixels);
    *record = (FilmRecord){0};
}
