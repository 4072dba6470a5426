// Writes volumes with NanoVDB's own builder.
#ifndef TESTS_NANOVDB_WRITER_H
#define TESTS_NANOVDB_WRITER_H

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

// Voxel (i, j, k) lies at (1 + j / 2, 2 + k / 4, 3 + 2 i). Those whose value is 0 are left out.
typedef struct {
    const char *name;
    float (*value)(int i, int j, int k);
    int low, high; // of each index, inclusive
} GridRecipe;

// False if the tests were built without the library.
bool write_nanovdb(const char *path, const GridRecipe *recipes, size_t count, bool is_zipped);

#ifdef __cplusplus
}
#endif

#endif
