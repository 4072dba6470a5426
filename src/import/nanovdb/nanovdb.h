// Reads a medium's density and temperature from a NanoVDB file.
#ifndef IMPORT_NANOVDB_NANOVDB_H
#define IMPORT_NANOVDB_NANOVDB_H

#include "base/files.h"
#include "scene/scene.h"

typedef struct {
    const char *density;
    const char *temperature; // the file need not have it
} NanoVdbNames;

// Adds the grids to the scene, and sets the medium's sizes and grids. `box` gets the transform from its unit
// cube to the file's world. `path` is for messages.
bool nanovdb_fill_medium(Scene *scene, const Bytes *file, const char *path, NanoVdbNames names,
                         Medium *medium, Transform *box, Error *error);

#endif
