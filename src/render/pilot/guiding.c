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

static bool lay_out_cells(Pilot *pilot, Error *error) {
    Device *device = pilot->device;
    const size_t size = GUIDE_KEY_COUNT * sizeof(uint32_t);
    uint32_t *keys = memory_allocate(size, 1, error);
    bool done = keys && device->functions->download(device, keys, pilot->step.visits, size, error);
    if (done) {
        pilot->cell_count = number_cells(keys);
        done = table_create(device, &pilot->learnt->cell_of_key, keys, size, error) &&
               pilot_reserve(pilot, pilot->pixel_count / ROUND_COUNT, error);
    }
    pilot->pass.guide.cell_of_key = pilot->learnt->cell_of_key.memory;
    pilot->step.inverse_brightness = 1 / pilot->probe.brightness;
    pilot->visited = pilot->probe.pixel_count;
    free(keys);
    return done;
}

bool pilot_gather(Pilot *pilot, uint32_t pixels, Error *error) {
    pilot->pass.guide.log = pilot->log;
    bool done = true;
    for (const uint32_t end = pilot->visited + pixels; done && pilot->visited < end;) {
        const uint32_t count = film_at_most(end - pilot->visited, pilot->pass_capacity);
        done = pilot_trace(pilot, pilot->visited, count, error) &&
               pilot_run_guide_step(pilot, GUIDE_GATHER, count * PILOT_SAMPLES, error);
        pilot->visited += count;
    }
    pilot->pass.guide.log = NULL;
    return done;
}

// Each round is guided by those before it, so its paths are less noisy and count for more.
bool pilot_learn_guide(Pilot *pilot, Error *error) {
    if (!lay_out_cells(pilot, error)) {
        return false;
    }
    const size_t cell_count = pilot->cell_count;
    LearntTable bins = {0};
    bool done = table_create(pilot->device, &pilot->learnt->steps, NULL,
                             cell_count * GUIDE_STEPS_PER_CELL * sizeof(float), error) &&
                table_create(pilot->device, &bins, NULL, cell_count * GUIDE_BINS * sizeof(uint64_t), error);
    pilot->step.steps = pilot->learnt->steps.memory;
    pilot->step.bins = bins.memory;
    for (int round = 0; done && round < ROUND_COUNT; round++) {
        pilot->step.weight = ldexpf(1, round + 1 - ROUND_COUNT);
        done = pilot_gather(pilot, pilot->pixel_count / ROUND_COUNT, error) &&
               pilot_run_guide_step(pilot, GUIDE_SHAPE_ROWS, pilot->cell_count * GUIDE_SIDE, error) &&
               pilot_run_guide_step(pilot, GUIDE_SHAPE_CELLS, pilot->cell_count, error);
        pilot->pass.guide.steps = pilot->step.steps;
    }
    pilot->step.bins = NULL;
    table_release(pilot->device, &bins);
    return done;
}
