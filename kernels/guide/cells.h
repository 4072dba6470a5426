// Which cell of the guide a point on a surface belongs to. Cells are boxes of hashed grids, split by the axis
// that the normal is nearest to. Keys that collide share a cell, which guides worse but never wrongly.
#ifndef KERNELS_GUIDE_CELLS_H
#define KERNELS_GUIDE_CELLS_H

#include "kernels/guide/tables.h"
#include "kernels/light/sample.h"
#include "kernels/math/random.h"

// The finest boxes are 2^-GUIDE_FINENESS of their distance from the viewpoint wide, rounded down to a power
// of two.
#define GUIDE_FINENESS 3U

// A box of the finest grid.
typedef struct {
    int32_t x, y, z;
    uint32_t exponent; // of its width, biased as a float's
    uint32_t side;     // 0 to 5
} GuideBox;

KERNEL uint32_t nearest_side(Vec3 normal) {
    const Vec3 size = absolute(normal);
    const uint32_t unless_x = size.y > size.z ? 2 + (normal.y < 0) : 4 + (normal.z < 0);
    return size.x > maximum(size.y, size.z) ? normal.x < 0 : unless_x;
}

KERNEL GuideBox guide_box(const Guide *guide, const Receiver *receiver) {
    const Vec3 offset = subtract(receiver->position, guide->viewpoint);
    const float distance = clamp(largest_component(absolute(offset)), 1e-20F, 1e20F);
    const uint32_t exponent = (float_bits(distance) >> 23) - GUIDE_FINENESS;
    const Vec3 place = scaled(offset, float_from_bits((254 - exponent) << 23));
    const GuideBox box = {(int32_t)floorf(place.x), (int32_t)floorf(place.y), (int32_t)floorf(place.z),
                          exponent, nearest_side(receiver->normal)};
    return box;
}

// The box is at most 2^(GUIDE_FINENESS + 1) widths from the viewpoint, so seven bits hold each coordinate.
KERNEL uint32_t guide_key(GuideBox box, uint32_t level) {
    const uint32_t x = (uint32_t)(box.x + 64) >> level;
    const uint32_t y = (uint32_t)(box.y + 64) >> level;
    const uint32_t z = (uint32_t)(box.z + 64) >> level;
    const uint32_t centre = 64U >> level;
    const uint32_t name = (((box.exponent + level) * 8 + box.side) * 128 + x - centre) * 128 * 128 +
                          (y - centre) * 128 + z - centre;
    return hash_bits(name) >> (32 - GUIDE_KEY_BITS);
}

// That of the smallest box which has one, or GUIDE_NO_CELL.
KERNEL uint32_t guide_cell(const Guide *guide, const Receiver *receiver) {
    const GuideBox box = guide_box(guide, receiver);
    uint32_t cell = GUIDE_NO_CELL;
    UNROLLED
    for (int level = GUIDE_LEVELS - 1; level >= 0; level--) {
        const uint32_t own = guide->cell_of_key[(int32_t)guide_key(box, level)];
        cell = own != GUIDE_NO_CELL ? own : cell;
    }
    return cell;
}

#endif
