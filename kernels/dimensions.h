// Which of a sampler's dimensions each decision takes. A decision keeps its dimension whatever branches a
// path took.
//
//   pair 0          the point in the pixel
//   pair 1          the point on the lens, if the camera has one
//   then, a bounce  a pair for the light, and a pair for the next direction
//
// Pairs are packed with no gap, because the first dimensions are the best stratified together. The choice of
// a light reuses its pair. So do roulette and the choice of a lobe, which leaves the surviving paths
// stratified among themselves.
//
// A light path's bounces take the same pairs, and use the first for a point on the lens.
#ifndef KERNELS_DIMENSIONS_H
#define KERNELS_DIMENSIONS_H

#include "kernels/camera/tables.h"

enum {
    DIMENSION_PIXEL = 0,
    DIMENSION_LENS = 2,
    DIMENSIONS_PER_BOUNCE = 4,
    DIMENSION_TIME = 1 << 19, // beyond the deepest path's pairs
    DIMENSION_EMISSION = DIMENSION_TIME + 8,
    DIMENSION_BAND = DIMENSION_TIME + 16,
    DIMENSION_EMERGENCE = DIMENSION_TIME + 24, // added to a bounce's, where its path comes out of a solid
};

// The first of its two pairs. `depth` counts the bounces before this one.
KERNEL uint32_t dimension_of_bounce(const Camera *camera, uint32_t depth) {
    return (camera->lens_radius > 0 ? DIMENSION_LENS + 2 : DIMENSION_LENS) + DIMENSIONS_PER_BOUNCE * depth;
}

#endif
