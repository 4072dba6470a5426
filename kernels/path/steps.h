// The order of a bounce. Each step does one thing to a Bounce and names the step that comes next. Devices
// only schedule them: a card runs a path's steps in one kernel, and the CPU runs each step for a batch of
// paths.
//
// Tracing is the one step that a device fills itself. It turns path_ray() into a Hit, and asks
// step_after_trace(); and the same for a shadow ray, whose steps are in shadows.h.
#ifndef KERNELS_PATH_STEPS_H
#define KERNELS_PATH_STEPS_H

#include "kernels/dimensions.h"
#include "kernels/path/backdrop.h"
#include "kernels/path/shadows.h"
#include "kernels/path/walks.h"

// A row has a step's name, its function, and the parts of a Bounce that it may change: the CPU keeps no
// change to another. A step names only later ones. Paths begin with step_first().
#define PATH_STEPS(STEP)                                                                                \
    STEP(EMIT, step_emit, PART(path))                                                                   \
    STEP(AIM, step_aim, PART(draws) | PART(path))                                                       \
    STEP(TIME, step_time, PART(path))                                                                   \
    STEP(CAMERA, step_camera, PART(path))                                                               \
    STEP(OPEN, step_open, PART(path))                                                                   \
    STEP(LOG, step_log, PART(path))                                                                     \
    STEP(TRAVEL, step_travel, PART(path) | PART(hit))                                                   \
    STEP(WALK, step_walk, PART(path))                                                                   \
    STEP(SKY, step_sky, PART(found))                                                                    \
    STEP(CLEAR, step_clear, 0)                                                                          \
    STEP(SURFACE, step_surface, PART(route) | PART(surface))                                            \
    STEP(CROSS, step_cross, PART(path))                                                                 \
    STEP(SPOT, step_spot, 0)                                                                            \
    STEP(FLOOR, step_floor, PART(path) | PART(shadow))                                                  \
    STEP(GLOW, step_glow, PART(found))                                                                  \
    STEP(COLLECT, step_collect, 0)                                                                      \
    STEP(PASS, step_pass, PART(path))                                                                   \
    STEP(VET, step_vet, PART(path))                                                                     \
    STEP(HAZE, step_haze, PART(path) | PART(receiver))                                                  \
    STEP(FINISH, step_finish, PART(finish) | PART(receiver))                                            \
    STEP(PART, step_part, PART(path) | PART(finish) | PART(receiver))                                   \
    STEP(NEST, step_nest, PART(finish) | PART(receiver))                                                \
    STEP(BEND, step_bend, PART(surface) | PART(finish) | PART(receiver))                                \
    STEP(LOOK, step_look, PART(path))                                                                   \
    STEP(GUIDE, step_guide, PART(receiver))                                                             \
    STEP(EMERGE, step_emerge, PART(path) | PART(surface) | PART(finish) | PART(receiver) | PART(draws)) \
    STEP(DRAW, step_draw, PART(draws) | PART(light))                                                    \
    STEP(LIGHT, step_light, PART(light))                                                                \
    STEP(SOURCE, step_source, PART(path) | PART(found) | PART(light))                                   \
    STEP(FACE, step_face, PART(light))                                                                  \
    STEP(LENS_ECHO, step_lens_echo, PART(echo))                                                         \
    STEP(CONNECT, step_connect, PART(path) | PART(shadow))                                              \
    STEP(PHASE, step_phase, PART(path) | PART(shadow))                                                  \
    STEP(SCATTER, step_scatter, PART(path) | PART(arrival) | PART(shadow))                              \
    STEP(DIVE, step_dive, PART(path) | PART(shadow))                                                    \
    STEP(RIVAL, step_rival, PART(path) | PART(shadow))                                                  \
    STEP(ONWARD_ECHO, step_onward_echo, PART(echo))                                                     \
    STEP(RELAY, step_relay, PART(path))                                                                 \
    STEP(LIFT, step_lift, PART(path) | PART(shadow))                                                    \
    STEP(CHANGE_MEDIUM, step_change_medium, PART(path) | PART(shadow))                                  \
    STEP(TALLY, step_tally, PART(path))                                                                 \
    STEP(END, step_end, 0)

typedef enum {
#define STEP_NAME(NAME, function, parts) STEP_##NAME,
    PATH_STEPS(STEP_NAME)
#undef STEP_NAME
    STEP_TRACE,
    STEP_DONE,
} Step;

STATIC_CHECK(STEP_DONE < 64, "a set of steps has a bit for each");
STATIC_CHECK((PART(receiver) >> offsetof(Bounce, guide_cell) / sizeof(Quad) & 1) != 0,
             "the guide's cell counts as part of the receiver");

// Of boundaries between media, for one ray of a path.
#define PATH_CROSSING_LIMIT 0xffffU

// ---- From the camera, or from a light

KERNEL Step step_first(const Pass *pass) {
    return pass_spreads_light(pass) ? STEP_EMIT : STEP_AIM;
}

KERNEL float sample_time(const Pass *pass, const Bounce *bounce) {
    const float share = path_draws(&pass->sampler, bounce->sample, bounce->path.slot, DIMENSION_TIME).first.x;
    return blend(pass->camera.shutter_open, pass->camera.shutter_close, share);
}

KERNEL Step step_emit(const SceneTables *scene, const Pass *pass, Bounce *bounce) {
    Emission emission = emission_sample(scene, pass, bounce->sample);
    emission.power =
        source_spectrum(scene, emission.source, emission.power, sample_band(scene, pass, bounce->sample));
    const float time = scene->features & FEATURE_MOTION ? sample_time(pass, bounce) : 0;
    bounce->path = path_from_light(pass, bounce->path.slot, time, &emission);
    return !is_zero(emission.power) && is_finite(add(emission.origin, emission.power)) ? STEP_TRACE
                                                                                       : STEP_DONE;
}

KERNEL Step step_aim(const SceneTables *scene, const Pass *pass, Bounce *bounce) {
    bounce->draws = path_draws(&pass->sampler, bounce->sample, bounce->path.slot, DIMENSION_PIXEL);
    bounce->path.time = 0;
    return scene->features & FEATURE_MOTION ? STEP_TIME : STEP_CAMERA;
}

KERNEL Step step_time(const SceneTables *scene, const Pass *pass, Bounce *bounce) {
    (void)scene;
    bounce->path.time = sample_time(pass, bounce);
    return STEP_CAMERA;
}

