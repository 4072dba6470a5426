// From one NanoVDB grid, as it lies in memory, to a scene's sparse grid.
#ifndef IMPORT_NANOVDB_TREE_H
#define IMPORT_NANOVDB_TREE_H

#include "base/files.h"
#include "scene/shapes.h"

// Stated limits, for one grid.
enum {
    NANOVDB_BLOCK_LIMIT = 1 << 21, // of 128^3 voxels, in the box around the active ones
    NANOVDB_ROOT_TILE_LIMIT = 1024,
};

// It becomes the scene's last, with a transform from the file's world in place of that from the cube.
// `bounds` gets the box of its active voxels in that world, which may be empty. The bytes are aligned.
bool nanovdb_add_grid(Scene *scene, const Bytes *grid, Box *bounds, Error *error);

#endif
