// Learning where light paths should start, and choosing how many a render gets.
#include "render/pilot/sources.h"
#include "render/pilot/survey.h"
#include "render/splats.h"
#include "scene/matrix.h"

enum {
    FRAME_PIXELS_PER_PATH = 8, // in each round
    FEWEST_PATHS = 1 << 12,
    MOST_PATHS = 1 << 18,
    PATHS_PER_BIN = 8,
    UNIT_BITS = 26, // of a splat's sum, below a typical pixel
};

// A rate is the light paths for each camera path. These are the ones that the rounds weigh their paths for.
// Before anything is learnt the good bins are rare, and would be left to the camera.
static const double ROUND_RATES[] = {8, 1, 0.5};
static const double LEAST_RATE = 1.0 / 32;
static const double HIGHEST_RATE = 2;

// Work, in camera rays: of starting any path, of a light path's ray, and of a camera ray that has rivals.
static const double START_COST = 1;
static const double LIGHT_RAY_COST = 1.5;
static const double RIVALLED_RAY_COST = 1.08;

// What is left of a splat's variance once the filter has spread it, between that in a pixel and in a block.
static const double FILTERED_SHARE = 0.7;

// Light tracing must promise at most this share of the time. It does better than it promises: the probe caps
// the fireflies that it removes, and has too few samples to show how well the rest is stratified.
static const double WORTHWHILE_SHARE = 1.05;

typedef struct {
    Pilot *pilot;
    SourceMap map;
    Brightness brightness;
    LightPassMemory passes;
    LearntTable tile_weights, lessons;
    uint64_t *squares;       // the lessons, on the host
    uint32_t paths_per_item; // in a round
    Yield yield;             // of the last
} LightPilot;

static double frame_pixels(const View *view) {
    return (double)view->width * view->height;
}

// With a clamp, light paths bring only what camera paths cannot find.
static void set_rate(Pilot *pilot, double rate) {
    const View *view = pilot->request->view;
    pilot->pass.rivalry.paths = view->sample_ceiling > 0 ? 0 : (float)(rate * frame_pixels(view));
}

static bool begin_rivalry(LightPilot *light, Error *error) {
    Pilot *pilot = light->pilot;
    Learnt *learnt = pilot->learnt;
    const SourceMap *map = &light->map;
    const Camera *camera = &pilot->pass.camera;
    Rivalry *rivalry = &pilot->pass.rivalry;
    if (!table_create(pilot->device, &learnt->sources, map->sources, map->source_count * sizeof *map->sources,
                      error) ||
        !table_create(pilot->device, &learnt->source_of_bin, map->source_of_bin,
                      map->bin_count * sizeof(uint32_t), error) ||
        !table_create(pilot->device, &learnt->tickets_before, map->tickets_before,
                      (map->bin_count + 1) * sizeof(uint32_t), error)) {
        return false;
    }
    rivalry->map = (EmissionMap){learnt->sources.memory,
                                 learnt->tickets_before.memory,
                                 learnt->source_of_bin.memory,
                                 map->bin_count,
                                 map->sky,
                                 pilot->probe.beam};
    rivalry->shows_hidden_caustics = view_has_hidden_caustics(pilot->request->view, pilot->request->scene);
    if (!transform_invert(&camera->to_world, &rivalry->to_camera)) {
        return FAIL_INPUT(error, "the camera's transform is singular; give it a size along each axis");
    }
    const Transform *axes = &rivalry->to_camera;
    rivalry->raster_scale =
        fabsf(dot(cross(axes->x, axes->y), axes->z) / (camera->pixel_size.x * camera->pixel_size.y));
    return true;
}

static bool prepare(LightPilot *light, Error *error) {
    Pilot *pilot = light->pilot;
    const View *view = pilot->request->view;
    const double paths = fmin(fmax(frame_pixels(view) / FRAME_PIXELS_PER_PATH, FEWEST_PATHS), MOST_PATHS);
    light->paths_per_item = (uint32_t)(paths / EMISSION_ITEMS);
    light->brightness = survey_brightness(&pilot->probe, view);
    float weights[TILE_COUNT];
    for (int tile = 0; tile < TILE_COUNT; tile++) {
        weights[tile] = (float)(1 / (light->brightness.levels[tile] * frame_pixels(view)));
    }
    if (!source_map_create(&light->map, &pilot->request->scene->tables.lights,
                           (uint32_t)(paths / PATHS_PER_BIN), error)) {
        return false;
    }
    light->squares = memory_allocate(light->map.bin_count, sizeof *light->squares, error);
    return light->squares && light_pass_memory_create(pilot->device, &light->passes, error) &&
           table_create(pilot->device, &light->tile_weights, weights, sizeof weights, error) &&
           table_create(pilot->device, &light->lessons, NULL, light->map.bin_count * sizeof *light->squares,
                        error) &&
           begin_rivalry(light, error);
}