KERNEL Flag pass_only_looks(const Pass *pass) {
    return HAS(FEATURE_LAYERS) && (pass->purpose == PASS_LOOKS || pass->purpose == PASS_LOOKS_AGAIN);
}

KERNEL Step step_camera(const SceneTables *scene, const Pass *pass, Bounce *bounce) {
    const Camera *camera = &pass->camera;
    const SampleAddress sample = bounce->sample;
    const Draws draws = bounce->draws;
    const bool has_lens_file = HAS(FEATURE_RARE_CAMERAS) && camera_has_lens_file(camera);
    const CameraRay view =
        has_lens_file ? lens_camera_ray(&scene->lens, camera, sample, draws.first, draws.second,
                                        bounce->path.time, pass_only_looks(pass))
                      : camera_ray(camera, sample.x, sample.y, draws.first, draws.second, bounce->path.time);
    Path *path = &bounce->path;
    *path = path_from_camera(pass, path->slot, view);
    if (has_lens_file) { // how dim the lens is says nothing of how much the path matters
        path_set_roulette_scale(path,
                                minimum(path_roulette_scale(path) / fabsf(view.weight), ALWAYS_MATTERS));
    }
    return STEP_OPEN;
}

// For a path whose light has decided its way, or is not what a layer wants. One that only looks will take its
// place.
KERNEL void lose_sight(const Pass *pass, Path *path) {
    pass->sights[path->slot].weight = NAN;
    path->history &= ~(uint32_t)PATH_IS_LOOKING;
}

// Empties what the path will fill.
KERNEL Step step_open(const SceneTables *scene, const Pass *pass, Bounce *bounce) {
    const uint32_t slot = bounce->path.slot;
    if (pass->purpose == PASS_GATHERS_LIGHT) {
        const SampleSlot empty = {{0, 0, 0}, 0};
        pass->slots[slot] = empty;
    }
    if (pass->sights) {
        const Sight nothing = {{0, 0, 0}, bounce->path.throughput.x, {0, 0, 0}, 0};
        pass->sights[slot] = nothing;
    }
    if (pass->backdrops) {
        const Backdrop covered = {0, 0};
        pass->backdrops[slot] = covered;
    }
    if (pass->spots) {
        const Spot nowhere = {{0, 0, 0}, NONE, NONE};
        pass->spots[slot] = nowhere;
    }
    if (pass->sights && !pass_only_looks(pass) &&
        (pass_is_spectral(scene, pass) || camera_has_lens_file(&pass->camera))) {
        lose_sight(pass, &bounce->path);
    }
    return camera_has_lens_file(&pass->camera) && is_zero(bounce->path.throughput) ? STEP_DONE : STEP_TRACE;
}

// ---- Along a ray

KERNEL Flag pass_gathers_light(const Pass *pass) {
    return !pass_only_looks(pass) && !pass_spreads_light(pass);
}

KERNEL Flag path_is_looking(const Path *path) {
    return HAS(FEATURE_LAYERS) && path_has(path, PATH_IS_LOOKING);
}

KERNEL Flag path_may_bounce(const Pass *pass, const Path *path) {
    return path_depth(path) < pass->max_depth;
}

KERNEL uint32_t bounce_hash(const Pass *pass, const Bounce *bounce) {
    return path_hash(pass, &bounce->path, bounce->sample);
}

KERNEL Flag path_must_travel(const Pass *pass, const Path *path) {
    return path_medium(path) != NONE && !path_has(path, PATH_HAS_TRAVELLED | PATH_IS_WALKING) &&
           !pass_only_looks(pass);
}

// It needs only the path and its hit, so a device may stop before any step that this names, and ask again.
KERNEL Step step_after_trace(const Pass *pass, const Path *path, uint32_t primitive) {
    const Flag is_logged = HAS(FEATURE_GUIDING) && pass->guide.log != NULL &&
                           path_has(path, PATH_IS_GUIDABLE) && path_depth(path) <= GUIDE_LOGGED_BOUNCES;
    const Step sky = HAS(FEATURE_LAYERS) && pass->hides_sky && path_depth(path) == 0 ? STEP_CLEAR : STEP_SKY;
    Step next = primitive == NONE ? (pass_gathers_light(pass) ? sky : STEP_END) : STEP_SURFACE;
    next = HAS(FEATURE_MEDIA) && primitive == HIT_IN_MEDIUM ? STEP_HAZE : next;
    next = HAS(FEATURE_LONG_PATHS) && path_has(path, PATH_HAS_ENDED) ? STEP_END : next;
    next = path_is_walking(path) ? STEP_WALK : next;
    next = path_must_travel(pass, path) ? STEP_TRAVEL : next;
    return is_logged ? STEP_LOG : next;
}

// For a path that has a new ray, unless it has ended.
KERNEL Step step_onward(const Path *path) {
    const Step unless_ended = path_has(path, PATH_MANY_RAYS) ? STEP_TALLY : STEP_TRACE;
    return path_has(path, PATH_HAS_ENDED) ? STEP_END : unless_ended;
}

// Tells a pilot of the bounce that the ray comes from, and of the light gathered without it.
KERNEL Step step_log(const SceneTables *scene, const Pass *pass, Bounce *bounce) {
    Path *path = &bounce->path;
    const Vec3 light = spectrum_color(&scene->spectra, pass->slots[path->slot].value,
                                      sample_band(scene, pass, bounce->sample));
    const GuideBounce entry = {path->origin, true, path->normal, luminance(light), path->direction};
    pass->guide.log[(size_t)path->slot * GUIDE_LOGGED_BOUNCES + path_depth(path) - 1] = entry;
    path->history &= ~(uint32_t)PATH_IS_GUIDABLE;
    return step_after_trace(pass, path, bounce->hit.primitive);
}

// Through the medium that the ray is in, as far as its hit or until it scatters.
KERNEL Step step_travel(const SceneTables *scene, const Pass *pass, Bounce *bounce) {
    Path *path = &bounce->path;
    RandomStream stream = {hash_for(bounce_hash(pass, bounce), HASH_FOR_MEDIUM)};
    const Ray ray = make_ray(path->origin, path->direction, bounce->hit.distance);
    const uint32_t medium = nest_innermost(scene->media.nesting_bits, path->medium);
    const MediumEvent event = medium_travel(scene, medium, &ray, path->throughput, &stream,
                                            sample_band(scene, pass, bounce->sample));
    if (pass_gathers_light(pass) && path_may_bounce(pass, path) && !is_zero(event.emitted)) {
        slot_add(pass->slots, path->slot, multiply(path->throughput, event.emitted));
    }
    path->throughput = multiply(path->throughput, event.weight);
    const bool may_scatter = pass_gathers_light(pass) && path_may_bounce(pass, path);
    const bool ends = is_zero(path->throughput) || (event.scattered && !may_scatter);
    path->history |= PATH_HAS_TRAVELLED | (ends ? PATH_HAS_ENDED : 0);
    if (event.scattered) {
        const Hit in_medium = {event.distance, {event.distance, 0}, HIT_IN_MEDIUM, NONE};
        bounce->hit = in_medium;
    }
    if (path_is_looking(path) && (event.scattered || ends)) {
        lose_sight(pass, path);
    }
    return step_after_trace(pass, path, bounce->hit.primitive);
}

