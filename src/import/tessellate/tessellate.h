// Triangles for smooth shapes. Each function leaves `triangles` empty if it fails, and may run on any thread.
#ifndef IMPORT_TESSELLATE_TESSELLATE_H
#define IMPORT_TESSELLATE_TESSELLATE_H

#include "scene/shapes.h"

enum {
    SUBDIVISION_TRIANGLE_LIMIT = 1 << 26,
    BISECTION_TRIANGLE_LIMIT = 1 << 25,
};

// The limit surface of Loop subdivision, from the positions and indices of `control`. As in pbrt, the normals
// point against the winding. Too many levels are refused before any work.
bool tessellate_loop(const Triangles *control, uint32_t levels, Triangles *triangles, Error *error);

// Halves the longest edges of `coarse`, which has normals and uvs, until each is shorter than `edge_length`
// in the world.
bool tessellate_to_length(const Triangles *coarse, const Transform *to_world, float edge_length,
                          Triangles *triangles, Error *error);

typedef struct {
    const Vec3 *points;
    size_t point_count;
    bool is_bspline; // else Bezier
    uint32_t degree; // 2 or 3
    float start_width, end_width;
    const Vec3 *normals; // a ribbon's, one more than it has segments; NULL for a tube
    size_t normal_count;
} Curve;

bool curve_count_segments(const Curve *curve, size_t *count, Error *error);

// Of a segment, as a cubic Bezier curve.
void curve_control_points(const Curve *curve, size_t index, Vec3 bezier[4]);

// A tube or a ribbon, as fine as its width needs. u runs along each segment, and v across. The counts are
// checked here.
bool tessellate_curve(const Curve *curve, Triangles *triangles, Error *error);

// `normals` and `uvs` may be NULL. Every index is below the count of positions.
typedef struct {
    const Vec3 *positions;
    const Vec3 *normals;
    const Vec2 *uvs;
    const uint32_t *indices; // four a patch: p00, p10, p01, p11
    size_t patch_count;
} Patches;

// Two triangles for a flat parallelogram, and a grid for any other bilinear patch.
bool tessellate_patches(const Patches *patches, Triangles *triangles, Error *error);

#endif
