// A cell's distribution of directions: making it, sampling it, and its density.
#ifndef KERNELS_GUIDE_DIRECTIONS_H
#define KERNELS_GUIDE_DIRECTIONS_H

#include "kernels/guide/tables.h"
#include "kernels/light/distribution.h"

// Where the steps of a cell's rows start, and those within one row. The indices are signed, which is what a
// CPU's vectors gather by.
KERNEL int32_t guide_rows_start(uint32_t cell) {
    return (int32_t)(cell * GUIDE_STEPS_PER_CELL);
}

KERNEL int32_t guide_row_start(uint32_t cell, uint32_t row) {
    return (int32_t)(cell * GUIDE_STEPS_PER_CELL + (1 + row) * GUIDE_SIDE);
}

// Turns GUIDE_SIDE weights into their steps, and gives their sum.
KERNEL float guide_accumulate(float *steps) {
    for (int bin = 1; bin < GUIDE_SIDE; bin++) {
        steps[bin] += steps[bin - 1];
    }
    const float total = steps[GUIDE_SIDE - 1];
    for (int bin = 0; bin < GUIDE_SIDE; bin++) {
        const float share = steps[bin] < total ? steps[bin] / total : 1;
        steps[bin] = total > 0 ? share : (float)(bin + 1) / GUIDE_SIDE;
    }
    return total;
}

// The bin that `*sample` falls in, by bisection. The sample becomes its place within that bin.
KERNEL uint32_t guide_invert(const float *steps, int32_t start, float *sample) {
    int32_t first = start;
    float low = 0;
    float high = 1;
    UNROLLED
    for (int level = 1; level <= GUIDE_SIDE_BITS; level++) {
        const int32_t half = GUIDE_SIDE >> level;
        const float middle = steps[first + half - 1];
        const bool is_above = middle <= *sample;
        first += is_above ? half : 0;
        low = is_above ? middle : low;
        high = is_above ? high : middle;
    }
    *sample = place_in_cell(*sample, low, high);
    return (uint32_t)(first - start);
}

KERNEL Vec3 guide_sample(const float *steps, uint32_t cell, Vec2 sample) {
    const uint32_t row = guide_invert(steps, guide_rows_start(cell), &sample.y);
    const uint32_t column = guide_invert(steps, guide_row_start(cell, row), &sample.x);
    return equal_area_to_sphere(
        make_vec2(((float)column + sample.x) / GUIDE_SIDE, ((float)row + sample.y) / GUIDE_SIDE));
}

KERNEL float guide_probability(const float *steps, int32_t start, uint32_t bin) {
    const int32_t index = start + (int32_t)bin;
    return steps[index] - (bin > 0 ? steps[index - 1] : 0);
}

// By solid angle.
KERNEL float guide_density(const float *steps, uint32_t cell, Vec3 direction) {
    const Vec2 point = equal_area_to_square(direction);
    const uint32_t row = cell_at(point.y, GUIDE_SIDE);
    return guide_probability(steps, guide_rows_start(cell), row) *
           guide_probability(steps, guide_row_start(cell, row), cell_at(point.x, GUIDE_SIDE)) *
           (GUIDE_BINS * 0.25F * INVERSE_PI);
}

#endif