// Through a solid's inside, as far as its hit or until it scatters.
KERNEL Step step_walk(const SceneTables *scene, const Pass *pass, Bounce *bounce) {
    if (!HAS(FEATURE_SUBSURFACE)) {
        return STEP_END;
    }
    Path *path = &bounce->path;
    const Walk walk = pass->walks[bounce->place];
    RandomStream stream = {hash_for(bounce_hash(pass, bounce), HASH_FOR_SUBSURFACE)};
    const MediumEvent event = walk_travel(walk, path->crossings, bounce->hit.distance, path->throughput,
                                          path_roulette_scale(path), random_branch(&stream).state);
    path->throughput = multiply(path->throughput, event.weight);
    if (is_zero(path->throughput) || !event.scattered) {
        return is_zero(path->throughput) || bounce->hit.primitive == NONE ? STEP_END : STEP_SURFACE;
    }
    const float asymmetry = scene->materials.materials[walk.part].subsurface.asymmetry;
    walk_on(path, add_scaled(path->origin, path->direction, event.distance),
            normalize(phase_sample(asymmetry, negated(path->direction), random_next_pair(&stream))));
    return step_onward(path);
}

// ---- At its end

KERNEL Step take_sky(Bounce *bounce, LightValue sky) {
    bounce->found = sky;
    return is_zero(sky.radiance) ? STEP_END : STEP_COLLECT;
}

KERNEL Step step_sky(const SceneTables *scene, const Pass *pass, Bounce *bounce) {
    const Receiver receiver = path_receiver(&bounce->path);
    LightValue sky = light_from_sky(scene, &receiver, bounce->path.direction);
    sky.radiance = skies_spectrum(scene, receiver.position, bounce->path.direction, sky.radiance,
                                  sample_band(scene, pass, bounce->sample));
    return take_sky(bounce, sky);
}

// In place of a sky that is hidden.
KERNEL Step step_clear(const SceneTables *scene, const Pass *pass, Bounce *bounce) {
    (void)scene;
    if (pass->backdrops) {
        pass->backdrops[bounce->path.slot].clearness = mean_component(bounce->path.throughput);
    }
    return STEP_END;
}

KERNEL Flag route_shows_shadows(const Route *route) {
    return HAS(FEATURE_LAYERS) && (route->flags & ROUTE_SHOWS_SHADOWS) != 0;
}

KERNEL Step step_after_glow(const Pass *pass, const Bounce *bounce) {
    const Flag bounces = path_may_bounce(pass, &bounce->path) && !(bounce->route.flags & ROUTE_IS_BLACK);
    const Flag is_odd = HAS(FEATURE_MEDIA | FEATURE_CURVES) &&
                        (bounce->route.flags & (ROUTE_PARTS_MEDIA | ROUTE_HAS_NO_RIVAL));
    const Step next = is_odd && pass_has_rivalry(pass) ? STEP_VET : STEP_FINISH;
    // A path that has no bounce left still owes a shadow ray its share of the light behind a pane.
    const Flag is_owed =
        HAS(FEATURE_PRINCIPLED) && (bounce->route.flags & ROUTE_IS_PANE) && bounce->path.density > 0;
    return bounces || path_is_looking(&bounce->path) ? next : is_owed ? STEP_PASS : STEP_END;
}

KERNEL Step take_surface(const Pass *pass, Bounce *bounce, Route route, Surface surface) {
    const Flag is_in_view = path_is_direct_view(pass, &bounce->path);
    route.flags |= is_in_view && (route.flags & MESH_IS_UNLIT) ? ROUTE_EMITS | ROUTE_IS_BLACK : 0;
    bounce->route = route;
    bounce->surface = surface;
    const Flag glows = (route.flags & ROUTE_EMITS) != 0 && pass_gathers_light(pass);
    const Flag is_backdrop =
        route_shows_shadows(&route) && path_depth(&bounce->path) == 0 && !pass_spreads_light(pass);
    Step next = glows ? STEP_GLOW : step_after_glow(pass, bounce);
    next = HAS(FEATURE_LAYERS) && pass->spots != NULL ? STEP_SPOT : next;
    next = is_backdrop ? STEP_FLOOR : next;
    const Flag is_interface = HAS(FEATURE_INTERFACES) && (route.flags & ROUTE_IS_INTERFACE);
    next = is_interface | (is_in_view & is_hidden_back(route, &surface, bounce->path.direction)) ? STEP_CROSS
                                                                                                 : next;
    return path_is_walking(&bounce->path) ? STEP_EMERGE : next;
}

KERNEL Step step_surface(const SceneTables *scene, const Pass *pass, Bounce *bounce) {
    const Ray ray = path_ray(&bounce->path, 0);
    return take_surface(pass, bounce, primitive_route(&scene->geometry, bounce->hit.primitive),
                        surface_at(&scene->geometry, &ray, bounce->hit));
}

// Straight through a surface that only bounds a medium, or the back of a single-sided one.
KERNEL Step step_cross(const SceneTables *scene, const Pass *pass, Bounce *bounce) {
    if (pass_spreads_light(pass)) {
        return STEP_END;
    }
    Path *path = &bounce->path;
    path_set_rivalry(path, 0);
    const Vec3 origin = surface_departure(&bounce->surface, path->direction);
    path->travelled += dot(subtract(origin, path->origin), path->direction);
    path->origin = origin;
    path->medium = medium_beyond(scene, &bounce->surface, path->direction, path->medium);
    path->history &= ~(uint32_t)PATH_HAS_TRAVELLED;
    path->history += ++path->crossings < PATH_CROSSING_LIMIT ? PATH_ONE_RAY : PATH_HAS_ENDED;
    return step_onward(path);
}

