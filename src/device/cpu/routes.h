// What a path needs once it has hit a mesh, worked out for each mesh in advance. It sorts paths into those
// that vector lanes serve, and those that are taken singly.
#ifndef DEVICE_CPU_ROUTES_H
#define DEVICE_CPU_ROUTES_H

#include "compile/compiled.h"

// In the order in which they are met.
typedef enum {
    NEED_SKY,
    NEED_EMISSION,
    NEED_ENDING,
    // Those below are for a path that bounces.
    NEED_RARE_BOUNCE, // all of it singly
    NEED_PREPARING,   // its surface and colour singly
    // A bounce in lanes needs one of these. Neighbours share a kind of material, or an image of bytes.
    NEED_DIFFUSE,
    NEED_DIFFUSE_WITH_IMAGE,
    NEED_COATED_WITH_IMAGE,
    NEED_COATED,
    NEED_CONDUCTOR,
    NEED_DIELECTRIC,
    NEED_COUNT,
} Need;

// A surface's material, and the colour of its record there.
typedef struct {
    Vec3 color;
    uint32_t material;
} Coloring;

typedef struct {
    ALIGNED(16) Coloring coloring; // before any texture
    uint32_t needs;                // a bit for each
    uint32_t mesh_flags;
} Route;

// One for each mesh, and at least one. Free them with free().
Route *routes_create(const CompiledScene *compiled, Error *error);

#endif
