// Learning how many paths should go on from each cell: Rath et al. 2022, "EARS: Efficiency-Aware Russian
// Roulette and Splitting". That goes as the root of what follows there squared over its cost, beside the same
// for the frame.
#include "render/pilot/survey.h"
#include <stdio.h>

double knob(const char *name, double fallback) {
    const char *t = getenv(name);
    return t ? atof(t) : fallback;
}

static bool weigh_tiles(Pilot *pilot, const Brightness *brightness, Error *error) {
    const View *view = pilot->request->view;
    float weights[TILE_COUNT];
    for (int tile = 0; tile < TILE_COUNT; tile++) {
        weights[tile] = clamp(pilot->probe.brightness / brightness->levels[tile], 1e-3F, 1e3F);
    }
    if (!table_create(pilot->device, &pilot->learnt->tile_weights, weights, sizeof weights, error)) {
        return false;
    }
    pilot->pass.guide.tile_weights = pilot->learnt->tile_weights.memory;
    pilot->pass.guide.tiles_per_pixel =
        make_vec2(GUIDE_TILE_SIDE / (float)view->width, GUIDE_TILE_SIDE / (float)view->height);
    return true;
}

bool pilot_learn_roulette(Pilot *pilot, Error *error) {
    Device *device = pilot->device;
    const View *view = pilot->request->view;
    const Brightness brightness = survey_brightness(&pilot->probe, view);
    const size_t count = pilot->cell_count + 1;
    GuideMoments *moments = calloc(count, sizeof *moments);
    float *keenness = calloc(count, sizeof *keenness);
    SampleSlot *slots = calloc((size_t)pilot->probe.pixel_count * PILOT_SAMPLES, sizeof *slots);
    LearntTable table = {0};
    table_create(device, &table, NULL, count * sizeof *moments, error);
    pilot->step.moments = table.memory;
    pilot->step.most_light = knob("MOST", 256);
    for (int round = 0; round < knob("ROUNDS", 2); round++) {
        pilot->pass.guide.log = NULL;
        pilot_repeat_probe(pilot, slots, error);
        const Yield yield = survey_yield(&pilot->probe, view, &brightness, slots);
        const double factor = knob("K", 1) * sqrt((1 + yield.rays) / yield.variance);
        pilot_gather(pilot, pilot->pixel_count / knob("PART", 4), error);
        device->functions->download(device, moments, table.memory, table.size, error);
        for (size_t cell = 0; cell < count; cell++) {
            const GuideMoments *own = &moments[cell];
            keenness[cell] =
                own->count < 64
                    ? 0
                    : (float)(factor * sqrt((double)own->squares * GUIDE_SQUARE_UNIT / (double)own->rays) +
                              1e-10);
        }
        table_create(device, &pilot->learnt->keenness, keenness, count * sizeof *keenness, error);
        pilot->pass.guide.keenness = pilot->learnt->keenness.memory;
        weigh_tiles(pilot, &brightness, error);
        if (knob("V", 0))
            fprintf(stderr, "cells %zu variance %.3f rays %.2f\n", count, yield.variance, yield.rays);
    }
    pilot->pass.guide.demand_for_a_branch = knob("SPLIT", 0);
    table_release(device, &table);
    return true;
}