KERNEL Step step_spot(const SceneTables *scene, const Pass *pass, Bounce *bounce) {
    (void)scene;
    const Spot spot = {bounce->surface.position, bounce->hit.primitive, bounce->hit.instance};
    pass->spots[bounce->path.slot] = spot;
    return STEP_END;
}

// In place of a floor that shows only shadows. Its route leads to the last shader, which alone holds this
// code.
KERNEL Step step_floor(const SceneTables *scene, const Pass *pass, Bounce *bounce) {
    if (!HAS(FEATURE_RARE_MATERIALS) || !pass->backdrops) {
        return STEP_END;
    }
    Path *path = &bounce->path;
    const Vec3 outgoing = negated(path->direction);
    const Receiver receiver = {surface_departure(&bounce->surface, outgoing),
                               facing(bounce->surface.shading_normal, outgoing)};
    const Draws draws =
        path_draws(&pass->sampler, bounce->sample, path->slot, dimension_of_bounce(&pass->camera, 0));
    const LightSample light = floor_light_sample(scene, &receiver, draws.first);
    const float irradiance = luminance(light.radiance) * dot(receiver.normal, light.incoming) / light.density;
    const Flag is_lit = light.density > 0 && irradiance > 0 && isfinite(irradiance);
    const Backdrop backdrop = {mean_component(path->throughput), is_lit ? irradiance : 0};
    pass->backdrops[path->slot] = backdrop;
    shadow_launch(&bounce->shadow, path,
                  shadow_ray(path, bounce_hash(pass, bounce), receiver.position, &light), splat(irradiance));
    bounce->shadow.step = is_lit ? SHADOW_TEST : SHADOW_DONE;
    path->history += is_lit ? PATH_ONE_RAY : 0;
    return STEP_END;
}

KERNEL Step step_glow(const SceneTables *scene, const Pass *pass, Bounce *bounce) {
    const Receiver receiver = path_receiver(&bounce->path);
    bounce->found = light_on_surface(scene, &receiver, &bounce->surface, bounce->path.direction);
    if (HAS(FEATURE_PRINCIPLED) && (bounce->route.flags & MESH_IS_UNLIT)) {
        const ColorSlot color = scene->materials.records[bounce->route.material].color;
        bounce->found.radiance = color_slot_value(scene, color, &bounce->surface);
    }
    if (is_zero(bounce->found.radiance)) {
        return step_after_glow(pass, bounce);
    }
    const Band band = sample_band(scene, pass, bounce->sample);
    if (band_is_spectral(band)) {
        const uint32_t spectrum =
            bounce->route.flags & MESH_IS_UNLIT
                ? NO_SPECTRUM
                : light_of_surface(scene, &bounce->surface)->flags >> LIGHT_SPECTRUM_SHIFT;
        bounce->found.radiance = colored_spectrum(&scene->spectra, bounce->found.radiance, spectrum, band);
    }
    return STEP_COLLECT;
}

KERNEL Step step_collect(const SceneTables *scene, const Pass *pass, Bounce *bounce) {
    const Spectrum light = light_found(&bounce->path, bounce->found);
    slot_add(pass->slots, bounce->path.slot, scaled(light, found_light_share(scene, pass, bounce)));
    return bounce->hit.primitive == NONE ? STEP_END : step_after_glow(pass, bounce);
}

// Through a pane, with no bounce.
KERNEL Step step_pass(const SceneTables *scene, const Pass *pass, Bounce *bounce) {
    Path *path = &bounce->path;
    if (HAS(FEATURE_PRINCIPLED)) {
        path->throughput =
            multiply(path->throughput, pane_clarity(scene, &pass->camera, bounce->route.material,
                                                    bounce->surface, path->direction, pass->regularize,
                                                    sample_band(scene, pass, bounce->sample)));
    }
    return is_zero(path->throughput) ? STEP_END : step_cross(scene, pass, bounce);
}

// A curve turns to face each ray, a walk leaves from elsewhere, and a scene's media need not add up. A rival
// would meet something else.
KERNEL Step step_vet(const SceneTables *scene, const Pass *pass, Bounce *bounce) {
    if (!(bounce->route.flags & ROUTE_HAS_NO_RIVAL) && path_fits_boundary(scene, bounce)) {
        return STEP_FINISH;
    }
    path_set_rivalry(&bounce->path, 0);
    return pass_spreads_light(pass) ? STEP_END : STEP_FINISH;
}

// ---- Where it bounces

KERNEL Step step_haze(const SceneTables *scene, const Pass *pass, Bounce *bounce) {
    (void)scene;
    (void)pass;
    path_set_rivalry(&bounce->path, 0);
    bounce->receiver.position =
        add_scaled(bounce->path.origin, bounce->path.direction, bounce->hit.weights.x);
    bounce->receiver.normal = splat(0);
    return STEP_DRAW;
}

KERNEL Flag path_is_regularized(const Pass *pass, const Path *path) {
    return path_has(path, pass->regularize * PATH_HAS_BEEN_ROUGH);
}

KERNEL Step step_after_look(const Pass *pass, const Finish *finish) {
    const Flag is_guided = HAS(FEATURE_GUIDING) && pass->guide.steps != NULL && !finish_transmits(finish) &&
                           !finish_is_specular(finish);
    return is_guided ? STEP_GUIDE : STEP_DRAW;
}

// For a surface that has its final normal.
KERNEL Step take_receiver(const Pass *pass, Bounce *bounce) {
    const Finish *finish = &bounce->finish;
    const Vec3 outgoing = negated(bounce->path.direction);
    bounce->receiver.position = surface_departure(&bounce->surface, outgoing);
    bounce->receiver.normal = finish_lit_normal(finish, &bounce->surface, outgoing);
    bounce->guide_cell = GUIDE_NO_CELL;
    return path_is_looking(&bounce->path) ? STEP_LOOK : step_after_look(pass, finish);
}

KERNEL Step step_after_nest(const Pass *pass, Bounce *bounce) {
    return HAS(FEATURE_BUMP) && finish_needs_maps(&bounce->finish) ? STEP_BEND : take_receiver(pass, bounce);
}

KERNEL Step take_finish(const Pass *pass, Bounce *bounce, Finish finish) {
    bounce->finish = finish;
    return HAS(FEATURE_PRINCIPLED) && (bounce->route.flags & ROUTE_NESTS) ? STEP_NEST
                                                                          : step_after_nest(pass, bounce);
}

