// Learning the guide from a pilot's paths, on a device: one call for each index.
//
// A bin gathers the light that paths brought to their pixels through its directions, so it weighs the
// incoming light by the BSDF and by how much the camera sees of it. Bins are integers, so the order in which
// paths arrive changes no bit.
#ifndef KERNELS_GUIDE_STEP_H
#define KERNELS_GUIDE_STEP_H

#include "kernels/guide/guide.h"
#include "kernels/math/bits.h"
#include "kernels/pass.h"

// A bin's unit, and the most that one bounce adds. 2^28 such bounces fit in 64 bits.
#define GUIDE_BIN_UNIT 0x1p-20F
#define GUIDE_MOST_LIGHT 0x1p16F

// How much of its weight a bin lends to each one beside it.
#define GUIDE_BLUR 0.1F

KERNEL uint32_t guide_bin(Vec2 point) {
    return cell_at(point.y, GUIDE_SIDE) * GUIDE_SIDE + cell_at(point.x, GUIDE_SIDE);
}

KERNEL void guide_gather_bounce(const GuideStep *step, const GuideBounce *bounce, float light_found) {
    const Receiver receiver = {bounce->position, bounce->normal};
    const GuideBox box = guide_box(&step->guide, &receiver);
    const uint32_t bin = guide_bin(equal_area_to_square(bounce->direction));
    const float light = fabsf(light_found * step->inverse_brightness);
    const uint64_t units = (uint64_t)(clamp(light, 0, GUIDE_MOST_LIGHT) * step->weight / GUIDE_BIN_UNIT);
    for (uint32_t level = 0; level < GUIDE_LEVELS; level++) {
        const uint32_t key = guide_key(box, level);
        if (step->kind == GUIDE_COUNT_VISITS) {
            atomic_add(&step->visits[key], 1);
        } else if (units > 0 && step->guide.cell_of_key[key] != GUIDE_NO_CELL) {
            atomic_add_wide(&step->bins[(size_t)step->guide.cell_of_key[key] * GUIDE_BINS + bin], units);
        }
    }
}

// Leaves the log empty for the next pass.
KERNEL void guide_read_path(const GuideStep *step, uint32_t slot) {
    const float light = luminance(step->slots[slot].value);
    GuideBounce *bounces = step->guide.log + (size_t)slot * GUIDE_LOGGED_BOUNCES;
    for (int depth = 0; depth < GUIDE_LOGGED_BOUNCES; depth++) {
        const GuideBounce bounce = bounces[depth];
        if (bounce.is_written) {
            guide_gather_bounce(step, &bounce, light - bounce.light_before);
            bounces[depth].is_written = false;
        }
    }
}

// A pilot is short, so a bin also gets some of its neighbours' weight: light that was seen near it is likely
// in it.
KERNEL float guide_bin_weight(const uint64_t *bins, int column, int row) {
    float weight = 0;
    for (int down = -1; down <= 1; down++) {
        for (int across = -1; across <= 1; across++) {
            const Vec2 point =
                make_vec2((column + across + 0.5F) / GUIDE_SIDE, (row + down + 0.5F) / GUIDE_SIDE);
            const float nearness = (down == 0 ? 1 : GUIDE_BLUR) * (across == 0 ? 1 : GUIDE_BLUR);
            weight += nearness * (float)bins[guide_bin(octahedral_fold(point))];
        }
    }
    return weight;
}

KERNEL void guide_shape_row(const GuideStep *step, uint32_t cell, uint32_t row) {
    float *steps = step->steps + guide_row_start(cell, row);
    for (int column = 0; column < GUIDE_SIDE; column++) {
        steps[column] = guide_bin_weight(step->bins + (size_t)cell * GUIDE_BINS, column, (int)row);
    }
    step->steps[guide_rows_start(cell) + row] = guide_accumulate(steps);
}

KERNEL void guide_step_run(const GuideStep *step, uint32_t index) {
    if (step->kind == GUIDE_SHAPE_ROWS) {
        guide_shape_row(step, index / GUIDE_SIDE, index % GUIDE_SIDE);
    } else if (step->kind == GUIDE_SHAPE_CELLS) {
        guide_accumulate(step->steps + guide_rows_start(index));
    } else {
        guide_read_path(step, index);
    }
}

#endif
