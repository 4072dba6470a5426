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
};

// One bounce of a pilot path.
typedef struct {
    ALIGNED(16) Vec3 position;
    bool is_written;
    Vec3 normal;
    float light_before; // the luminance that the path had gathered before it took the direction
    Vec3 direction;
} GuideBounce;

// All zero for paths that are not guided. The pointers are to the device's memory.
typedef struct {
    const uint32_t *cell_of_key;
    const float *steps;
    GuideBounce *log; // in a pilot: GUIDE_LOGGED_BOUNCES for each slot
    Vec3 viewpoint;   // cells grow with their distance from it
} Guide;

typedef enum {
    GUIDE_COUNT_VISITS, // for each slot: counts its bounces by key
    GUIDE_GATHER,       // for each slot: adds its bounces to their bins
    GUIDE_SHAPE_ROWS,   // for each row of each cell: makes its distribution
    GUIDE_SHAPE_CELLS,  // for each cell: makes the distribution of its rows
} GuideStepKind;

typedef struct {
    GuideStepKind kind;
    Guide guide;
    const struct SampleSlot *slots;
    uint32_t *visits;
    uint64_t *bins;
    float *steps;
    float inverse_brightness; // brings a typical pixel to 1
    float weight;             // of this round's paths, at most 1
} GuideStep;

#endif