KERNEL Step step_finish(const SceneTables *scene, const Pass *pass, Bounce *bounce) {
    const Flag regularize = path_is_regularized(pass, &bounce->path);
    Finish finish = finish_at(scene, bounce->route.material, &bounce->surface, regularize,
                              bounce_hash(pass, bounce), sample_band(scene, pass, bounce->sample));
    // A path that is not walking is outside, whichever way the normal points.
    if (record_has_subsurface(&finish.record) &&
        dot(bounce->surface.shading_normal, bounce->path.direction) > 0) {
        finish.record.eta = splat(1 / finish.record.eta.x);
    }
    if (band_is_spectral(finish.band) && (finish.record.flags & RECORD_DISPERSES) &&
        !path_has(&bounce->path, PATH_IS_PARTED)) {
        bounce->finish = finish;
        return STEP_PART;
    }
    return take_finish(pass, bounce, finish);
}

// Each wavelength would go a way of its own, so the first stands for all three.
KERNEL Step step_part(const SceneTables *scene, const Pass *pass, Bounce *bounce) {
    (void)scene;
    Path *path = &bounce->path;
    path->throughput = make_vec3(3 * path->throughput.x, 0, 0);
    path->history |= PATH_IS_PARTED;
    return take_finish(pass, bounce, bounce->finish);
}

// Makes a solid's index relative to that of the solid around it.
KERNEL Step step_nest(const SceneTables *scene, const Pass *pass, Bounce *bounce) {
    finish_immerse(scene, &bounce->surface, index_outside(scene, &bounce->surface, &bounce->path),
                   &bounce->finish);
    return step_after_nest(pass, bounce);
}

// Bump maps and normal maps.
KERNEL Step step_bend(const SceneTables *scene, const Pass *pass, Bounce *bounce) {
    finish_apply_maps(scene, &pass->camera, &bounce->surface, &bounce->finish);
    return take_receiver(pass, bounce);
}

// Mirrors and clear glass are looked through, since a denoiser wants the edges that are seen in them.
KERNEL Step step_look(const SceneTables *scene, const Pass *pass, Bounce *bounce) {
    Path *path = &bounce->path;
    Bsdf bsdf;
    bsdf_prepare(scene, bsdf_family(&bounce->finish.record), &bounce->finish, &bounce->surface,
                 negated(path->direction), bounce_hash(pass, bounce), &bsdf);
    if (record_has_subsurface(&bounce->finish.record)) {
        bsdf.traits = make_bsdf_traits(bounce->finish.record.color.value, 1, false);
    }
    sight_note(&pass->sights[path->slot], path, &bounce->surface, bsdf.traits.albedo);
    if (!bsdf.traits.is_specular) {
        path->history &= ~(uint32_t)PATH_IS_LOOKING;
    } else if (!pass_only_looks(pass) && roulette_survival(path, bsdf.traits.albedo) < 1) {
        lose_sight(pass, path);
    }
    const bool is_needed = path_is_looking(path) || !pass_only_looks(pass);
    const bool bounces = path_may_bounce(pass, path) && !(bounce->route.flags & ROUTE_IS_BLACK);
    return is_needed && bounces ? step_after_look(pass, &bounce->finish) : STEP_END;
}

KERNEL Step step_guide(const SceneTables *scene, const Pass *pass, Bounce *bounce) {
    (void)scene;
    bounce->guide_cell = guide_cell(&pass->guide, &bounce->receiver);
    return STEP_DRAW;
}

// A walk passes through other things, and at its own solid's boundary it is reflected or comes out.
KERNEL Step step_emerge(const SceneTables *scene, const Pass *pass, Bounce *bounce) {
    if (!HAS(FEATURE_SUBSURFACE)) {
        return STEP_END;
    }
    Path *path = &bounce->path;
    const Walk walk = pass->walks[bounce->place];
    const Vec3 normal = bounce->surface.geometric_normal;
    const float index = usable_index(scene->materials.materials[walk.part].index);
    const float fresnel = fresnel_dielectric(minimum(fabsf(dot(normal, path->direction)), 1), 1 / index);
    const bool is_own = bounce->route.material == walk.material;
    if (!is_own || unit_float(hash_for(bounce_hash(pass, bounce), HASH_FOR_EMERGENCE)) < fresnel) {
        const Vec3 onward = is_own ? reflect(negated(path->direction), normal) : path->direction;
        walk_on(path, surface_departure(&bounce->surface, onward), onward);
        return step_onward(path);
    }
    walk_end(scene, &walk, sample_band(scene, pass, bounce->sample), bounce);
    if (finish_needs_maps(&bounce->finish)) {
        finish_apply_maps(scene, &pass->camera, &bounce->surface, &bounce->finish);
    }
    take_receiver(pass, bounce);
    const uint32_t dimension = DIMENSION_EMERGENCE + dimension_of_bounce(&pass->camera, path_depth(path));
    bounce->draws = path_draws(&pass->sampler, bounce->sample, path->slot, dimension);
    return STEP_LIGHT;
}

KERNEL Flag bounce_is_in_medium(const Bounce *bounce) {
    return HAS(FEATURE_MEDIA) && bounce->hit.primitive == HIT_IN_MEDIUM;
}

// The first pair is for the light, and the second for the next direction.
KERNEL Step step_draw(const SceneTables *scene, const Pass *pass, Bounce *bounce) {
    (void)scene;
    const uint32_t dimension = dimension_of_bounce(&pass->camera, path_depth(&bounce->path));
    bounce->draws = path_draws(&pass->sampler, bounce->sample, bounce->path.slot, dimension);
    bounce->light.density = 0;
    const Flag is_lit = bounce_is_in_medium(bounce) || !finish_is_specular(&bounce->finish);
    const Step of_light_path = route_shows_shadows(&bounce->route) ? STEP_SCATTER : STEP_FACE;
    const Step if_lit = pass_spreads_light(pass) ? of_light_path : STEP_LIGHT;
    const Step next = is_lit && !pass_only_looks(pass) ? if_lit : STEP_SCATTER;
    const uint32_t source_depth = pass_spreads_light(pass) ? 0 : NONE;
    return path_depth(&bounce->path) == source_depth ? STEP_SOURCE : next;
}

KERNEL Step step_after_light(const Bounce *bounce) {
    return bounce_is_in_medium(bounce) ? STEP_PHASE : STEP_SCATTER;
}

