// Participating media as data.
#ifndef KERNELS_MEDIUM_TABLES_H
#define KERNELS_MEDIUM_TABLES_H

#include "kernels/math/transform.h"

// Each cell's factors on the medium's coefficients and emission.
typedef struct {
    Vec3 absorption;
    Vec3 scattering;
    Vec3 emission;
} MediumCell;

typedef struct {
    Vec3 absorption; // a world unit
    Vec3 scattering;
    Vec3 emission; // radiance; a unit of length emits this times the absorption
    float asymmetry;
    float index; // of refraction, where media nest
    uint32_t absorption_spectrum, scattering_spectrum, emission_spectrum;

    // A grid fills the unit cube of its own space, x fastest. With sizes of 0 the medium is homogeneous.
    uint32_t size[3];
    uint32_t first_cell;
    Transform from_world;

    // In place of cells it may have sparse grids: a density, and then perhaps a temperature.
    uint32_t first_grid, grid_count;
    float temperature_offset, temperature_scale; // from the grid's values to kelvins
} Medium;

// A sparse grid is a box of blocks, of which each is even or has 16^3 bricks. Each of those is even or has
// 8^3 voxels. z runs fastest at each level.
enum {
    BRICK_BITS = 3,
    BLOCK_BITS = 4,
    BRICK_VOXELS = 1 << 3 * BRICK_BITS,
    BLOCK_BRICKS = 1 << 3 * BLOCK_BITS,
    BLOCK_SIDE = 1 << (BLOCK_BITS + BRICK_BITS), // in voxels
};

typedef struct {
    ALIGNED(8) uint32_t child; // a block's first node, a brick's number, or NONE if it is even
    float value;               // if so
} SparseNode;

typedef struct {
    Transform from_cube; // to voxels, whose values sit at whole numbers
    uint32_t size[3];    // in blocks
    uint32_t first_node;
    float background;
} SparseGrid;

// The colour of a black body that peaks at 1, for even steps of the temperature's logarithm.
typedef struct {
    ALIGNED(16) Vec3 hue; // at a luminance of 1
    float log_luminance;
} GlowRow;

enum {
    GLOW_ROWS = 512
};

// In kelvins. Nothing colder glows.
#define COLDEST_GLOW 100.0F
#define HOTTEST_GLOW 1e6F

// A coarse grid over the same cube, with an upper bound on the extinction in each of its cells.
typedef struct {
    uint32_t size[3];
    uint32_t first_majorant;
} MajorantGrid;

typedef struct {
    const Medium *media;
    const MediumCell *cells;
    const MajorantGrid *majorant_grids; // one for each medium
    const float *majorants;
    const SparseGrid *sparse_grids;
    const SparseNode *sparse_nodes;
    const float *voxels;
    const GlowRow *glows;  // if a medium has a temperature
    uint32_t nesting_bits; // see nesting.h
} MediumTables;

#endif
