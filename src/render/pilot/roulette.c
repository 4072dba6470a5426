// Learning which paths are worth going on from each cell: Rath et al. 2022, "EARS: Efficiency-Aware Russian
// Roulette and Splitting". A path's chance goes as the root of what follows there squared over its cost,
// beside the same for the frame.
#include "render/pilot/survey.h"

enum {
    PILOT_PIXELS_PER_GATHERED_PIXEL = 4,
    FEWEST_BOUNCES = 64, // a cell with fewer keeps the usual roulette
};

// Of the probe's variance, what stratification leaves at a render's count of samples.
static const double LASTING_SHARE = 0.5;

static const float WIDEST_WEIGHT = 1e3F;

// The error is relative, so a path matters more where the frame is dark.
static bool weigh_tiles(Pilot *pilot, const Brightness *brightness, Error *error) {
    const View *view = pilot->request->view;
    float weights[TILE_COUNT];
    for (int tile = 0; tile < TILE_COUNT; tile++) {
        weights[tile] =
            clamp(pilot->probe.brightness / brightness->levels[tile], 1 / WIDEST_WEIGHT, WIDEST_WEIGHT);
    }
    if (!table_create(pilot->device, &pilot->learnt->tile_weights, weights, sizeof weights, error)) {
        return false;
    }
    pilot->pass.guide.tile_weights = pilot->learnt->tile_weights.memory;
    pilot->pass.guide.tiles_per_pixel =
        make_vec2(GUIDE_TILE_SIDE / (float)view->width, GUIDE_TILE_SIDE / (float)view->height);
    return true;
}

static bool gather_moments(Pilot *pilot, GuideMoments *moments, Error *error) {
    Device *device = pilot->device;
    LearntTable sums = {0};
    bool done = table_create(device, &sums, NULL, pilot->cell_count * sizeof *moments, error);
    pilot->step.moments = sums.memory;
    done = done && pilot_gather(pilot, pilot->pixel_count / PILOT_PIXELS_PER_GATHERED_PIXEL, error) &&
           device->functions->download(device, moments, sums.memory, sums.size, error);
    pilot->step.moments = NULL;
    table_release(device, &sums);
    return done;
}

// 0 means that nothing is known, so a cell where no light was seen gets the least that is more.
static float keenness_of(const GuideMoments *cell, Yield frame) {
    if (cell->count < FEWEST_BOUNCES) {
        return 0;
    }
    const double squares_per_ray = (double)cell->squares * GUIDE_SQUARE_UNIT / (double)cell->rays;
    const double variance_per_ray = LASTING_SHARE * frame.variance / (PATH_START_COST + frame.rays);
    return (float)fmin(fmax(sqrt(squares_per_ray / variance_per_ray), 1e-10), 1e10);
}

static bool learn_keenness(Pilot *pilot, Yield frame, Error *error) {
    GuideMoments *moments = memory_allocate(pilot->cell_count, sizeof *moments, error);
    float *keenness = moments ? memory_allocate(pilot->cell_count, sizeof *keenness, error) : NULL;
    bool done = keenness && gather_moments(pilot, moments, error);
    for (uint32_t cell = 0; done && cell < pilot->cell_count; cell++) {
        keenness[cell] = keenness_of(&moments[cell], frame);
    }
    done = done && table_create(pilot->device, &pilot->learnt->keenness, keenness,
                                pilot->cell_count * sizeof *keenness, error);
    pilot->pass.guide.keenness = pilot->learnt->keenness.memory;
    free(keenness);
    free(moments);
    return done;
}

// Roulette makes its survivors brighter, and so decides how much of them a clamp takes away.
bool pilot_learn_roulette(Pilot *pilot, Error *error) {
    const View *view = pilot->request->view;
    if (pilot->cell_count == 0 || view->sample_ceiling > 0) {
        return true;
    }
    const Brightness brightness = survey_brightness(&pilot->probe, view);
    Yield frame;
    return survey_again(pilot, &brightness, &frame, error) &&
           (frame.variance == 0 ||
            (learn_keenness(pilot, frame, error) && weigh_tiles(pilot, &brightness, error)));
}
