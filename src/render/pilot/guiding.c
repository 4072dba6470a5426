// Learning the path guide, in rounds of camera paths.
#include "render/pilot/stages.h"

enum {
    ROUND_COUNT = 4,
    FEWEST_VISITS = 32,
    MOST_CELLS = 16384,
};

// A key gets a cell if the probe came by often enough for the whole pilot to fill its bins.
static uint32_t number_cells(uint32_t *visits_to_cells) {
    uint32_t count = 0;
    for (uint32_t key = 0; key < GUIDE_KEY_COUNT; key++) {
        const bool is_busy = visits_to_cells[key] >= FEWEST_VISITS;
        visits_to_cells[key] = is_busy && count < MOST_CELLS ? count++ : GUIDE_NO_CELL;
    }
    return count;
}

static bool lay_out_cells(Pilot *pilot, uint32_t *cell_count, Error *error) {
    Device *device = pilot->device;
    const size_t size = GUIDE_KEY_COUNT * sizeof(uint32_t);
    uint32_t *keys = memory_allocate(size, 1, error);
    bool done = keys && device->functions->download(device, keys, pilot->step.visits, size, error);
    if (done) {
        *cell_count = number_cells(keys);
        done = table_create(device, &pilot->learnt->cell_of_key, keys, size, error) &&
               table_create(device, &pilot->learnt->steps, NULL,
                            (size_t)*cell_count * GUIDE_STEPS_PER_CELL * sizeof(float), error);
    }
    free(keys);
    return done;
}

static bool gather(Pilot *pilot, uint32_t first, uint32_t end, Error *error) {
    for (uint32_t next = first; next < end; next += pilot->pass_capacity) {
        const uint32_t count = film_at_most(end - next, pilot->pass_capacity);
        if (!pilot_trace(pilot, next, count, error) ||
            !pilot_run_guide_step(pilot, GUIDE_GATHER, count * PILOT_SAMPLES, error)) {
            return false;
        }
    }
    return true;
}

// Each round is guided by those before it, so its paths are less noisy and count for more.
bool pilot_learn_guide(Pilot *pilot, Error *error) {
    const uint32_t round_pixels = pilot->pixel_count / ROUND_COUNT;
    uint32_t cell_count = 0;
    LearntTable bins = {0};
    bool done =
        lay_out_cells(pilot, &cell_count, error) &&
        table_create(pilot->device, &bins, NULL, (size_t)cell_count * GUIDE_BINS * sizeof(uint64_t), error) &&
        pilot_reserve(pilot, round_pixels, error);
    pilot->pass.guide.cell_of_key = pilot->learnt->cell_of_key.memory;
    pilot->step.steps = pilot->learnt->steps.memory;
    pilot->step.bins = bins.memory;
    pilot->step.inverse_brightness = 1 / pilot->probe.brightness;
    for (int round = 0; done && round < ROUND_COUNT; round++) {
        const uint32_t first = pilot->probe.pixel_count + (uint32_t)round * round_pixels;
        pilot->step.weight = ldexpf(1, round + 1 - ROUND_COUNT);
        done = gather(pilot, first, first + round_pixels, error) &&
               pilot_run_guide_step(pilot, GUIDE_SHAPE_ROWS, cell_count * GUIDE_SIDE, error) &&
               pilot_run_guide_step(pilot, GUIDE_SHAPE_CELLS, cell_count, error);
        pilot->pass.guide.steps = pilot->step.steps;
    }
    table_release(pilot->device, &bins);
    return done;
}
