// Light tracing as data: where paths leave the lights, and where they land.
#ifndef KERNELS_EMISSION_TABLES_H
#define KERNELS_EMISSION_TABLES_H

#include "kernels/math/transform.h"

typedef enum {
    SOURCE_NONE, // its light is left to the camera's paths
    SOURCE_RECTANGLE,
    SOURCE_TRIANGLE,
    SOURCE_QUADRIC,
    SOURCE_SPHERE,
    SOURCE_LAMP,
    SOURCE_SUN,
    SOURCE_SKY,
} SourceKind;

// A light that paths start from. Its rays are binned by their place, on a square grid, and then by their
// direction, on another.
typedef struct {
    ALIGNED(16) Vec3 corner;
    uint32_t first_bin;
    Vec3 to_x; // from the corner to a panel's own coordinates
    uint32_t place_side;
    Vec3 to_y;
    uint32_t direction_side;
    Vec3 extent; // a panel's normal times its area; else x is the area that it shows to any direction
    SourceKind kind;
} EmissionSource;

// The square across a far light's direction that its paths start from. Its bins are finest near the centre.
typedef struct {
    Vec3 centre;
    float core;  // half of the bins of a row lie within about this distance
    float reach; // the whole scene lies within this one
} Beam;

// Each bin has a whole number of tickets, so that a path's choice has exactly the chance that is claimed.
#define EMISSION_TICKETS 0x40000000U

// The pointers are to the device's memory, here and below.
typedef struct {
    const EmissionSource *sources;  // one for each far light, and then one for each local light
    const uint32_t *tickets_before; // each bin, and the end
    const uint32_t *source_of_bin;
    uint32_t bin_count;
    uint32_t sky; // its source, or NONE
    Beam beam;
} EmissionMap;

// An item of a pass of light paths has a stratum of the tickets for its x, and a group for its y. The groups
// are independent, so their differences tell the variance.
enum {
    EMISSION_STRATUM_BITS = 8,
    EMISSION_STRATA = 1 << EMISSION_STRATUM_BITS,
    SPLAT_GROUPS = 4,
    EMISSION_ITEMS = EMISSION_STRATA * SPLAT_GROUPS,
};

// What both kinds of path need in order to share the light that both find. All zero without light tracing.
typedef struct {
    EmissionMap map;
    Transform to_camera;
    float raster_scale; // see raster_density()
    float paths;        // from the lights, for one sample of every pixel; 0 leaves camera paths all they find
    Flag shows_hidden_caustics;
} Rivalry;

enum {
    SPLAT_TILE_SIDE = 16, // a pilot knows the frame's brightness on a grid of this many tiles a side
    SPLAT_RAY_COUNTERS = 64,
    SPLAT_COUNTER_SPACING = 16, // so that each has a cache line
};

#define SPLAT_LESSON_UNIT 0x1p-24F

// Where a pass of light paths puts what they bring. All sums are integers, so their order changes no bit.
typedef struct {
    uint32_t left, top, width, height; // of the pixels that are wanted, in the whole frame
    Transform to_units;
    int64_t *sums;  // three for each of those pixels, a group after the other
    uint64_t *rays; // the counters

    // A pilot has these in place of the sums.
    const float *tile_weights; // bring a splat to its size beside its pixel
    uint64_t *lessons;         // for each bin, the sum of the squares of those sizes
    float largest_size;
} Splats;

#endif
