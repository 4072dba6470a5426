// The path guide as data: for each cell of space, a distribution of the directions that light comes from.
#ifndef KERNELS_GUIDE_TABLES_H
#define KERNELS_GUIDE_TABLES_H

#include "kernels/math/vector.h"

enum {
    // Directions are binned on the equal-area square.
    GUIDE_SIDE_BITS = 4,
    GUIDE_SIDE = 1 << GUIDE_SIDE_BITS,
    GUIDE_BINS = GUIDE_SIDE * GUIDE_SIDE,
    // A cell has the distribution of its rows, and then that within each row. Step i of each is the
    // probability of the bins up to and with the i-th.
    GUIDE_STEPS_PER_CELL = (1 + GUIDE_SIDE) * GUIDE_SIDE,

    // Space is hashed on grids of this many sizes, each twice the one before.
    GUIDE_LEVELS = 4,
    GUIDE_KEY_BITS = 18,
    GUIDE_KEY_COUNT = 1 << GUIDE_KEY_BITS,
    GUIDE_NO_CELL = 0xffff,

    // A pilot path reports this many of its bounces.
    GUIDE_LOGGED_BOUNCES = 6,

    GUIDE_TILE_SIDE = 16, // a pilot knows the frame's brightness on a grid of this many tiles a side
};

// One bounce of a pilot path.
typedef struct {
    ALIGNED(16) Vec3 position;
    bool is_written;
    uint16_t rays_before;
    Vec3 normal;
    float light_before; // the luminance that the path had gathered before it took the direction
    Vec3 direction;
    float gain; // from the light that it brings to the pixel, to what a white surface would reflect of it
} GuideBounce;

// All zero for paths that are not guided. The pointers are to the device's memory.
typedef struct {
    const uint32_t *cell_of_key;
    const float *steps;
    const float *keenness;     // of each cell: a path's worth, times this, is its chance to go on; or NULL
    const float *tile_weights; // how much a path's light matters in each tile of the frame
    Vec2 tiles_per_pixel;
    GuideBounce *log; // in a pilot: GUIDE_LOGGED_BOUNCES for each slot
    Vec3 viewpoint;   // cells grow with their distance from it
} Guide;

// Sums over the bounces in a cell, of what came after them.
typedef struct {
    uint64_t count;
    uint64_t squares; // of the light, in units of GUIDE_SQUARE_UNIT
    uint64_t rays;
} GuideMoments;

#define GUIDE_SQUARE_UNIT 0x1p-16F

typedef enum {
    GUIDE_COUNT_VISITS, // for each slot: counts its bounces by key
    GUIDE_GATHER,       // for each slot: adds its bounces to their bins and moments
    GUIDE_SHAPE_ROWS,   // for each row of each cell: makes its distribution
    GUIDE_SHAPE_CELLS,  // for each cell: makes the distribution of its rows
} GuideStepKind;

typedef struct {
    GuideStepKind kind;
    Guide guide;
    const struct SampleSlot *slots;
    uint32_t *visits;
    uint64_t *bins;        // or NULL
    GuideMoments *moments; // or NULL
    float *steps;
    float inverse_brightness; // brings a typical pixel to 1
    float weight;             // of this round's paths, at most 1
} GuideStep;

#endif