static bool trace_round(LightPilot *light, uint32_t round, uint64_t *rays, Error *error) {
    Pilot *pilot = light->pilot;
    Device *device = pilot->device;
    const View *view = pilot->request->view;
    set_rate(pilot, ROUND_RATES[round]);
    Pass pass = light_pass_for(&pilot->pass, &light->passes, (ImageRegion){0, 0, view->width, view->height});
    pass.splats.tile_weights = light->tile_weights.memory;
    pass.splats.lessons = light->lessons.memory;
    pass.splats.largest_size = (float)(LARGEST_SURVEYED_SIZE * ROUND_RATES[round]);
    const uint64_t first = (uint64_t)round * light->paths_per_item;
    return pilot_goes_on(pilot) &&
           light_paths_trace(device, &pass, first, first + light->paths_per_item, rays, error) &&
           device->functions->download(device, light->squares, pass.splats.lessons, light->lessons.size,
                                       error);
}

static bool run_round(LightPilot *light, uint32_t round, Error *error) {
    Device *device = light->pilot->device;
    const LearntTable *tickets = &light->pilot->learnt->tickets_before;
    const double paths = (double)light->paths_per_item * EMISSION_ITEMS;
    uint64_t rays = 0;
    if (!trace_round(light, round, &rays, error)) {
        return false;
    }
    source_map_learn(&light->map, light->squares, paths);
    double squares = 0;
    for (uint32_t bin = 0; bin < light->map.bin_count; bin++) {
        squares += (double)light->squares[bin] * SPLAT_LESSON_UNIT;
        light->squares[bin] = 0;
    }
    light->yield = (Yield){FILTERED_SHARE * squares / paths, (double)rays / paths};
    return device->functions->upload(device, light->lessons.memory, light->squares, light->lessons.size,
                                     error) &&
           device->functions->upload(device, tickets->memory, light->map.tickets_before, tickets->size,
                                     error);
}

// Of the probe's pixels under the guide, with their rivals or without.
static bool measure_camera(LightPilot *light, bool has_rivals, Yield *yield, Error *error) {
    Pilot *pilot = light->pilot;
    const Probe *probe = &pilot->probe;
    const View *view = pilot->request->view;
    if (!has_rivals && !pilot->pass.guide.steps) {
        *yield = survey_yield(probe, view, &light->brightness, probe->slots);
        return true;
    }
    const Rivalry rivalry = pilot->pass.rivalry;
    pilot->pass.rivalry = has_rivals ? rivalry : (Rivalry){0};
    SampleSlot *slots = memory_allocate((size_t)probe->pixel_count * PILOT_SAMPLES, sizeof *slots, error);
    const bool done = slots && pilot_repeat_probe(pilot, slots, error);
    if (done) {
        *yield = survey_yield(probe, view, &light->brightness, slots);
    }
    pilot->pass.rivalry = rivalry;
    free(slots);
    return done;
}

// Time to a given error goes as variance times work. The rate that makes it least has each kind's count in
// proportion to the root of its variance over its work.
static LightPlan choose_plan(const LightPilot *light, Yield alone, Yield rivalled) {
    const Pilot *pilot = light->pilot;
    const View *view = pilot->request->view;
    const double camera_work = START_COST + RIVALLED_RAY_COST * rivalled.rays;
    const double light_work = START_COST + LIGHT_RAY_COST * light->yield.rays;
    const double best = sqrt(light->yield.variance * camera_work / (rivalled.variance * light_work));
    const double rate = fmin(fmax(best, LEAST_RATE), HIGHEST_RATE);
    const double time =
        (rivalled.variance + light->yield.variance / rate) * (camera_work + rate * light_work);
    const bool pays = time < WORTHWHILE_SHARE * alone.variance * (START_COST + alone.rays);
    if (!pays && pilot->request->light_tracing != USE_ON && !pilot->pass.rivalry.shows_hidden_caustics) {
        return (LightPlan){0};
    }
    const double typical = fmin((double)pilot->probe.brightness * view->exposure, 1e30);
    return (LightPlan){.paths_per_item = (uint32_t)ceil(rate * frame_pixels(view) / EMISSION_ITEMS),
                       .unit_exponent = (int32_t)fmax(logb(typical), -100) - UNIT_BITS};
}

static bool settle_plan(LightPilot *light, Error *error) {
    Pilot *pilot = light->pilot;
    Yield alone;
    Yield rivalled;
    if (pilot->request->plan) {
        pilot->learnt->plan = *pilot->request->plan;
    } else if (measure_camera(light, false, &alone, error) && measure_camera(light, true, &rivalled, error)) {
        pilot->learnt->plan = choose_plan(light, alone, rivalled);
    } else {
        return false;
    }
    set_rate(pilot, light_plan_paths(pilot->learnt->plan) / frame_pixels(pilot->request->view));
    if (pilot->learnt->plan.paths_per_item == 0) {
        pilot->pass.rivalry = (Rivalry){0};
    }
    return true;
}

bool pilot_learn_light_paths(Pilot *pilot, Error *error) {
    LightPilot light = {.pilot = pilot};
    pilot->pass.guide.log = NULL;
    bool done = prepare(&light, error);
    for (uint32_t round = 0; done && round < COUNT_OF(ROUND_RATES); round++) {
        done = run_round(&light, round, error);
    }
    done = done && settle_plan(&light, error);
    source_map_free(&light.map);
    light_pass_memory_release(pilot->device, &light.passes);
    table_release(pilot->device, &light.tile_weights);
    table_release(pilot->device, &light.lessons);
    free(light.squares);
    return done;
}
