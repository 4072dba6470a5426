// The order of the pilot's work, and which of it a render gets.
#include "render/pilot/stages.h"

#include "kernels/material/finish.h"
#include "render/pilot/sources.h"

enum {
    FRAME_PIXELS_PER_PILOT_PIXEL = 8,
    FEWEST_PILOT_PIXELS = 1 << 15,
    MOST_PILOT_PIXELS = 1 << 18,
    PILOT_PIXELS_PER_PROBE_PIXEL = 64,

    // For light tracing that nobody asked for. Beyond these, its sums or its map would be a burden.
    FEWEST_LIT_PIXELS = 1 << 15,
    MOST_LIT_PIXELS = 1 << 24,
    MOST_LIGHTS = 1 << 16,
};

// A sample's variance over its pixel's squared mean, above which guiding gains more than it costs.
static const double NOISE_WORTH_GUIDING = 2;

// In pixels. A narrower filter is a point, which no light path can hit.
static const float LEAST_FILTER_RADIUS = 0.01F;

bool table_create(Device *device, LearntTable *table, const void *data, size_t size, Error *error) {
    table_release(device, table);
    *table = (LearntTable){device->functions->allocate(device, size, error), size};
    return table->memory && (!data || device->functions->upload(device, table->memory, data, size, error));
}

void table_release(Device *device, LearntTable *table) {
    device->functions->release(device, table->memory, table->size);
    *table = (LearntTable){0};
}

void learnt_release(Device *device, Learnt *learnt) {
    LearntTable *const tables[] = {&learnt->cell_of_key, &learnt->steps, &learnt->sources,
                                   &learnt->tickets_before, &learnt->source_of_bin};
    for (size_t index = 0; index < COUNT_OF(tables); index++) {
        table_release(device, tables[index]);
    }
    *learnt = (Learnt){0};
}

bool pilot_goes_on(Pilot *pilot) {
    const PilotRequest *request = pilot->request;
    pilot->was_stopped = pilot->was_stopped || (request->goes_on && !request->goes_on(request->context));
    return !pilot->was_stopped;
}

// Regularising roughens a surface by what a path met before it, counted from the camera.
bool view_takes_light_paths(const View *view) {
    return view->kind == CAMERA_PERSPECTIVE && !view->lens && !view->is_moving && !view->regularize &&
           view->max_depth >= 2 &&
           minimum(view->filter.radius.x, view->filter.radius.y) >= LEAST_FILTER_RADIUS && view->exposure > 0;
}

static bool may_be_a_mirror(const MaterialRecord *record) {
    const bool has_boundary = record->kind != MATERIAL_DIFFUSE && record->kind != MATERIAL_INTERFACE &&
                              record->kind != MATERIAL_MIX && record->kind != MATERIAL_DIFFUSE_TRANSMISSION;
    return has_boundary && (is_smooth(record->alpha) || (record->flags & (RECORD_IS_RARE | RECORD_VARIES)));
}

bool scene_may_have_mirrors(const CompiledScene *scene) {
    for (size_t index = 0; index < scene->scene->materials.count; index++) {
        if (may_be_a_mirror(&scene->tables.materials.records[index])) {
            return true;
        }
    }
    return false;
}

bool view_has_hidden_caustics(const View *view, const CompiledScene *scene) {
    return !view->ignores_hidden_caustics && sources_include_delta(&scene->tables.lights) &&
           scene_may_have_mirrors(scene);
}

// A clamp acts on a camera's samples, so the picture would depend on how much light is left to them.
static bool may_trace_light(const PilotRequest *request) {
    const View *view = request->view;
    if (request->plan) {
        return request->plan->paths_per_item > 0;
    }
    if (request->light_tracing == USE_OFF || !view_takes_light_paths(view) ||
        !sources_exist(&request->scene->tables.lights)) {
        return false;
    }
    const uint32_t pixels = view->width * view->height;
    const bool may_pay = pixels >= FEWEST_LIT_PIXELS && pixels <= MOST_LIT_PIXELS &&
                         request->scene->tables.lights.local_count <= MOST_LIGHTS;
    return view_has_hidden_caustics(view, request->scene) ||
           (view->sample_ceiling == 0 && (may_pay || request->light_tracing == USE_ON));
}

static Pass pilot_pass(const Pass *render) {
    Pass pass = *render;
    // No render uses this frame of the default sampler.
    pass.sampler = (SamplerSetup){.frame = UINT32_MAX};
    pass.first_sample = 0;
    pass.samples_per_item = PILOT_SAMPLES;
    pass.guide = (Guide){.viewpoint = render->camera.to_world.origin};
    pass.rivalry = (Rivalry){0};
    return pass;
}

bool pilot_learn(const PilotRequest *request, Pass *pass, Learnt *learnt, Error *error) {
    const uint32_t earned_pixels =
        request->view->width * request->view->height / FRAME_PIXELS_PER_PILOT_PIXEL;
    const bool is_small = earned_pixels < FEWEST_PILOT_PIXELS;
    const bool may_guide = request->guiding == USE_ON || (request->guiding == USE_AUTO && !is_small);
    const bool may_light = may_trace_light(request);
    Pilot pilot = {.request = request, .device = request->device, .learnt = learnt, .pass = pilot_pass(pass)};
    pilot.pixel_count = is_small ? FEWEST_PILOT_PIXELS : film_at_most(earned_pixels, MOST_PILOT_PIXELS);
    pilot.probe.pixel_count = pilot.pixel_count / PILOT_PIXELS_PER_PROBE_PIXEL;
    LearntTable visits = {0};
    bool done = true;
    if ((may_guide || may_light) && pass->max_depth > 0) {
        done = !may_guide ||
               table_create(pilot.device, &visits, NULL, GUIDE_KEY_COUNT * sizeof(uint32_t), error);
        pilot.step.visits = visits.memory;
        done = done && pilot_probe(&pilot, error);
        const bool guides =
            may_guide && (request->guiding == USE_ON || pilot.probe.noise > NOISE_WORTH_GUIDING);
        done = done && (!guides || pilot_learn_guide(&pilot, error)) &&
               (!may_light || pilot_learn_light_paths(&pilot, error));
    }
    if (pilot.was_stopped) {
        learnt_release(pilot.device, learnt);
        learnt->was_discarded = true;
        pilot.pass = pilot_pass(pass);
    }
    pass->guide = pilot.pass.guide;
    pass->guide.log = NULL;
    pass->rivalry = pilot.pass.rivalry;
    table_release(pilot.device, &visits);
    table_release(pilot.device, &pilot.buffers);
    free(pilot.host_items);
    free(pilot.probe.slots);
    return done || pilot.was_stopped;
}
