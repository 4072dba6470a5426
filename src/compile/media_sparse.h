// The majorants of a medium whose density is a sparse grid.
#ifndef COMPILE_MEDIA_SPARSE_H
#define COMPILE_MEDIA_SPARSE_H

#include "scene/scene.h"

// Raises each to `extinction` times the largest density that reaches into its cell.
void raise_sparse_majorants(const Scene *scene, const Medium *medium, float extinction,
                            const MajorantGrid *grid, float *majorants);

#endif
