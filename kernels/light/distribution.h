// Sampling a grid by inverting its cumulative distributions, which keeps strata where an alias table would
// not. A guide table (Chen and Asau 1974) leaves under one step of search on average.
#ifndef KERNELS_LIGHT_DISTRIBUTION_H
#define KERNELS_LIGHT_DISTRIBUTION_H

#include "kernels/light/image.h"

// Turns the weights that lie in the first `count` steps into their distribution, and gives their sum.
KERNEL double distribution_accumulate(DistributionStep *steps, uint32_t count) {
    double total = 0;
    for (uint32_t cell = 0; cell < count; cell++) {
        total += steps[cell].below;
    }
    double sum = 0;
    steps[count].below = 0;
    for (uint32_t cell = 0; cell <= count; cell++) {
        const float weight = steps[cell].below;
        steps[cell].below = total > 0 ? (float)(sum / total) : (float)cell / count;
        sum += weight;
    }
    uint32_t holder = 0;
    for (uint32_t bucket = 0; bucket <= count; bucket++) {
        while (steps[holder + 1].below <= minimum((float)bucket / count, ALMOST_ONE)) {
            holder++;
        }
        steps[bucket].guide = holder;
    }
    return total;
}

// The place within its cell of a sample that lies between these two values of the distribution. It is kept
// off the cell's edges, where rounding would read a neighbour's colour at this cell's density.
KERNEL float place_in_cell(float sample, float low, float high) {
    const float margin = 0x1p-11F;
    return clamp((sample - low) / (high - low), margin, 1 - margin);
}

// The first and the last step in which a sample may lie. Indices are signed, here and below, since that is
// what a CPU's vectors gather by.
typedef struct {
    int32_t low, high;
} Bisection;

// In the distribution of `count` cells that starts at step `first`.
KERNEL Bisection bisection_begin(const DistributionStep *steps, uint32_t first, uint32_t count,
                                 float sample) {
    const int32_t bucket = (int32_t)(first + cell_at(sample, count));
    const Bisection search = {(int32_t)(first + steps[bucket].guide),
                              (int32_t)(first + steps[bucket + 1].guide)};
    return search;
}

// It leaves a finished one as it is.
KERNEL Bisection bisection_halve(const DistributionStep *steps, Bisection search, float sample) {
    const int32_t middle = search.high - ((search.high - search.low) >> 1);
    const bool is_reached = steps[middle].below <= sample;
    const Bisection half = {is_reached ? middle : search.low, is_reached ? search.high : middle - 1};
    return half;
}

KERNEL float place_in_step(const DistributionStep *steps, int32_t step, float sample) {
    return place_in_cell(sample, steps[step].below, steps[step + 1].below);
}

// The cell of `count` that `*sample` falls in. The sample becomes its place within that cell.
KERNEL uint32_t distribution_invert(const DistributionStep *steps, uint32_t count, float *sample) {
    Bisection search = bisection_begin(steps, 0, count, *sample);
    while (search.low < search.high) {
        search = bisection_halve(steps, search, *sample);
    }
    *sample = place_in_step(steps, search.low, *sample);
    return (uint32_t)search.low;
}

KERNEL uint32_t grid_row_start(const GridDistribution *grid, uint32_t row) {
    return grid->first_step + grid->rows + 1 + row * (grid->columns + 1);
}

// `place` is within the cell.
KERNEL Vec2 grid_point(const GridDistribution *grid, uint32_t column, uint32_t row, Vec2 place) {
    return make_vec2(((float)column + place.x) / (float)grid->columns,
                     ((float)row + place.y) / (float)grid->rows);
}

KERNEL Vec2 grid_sample(const DistributionStep *steps, const GridDistribution *grid, Vec2 sample) {
    const uint32_t row = distribution_invert(steps + grid->first_step, grid->rows, &sample.y);
    const uint32_t column = distribution_invert(steps + grid_row_start(grid, row), grid->columns, &sample.x);
    return grid_point(grid, column, row, sample);
}

KERNEL float step_probability(const DistributionStep *steps, int32_t index) {
    return steps[index + 1].below - steps[index].below;
}

KERNEL float grid_density(const DistributionStep *steps, const GridDistribution *grid, Vec2 point) {
    const uint32_t row = cell_at(point.y, grid->rows);
    const uint32_t column = cell_at(point.x, grid->columns);
    return step_probability(steps, (int32_t)(grid->first_step + row)) *
           step_probability(steps, (int32_t)(grid_row_start(grid, row) + column)) *
           (float)(grid->rows * grid->columns);
}

#endif