KERNEL Step step_light(const SceneTables *scene, const Pass *pass, Bounce *bounce) {
    bounce->light = light_sample(scene, &bounce->receiver, bounce->draws.first);
    const Band band =
        bounce_is_in_medium(bounce) ? sample_band(scene, pass, bounce->sample) : bounce->finish.band;
    bounce->light.radiance = light_sample_spectrum(scene, bounce->receiver.position, &bounce->light, band);
    return step_after_light(bounce);
}

// The camera keeps all direct light, so a light path's first bounce has no use for `found` and `light`. They
// get what the bounce needs for its rivalry: the emission's density, and the light sample's.
KERNEL Step step_source(const SceneTables *scene, const Pass *pass, Bounce *bounce) {
    Path *path = &bounce->path;
    const uint32_t number = (uint32_t)path->density;
    const EmissionSource *source = &pass->rivalry.map.sources[number];
    const FirstLeg leg = {path->origin, bounce->surface.position, path->direction,
                          first_leg_light_density(scene, bounce, number)};
    bounce->found.radiance = splat(emission_density(&pass->rivalry.map, source, &leg));
    bounce->found.density = leg.light_density;
    bounce->light.is_delta = source_is_delta(source);
    path->throughput = scaled(path->throughput, first_leg_fading(&scene->lights, source, number, &leg));
    return STEP_SCATTER;
}

// Turns a light path's `light` to a point of the lens. Its density stays 0, so no light is sampled.
KERNEL Step step_face(const SceneTables *scene, const Pass *pass, Bounce *bounce) {
    (void)scene;
    const Camera *camera = &pass->camera;
    const Vec2 disk = warp_disk(bounce->draws.first);
    const Vec3 position = bounce->surface.position;
    const Vec3 lens =
        transform_point(&camera->to_world, scaled(make_vec3(disk.x, disk.y, 0), camera->lens_radius));
    bounce->light.target = lens;
    bounce->light.incoming = normalize(subtract(lens, position));
    const Flag is_ahead = transform_point(&pass->rivalry.to_camera, position).z > 0;
    const Flag is_seen =
        is_ahead & splat_is_wanted(pass, splat_place(pass, position, bounce->light.incoming));
    return is_seen & (Flag)!path_has(&bounce->path, PATH_IS_UNBENT) ? STEP_LENS_ECHO : STEP_SCATTER;
}

// Whether a light path may show glTF's material to the lens, and not leave that to camera paths.
KERNEL Flag principled_may_connect(const Bounce *bounce) {
    const Surface *surface = &bounce->surface;
    const Path *path = &bounce->path;
    const Flag is_skew = is_askew(surface, bounce->light.incoming) | is_askew(surface, path->direction);
    const Flag is_left = is_skew & (Flag)!path_has(path, PATH_IS_HIDDEN);
    return !(is_left | (Flag)((bounce->route.flags & MESH_IS_UNLIT) != 0) |
             is_hidden_back(bounce->route, surface, negated(bounce->light.incoming)));
}

// Few materials are the same both ways, so a light path asks each as a camera path would, from the viewer's
// side. `family` is a constant.
KERNEL Step echo_by(const SceneTables *scene, const Pass *pass, Bounce *bounce, Step step,
                    BsdfFamily family) {
    const Flag is_to_lens = step == STEP_LENS_ECHO;
    const Vec3 viewer = is_to_lens ? bounce->light.incoming : bounce->path.direction;
    const Vec3 incoming = negated(is_to_lens ? bounce->path.direction : bounce->arrival.direction);
    const uint32_t hash =
        hash_for(bounce_hash(pass, bounce), is_to_lens ? HASH_FOR_LENS_ECHO : HASH_FOR_ONWARD_ECHO);
    Bsdf bsdf;
    bsdf_prepare(scene, family, &bounce->finish, &bounce->surface, viewer, hash, &bsdf);
    const GuideLobe guide = guide_lobe(&pass->guide, bounce->guide_cell, &bsdf);
    const BsdfValue echo = bsdf_evaluate(scene, &bsdf, incoming);
    bounce->echo = make_bsdf_value(echo.value, guided_density(&guide, incoming, echo.density));
    const Step next = is_to_lens ? STEP_CONNECT : STEP_RELAY;
    const Step unless_connecting = is_to_lens ? STEP_SCATTER : STEP_RELAY;
    return family != FAMILY_PRINCIPLED || principled_may_connect(bounce) ? next : unless_connecting;
}

KERNEL Step echo_any(const SceneTables *scene, const Pass *pass, Bounce *bounce, Step step) {
    switch (bsdf_family(&bounce->finish.record)) {
    case FAMILY_RARE:
        return echo_by(scene, pass, bounce, step, FAMILY_RARE);
    case FAMILY_PRINCIPLED:
        return echo_by(scene, pass, bounce, step, FAMILY_PRINCIPLED);
    default:
        return echo_by(scene, pass, bounce, step, FAMILY_BASIC);
    }
}

KERNEL Step step_lens_echo(const SceneTables *scene, const Pass *pass, Bounce *bounce) {
    return echo_any(scene, pass, bounce, STEP_LENS_ECHO);
}

// Casts a light path's shadow ray, to the lens.
KERNEL Step step_connect(const SceneTables *scene, const Pass *pass, Bounce *bounce) {
    (void)scene;
    Path *path = &bounce->path;
    const Surface *surface = &bounce->surface;
    const Vec3 to_lens = bounce->light.incoming;
    const float camera_end = camera_end_factor(pass, surface, to_lens, path->direction, bounce->echo.density);
    const float share = light_path_share(rivalry_ratio(pass, camera_end, path_rivalry(path)));
    const float slant = maximum(fabsf(dot(surface->geometric_normal, path->direction)), LEAST_COSINE);
    const float factor = (path_has(path, PATH_IS_HIDDEN) ? 1 : share) *
                         raster_density(&pass->rivalry, surface, to_lens) / slant;
    const Vec3 origin = surface_departure(surface, to_lens);
    const Ray ray = {origin, path->time, subtract(bounce->light.target, origin), 1,
                     hash_for(bounce_hash(pass, bounce), HASH_FOR_SHADOW)};
    shadow_launch(&bounce->shadow, path, ray, scaled(multiply(path->throughput, bounce->echo.value), factor));
    const Flag may_light = !is_zero(bounce->shadow.radiance) && is_finite(ray.direction);
    bounce->shadow.step = may_light ? SHADOW_TEST : SHADOW_DONE;
    path->history += may_light ? PATH_ONE_RAY : 0;
    return STEP_SCATTER;
}

