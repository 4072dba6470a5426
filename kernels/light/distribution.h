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

// The cell of `count` that `*sample` falls in. The sample becomes its place within that cell.
KERNEL uint32_t distribution_invert(const DistributionStep *steps, uint32_t count, float *sample) {
    const uint32_t bucket = cell_at(*sample, count);
    uint32_t low = steps[bucket].guide;
    uint32_t high = steps[bucket + 1].guide;
    while (low < high) {
        const uint32_t middle = (low + high + 1) / 2;
        const bool is_reached = steps[middle].below <= *sample;
        low = is_reached ? middle : low;
        high = is_reached ? high : middle - 1;
    }
    *sample = place_in_cell(*sample, steps[low].below, steps[low + 1].below);
    return low;
}

KERNEL uint32_t grid_row_start(const GridDistribution *grid, uint32_t row) {
    return grid->first_step + grid->rows + 1 + row * (grid->columns + 1);
}

// The second half of grid_sample(), for a sample whose y has become its place within this row.
KERNEL Vec2 grid_sample_in_row(const DistributionStep *steps, const GridDistribution *grid, uint32_t row,
                               Vec2 sample) {
    const uint32_t column = distribution_invert(steps + grid_row_start(grid, row), grid->columns, &sample.x);
    return make_vec2(((float)column + sample.x) / (float)grid->columns,
                     ((float)row + sample.y) / (float)grid->rows);
}

KERNEL Vec2 grid_sample(const DistributionStep *steps, const GridDistribution *grid, Vec2 sample) {
    const uint32_t row = distribution_invert(steps + grid->first_step, grid->rows, &sample.y);
    return grid_sample_in_row(steps, grid, row, sample);
}

// The index is signed, which is what a CPU's vectors gather by.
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
