// Finished work, kept in FOLDER/progress under a hash of all that it depends on. So a stopped experiment goes
// on, and a changed one never meets stale results. A file that cannot be read is simply made again.
#ifndef LAB_PROGRESS_H
#define LAB_PROGRESS_H

#include "lab/experiment.h"

#include <limits.h>

// Mixes more bytes into a hash.
uint64_t identity_add(uint64_t identity, const void *data, size_t size);
uint64_t identity_add_text(uint64_t identity, const char *text);

typedef struct {
    char text[PATH_MAX];
} ProgressPath;

ProgressPath progress_path(const char *folder, uint64_t identity, const char *extension);

bool progress_make_folder(const char *folder, Error *error);

bool progress_load_heat(const char *path, size_t seed_count, Heat *heat);
bool progress_save_heat(const char *path, size_t seed_count, const Heat *heat, Error *error);

#endif