KERNEL void cast_shadow(const Pass *pass, Bounce *bounce, Vec3 origin, BsdfValue scattering) {
    const Flag may_light = shadow_aim(&bounce->shadow, &bounce->path, bounce_hash(pass, bounce), origin,
                                      &bounce->light, scattering);
    bounce->shadow.step = may_light ? SHADOW_TEST : SHADOW_DONE;
    bounce->path.history += may_light ? PATH_ONE_RAY : 0;
}

// Scattering in a medium.
KERNEL Step step_phase(const SceneTables *scene, const Pass *pass, Bounce *bounce) {
    Path *path = &bounce->path;
    const float asymmetry =
        scene->media.media[nest_innermost(scene->media.nesting_bits, path->medium)].asymmetry;
    const Vec3 outgoing = negated(path->direction);
    if (bounce->light.density > 0) {
        const float phase = phase_density(asymmetry, outgoing, bounce->light.incoming);
        cast_shadow(pass, bounce, bounce->receiver.position, make_bsdf_value(splat(phase), phase));
    }
    Vec2 sample = bounce->draws.second;
    Flag goes_on = survives_roulette(path, splat(1), &sample.x);
    if (goes_on) {
        const Vec3 incoming = phase_sample(asymmetry, outgoing, sample);
        const BsdfSample next = {incoming, splat(1), phase_density(asymmetry, outgoing, incoming), 1, false};
        goes_on = path_turn(path, bounce->receiver.position, &bounce->receiver, &next);
    }
    path->history += goes_on ? PATH_ONE_RAY : PATH_HAS_ENDED;
    return step_onward(path);
}

KERNEL Step step_after_turn(const Bounce *bounce) {
    const Flag parts_media = HAS(FEATURE_MEDIA) && (bounce->route.flags & ROUTE_PARTS_MEDIA);
    const Flag dives = HAS(FEATURE_PRINCIPLED) && (bounce->arrival.marks & (MARK_DIVES | MARK_SHADOW_DIVES));
    const Step next = parts_media ? STEP_CHANGE_MEDIUM : step_onward(&bounce->path);
    return dives ? STEP_LIFT : next;
}

KERNEL Step step_after_scatter(const Pass *pass, const Bounce *bounce) {
    const Path *path = &bounce->path;
    const Step relaying = path->density > 0 ? STEP_ONWARD_ECHO : STEP_RELAY;
    const Step of_light_path = path_has(path, PATH_HAS_ENDED) ? step_after_turn(bounce) : relaying;
    const Flag is_rivalled = pass_has_rivalry(pass) && path_rivalry(path) > 0;
    const Step of_camera_path = is_rivalled ? STEP_RIVAL : step_after_turn(bounce);
    return pass_spreads_light(pass) ? of_light_path : of_camera_path;
}

// `family` is a constant.
KERNEL Step scatter_by(const SceneTables *scene, const Pass *pass, Bounce *bounce, BsdfFamily family) {
    Path *path = &bounce->path;
    bounce->arrival.direction = path->direction;
    bounce->arrival.depth = path_depth(path);
    Bsdf bsdf;
    bsdf_prepare(scene, family, &bounce->finish, &bounce->surface, negated(path->direction),
                 bounce_hash(pass, bounce), &bsdf);
    const uint32_t cell = pass_spreads_light(pass) ? (uint32_t)GUIDE_NO_CELL : bounce->guide_cell;
    const GuideLobe guide = guide_lobe(&pass->guide, cell, &bsdf);
    if (bounce->light.density > 0 && !bsdf.traits.is_specular) {
        const Vec3 incoming = bounce->light.incoming;
        BsdfValue scattering = bsdf_evaluate(scene, &bsdf, incoming);
        scattering.density = guided_density(&guide, incoming, scattering.density);
        cast_shadow(pass, bounce, surface_departure(&bounce->surface, incoming), scattering);
    }
    const Path before = *path;
    Vec2 sample = bounce->draws.second;
    Flag goes_on = survives_roulette(path, bsdf.traits.albedo, &sample.x);
    if (goes_on) {
        goes_on = path_leave_surface(scene, pass, bounce, &bsdf, &guide, sample);
    }
    path->history += goes_on ? PATH_ONE_RAY : PATH_HAS_ENDED;
    bounce->arrival.marks = family == FAMILY_PRINCIPLED ? principled_marks(bounce, goes_on) : 0;
    path_recall_bounce(path, &before,
                       (Flag)((bounce->arrival.marks & MARK_STRAIGHT) != 0) &
                           (Flag)!pass_spreads_light(pass));
    return step_after_scatter(pass, bounce);
}

// Scattering off a surface.
KERNEL Step step_scatter(const SceneTables *scene, const Pass *pass, Bounce *bounce) {
    switch (bsdf_family(&bounce->finish.record)) {
    case FAMILY_RARE:
        return scatter_by(scene, pass, bounce, FAMILY_RARE);
    case FAMILY_PRINCIPLED:
        return scatter_by(scene, pass, bounce, FAMILY_PRINCIPLED);
    default:
        break;
    }
    const Step next = scatter_by(scene, pass, bounce, FAMILY_BASIC);
    return record_has_subsurface(&bounce->finish.record) ? STEP_DIVE : next;
}

// After a solid's boundary. What it refracts begins a walk, and no shadow ray goes that way.
KERNEL Step step_dive(const SceneTables *scene, const Pass *pass, Bounce *bounce) {
    if (!HAS(FEATURE_SUBSURFACE)) {
        return STEP_END;
    }
    Path *path = &bounce->path;
    const Vec3 arrival = bounce->arrival.direction;
    if (bounce->shadow.step == SHADOW_TEST &&
        goes_through(&bounce->surface, arrival, bounce->light.incoming)) {
        bounce->shadow.step = SHADOW_DONE;
        path->history -= PATH_ONE_RAY;
    }
    if (path_has(path, PATH_HAS_ENDED) || !goes_through(&bounce->surface, arrival, path->direction)) {
        return step_after_turn(bounce);
    }
    walk_begin(scene, bounce, &pass->walks[bounce->place]);
    return step_onward(path);
}

// The source that a camera path's shadow ray shares its light with, or NONE.
KERNEL uint32_t rival_source(const SceneTables *scene, const Pass *pass, const Bounce *bounce) {
    const Flag is_shared = bounce->shadow.step == SHADOW_TEST && bounce->arrival.depth > 0 &&
                           !(bounce->arrival.marks & (MARK_SHADOW_ASKEW | MARK_SHADOW_DIVES));
    return is_shared ? source_of_sample(scene, pass, &bounce->light) : NONE;
}

