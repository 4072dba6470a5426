// Splits a polygon, convex or not, into triangles.
#ifndef IMPORT_TESSELLATE_POLYGON_H
#define IMPORT_TESSELLATE_POLYGON_H

#include "base/warnings.h"
#include "kernels/math/vector.h"

#include <stddef.h>

// The time to split a concave polygon grows faster than the square of its corners.
enum {
    CONCAVE_CORNER_LIMIT = 4096
};

typedef struct {
    Vec3 position;
    uint32_t vertex;
} PolygonCorner;

// Writes 3 (count - 2) vertex numbers, in the polygon's winding, and leaves `corners` in disorder. A convex
// polygon becomes a fan about its first corner. So does a concave one that crosses itself or is past the
// limit, and then the result is false. `count` is at least 3.
bool polygon_split(PolygonCorner *corners, size_t count, uint32_t *indices);

// For when polygon_split() gave false.
void polygon_warn(Warnings *warnings, const char *path);

#endif