// `source` is unused unless `is_shared`.
KERNEL Step rival_by(const Pass *pass, Bounce *bounce, Flag is_shared, const EmissionSource *source) {
    Path *path = &bounce->path;
    if (is_shared) {
        bounce->shadow.share = camera_path_share(sampled_light_ratio(pass, bounce, source));
        bounce->shadow.radiance = scaled(bounce->shadow.radiance, bounce->shadow.share);
    }
    if (bounce->arrival.depth == 0) {
        path_set_rivalry(path, camera_end_factor(pass, &bounce->surface, bounce->arrival.direction,
                                                 path->direction, path->density));
    }
    path_set_rivalry(path, bounce_is_one_way(bounce) ? 0 : path_rivalry(path));
    return step_after_turn(bounce);
}

// Leaves light paths their share of a camera path's light sample.
KERNEL Step step_rival(const SceneTables *scene, const Pass *pass, Bounce *bounce) {
    const uint32_t source = rival_source(scene, pass, bounce);
    return rival_by(pass, bounce, source != NONE, &pass->rivalry.map.sources[source != NONE ? source : 0]);
}

KERNEL Step step_onward_echo(const SceneTables *scene, const Pass *pass, Bounce *bounce) {
    return echo_any(scene, pass, bounce, STEP_ONWARD_ECHO);
}

// Completes a light path's turn. It ends if nothing that it could find would count.
KERNEL Step step_relay(const SceneTables *scene, const Pass *pass, Bounce *bounce) {
    (void)scene;
    Path *path = &bounce->path;
    path->throughput = multiply(path->throughput, relayed_power(bounce));
    if (bounce->arrival.depth == 0) {
        const Flag is_mirrored = path->density == 0;
        const Flag is_delta = bounce->light.is_delta;
        const float emitted = bounce->found.radiance.x;
        const float rough = light_end_factor(emitted, bounce->echo.density, bounce->found.density, is_delta);
        path_set_rivalry(path, is_mirrored ? (is_delta ? 0 : emitted) : rough);
        path->history |= is_mirrored & is_delta & pass->rivalry.shows_hidden_caustics
                             ? PATH_IS_HIDDEN | PATH_IS_UNBENT
                             : 0;
    }
    // Shadow rays bring a lamp's light through panes, so it becomes hidden only where a mirror or glass turns
    // it.
    const Flag is_spent = path_has(path, PATH_IS_UNBENT) & (Flag)(path->density > 0);
    path->history &= bounce->arrival.marks & MARK_STRAIGHT ? ~0U : ~(uint32_t)PATH_IS_UNBENT;
    const Flag counts = path_has(path, PATH_IS_HIDDEN) | (Flag)(pass->rivalry.paths * path_rivalry(path) > 0);
    const Flag goes_on = counts && !is_spent && !is_zero(path->throughput) &&
                         !bounce_ends_light_path(bounce) && path_may_bounce(pass, path);
    path->history += goes_on ? 0 : PATH_HAS_ENDED - PATH_ONE_RAY;
    return step_after_turn(bounce);
}

// The rays that a shading normal has sent into an opaque surface start over its bulge, or not at all.
KERNEL Step step_lift(const SceneTables *scene, const Pass *pass, Bounce *bounce) {
    (void)pass;
    if (!HAS(FEATURE_PRINCIPLED)) {
        return STEP_END;
    }
    const Surface *surface = &bounce->surface;
    Path *path = &bounce->path;
    Bulge bulge = surface_bulge(&scene->geometry, *surface);
    bulge.height =
        bulge.height * dot(bounce->arrival.direction, surface->geometric_normal) < 0 ? bulge.height : 0;
    const Vec3 origin = add_scaled(bounce->receiver.position, surface->geometric_normal, bulge.height);
    if ((bounce->arrival.marks & MARK_DIVES) && !path_has(path, PATH_HAS_ENDED)) {
        path->origin = origin;
        path->history += clears_bulge(&bulge, path->direction) ? 0 : PATH_HAS_ENDED - PATH_ONE_RAY;
    }
    if (bounce->arrival.marks & MARK_SHADOW_DIVES) {
        const bool clears = clears_bulge(&bulge, bounce->light.incoming);
        Ray *ray = &bounce->shadow.ray;
        ray->origin = origin;
        ray->direction = bounce->light.is_far ? ray->direction : subtract(bounce->light.target, origin);
        bounce->shadow.step = clears ? SHADOW_TEST : SHADOW_DONE;
        path->history -= clears ? 0 : PATH_ONE_RAY;
    }
    return step_onward(path);
}

KERNEL uint32_t medium_after_bounce(const SceneTables *scene, const Bounce *bounce, Vec3 direction) {
    if (HAS(FEATURE_PRINCIPLED) && (bounce->route.flags & ROUTE_NESTS)) {
        return nest_beyond(scene, &bounce->surface, bounce->arrival.direction, direction,
                           bounce->path.medium);
    }
    return medium_beyond(scene, &bounce->surface, direction, bounce->path.medium);
}

KERNEL Step step_change_medium(const SceneTables *scene, const Pass *pass, Bounce *bounce) {
    (void)pass;
    Path *path = &bounce->path;
    bounce->shadow.medium = medium_after_bounce(scene, bounce, bounce->shadow.ray.direction);
    path->medium = medium_after_bounce(scene, bounce, path->direction);
    return step_onward(path);
}

// ---- Counting rays

KERNEL Step step_end(const SceneTables *scene, const Pass *pass, Bounce *bounce) {
    (void)scene;
    const Path *path = &bounce->path;
    const uint32_t rays = (path->history & PATH_RAY_BITS) / PATH_ONE_RAY;
    if (pass_spreads_light(pass)) {
        splats_count_rays(&pass->splats, path->slot, rays);
    } else if (!pass_only_looks(pass)) {
        SampleSlot *slot = &pass->slots[path->slot];
        slot->rays = (float)rays + (path_has(path, PATH_HAS_TALLIED) ? slot->rays : 0);
    }
    return STEP_DONE;
}

// A long path reports its rays before their count overflows.
KERNEL Step step_tally(const SceneTables *scene, const Pass *pass, Bounce *bounce) {
    step_end(scene, pass, bounce);
    bounce->path.history = (bounce->path.history & ~(uint32_t)PATH_RAY_BITS) | PATH_HAS_TALLIED;
    return STEP_TRACE;
}

#endif
