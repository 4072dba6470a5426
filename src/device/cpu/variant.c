// Compiled once for each mask, with KERNEL_FEATURES and VARIANT_NAME set.
#include "device/cpu/variant.h"

#include "kernels/path/bounce.h"

#ifndef VARIANT_NAME
#define VARIANT_NAME cpu_variant_GENERIC
#endif

// Each step has all that it calls inlined, except under the masks where that would be a great deal of code.
#ifdef FLATTENS_STEPS
#define SINGLE_STEP static __attribute__((flatten))
#else
#define SINGLE_STEP static
#endif

static void start(Batch *batch, uint32_t path) {
    batch->paths[path] = path_start(batch->scene, batch->pass, batch->paths[path].slot);
    batch->seeds[path].key = path_sampler_of(batch->pass, &batch->paths[path]).stream.key;
}

static Draws draw(const Pass *pass, const Path *path) {
    const PathSampler sampler = path_sampler_of(pass, path);
    return (Draws){
        path_sample_pair(&pass->sampler, &sampler, dimension_of_light(&pass->camera, path->depth)),
        path_sample_pair(&pass->sampler, &sampler, dimension_of_direction(&pass->camera, path->depth))};
}

static void settle(Batch *batch, uint32_t path, const Outcome *outcome) {
    batch_add_light(batch, path, outcome->emitted);
    if (outcome->has_shadow) {
        batch->paths[path].rays++;
        batch->shadows[path] = outcome->shadow;
        list_push(&batch->shadowed, path);
    }
    list_push(outcome->continues ? &batch->living : &batch->ended, path);
}

static void cross_medium(Batch *batch, uint32_t path) {
    if (HAS(FEATURE_MEDIA)) {
        const Outcome outcome =
            path_advance(batch->scene, batch->pass, &batch->paths[path], batch->hits[path]);
        settle(batch, path, &outcome);
    }
}

SINGLE_STEP void see_sky(Batch *batch, uint32_t path) {
    const Path *own = &batch->paths[path];
    batch_add_light(batch, path,
                    light_found(own, light_from_sky(batch->scene, &own->receiver, own->ray.direction)));
}

static Surface surface_met(const Batch *batch, uint32_t path) {
    return surface_at(&batch->scene->geometry, &batch->paths[path].ray, batch->hits[path]);
}

SINGLE_STEP void see_emitter(Batch *batch, uint32_t path) {
    const Path *own = &batch->paths[path];
    const Surface surface = surface_met(batch, path);
    const LightValue light = light_on_surface(batch->scene, &own->receiver, &surface, own->ray.direction);
    batch_add_light(batch, path, light_found(own, light));
}

SINGLE_STEP void bounce(Batch *batch, uint32_t path) {
    Path *own = &batch->paths[path];
    Surface surface = surface_met(batch, path);
    Outcome outcome = {0};
    own->rays++;
    bounce_off_surface(batch->scene, batch->pass, own, &surface, &outcome);
    dim_shadow(batch->scene, batch->pass, own, &outcome);
    settle(batch, path, &outcome);
}

SINGLE_STEP void prepare(Batch *batch, uint32_t path) {
    const SceneTables *scene = batch->scene;
    Surface surface = surface_met(batch, path);
    const uint32_t material = scene->geometry.meshes[surface.mesh].material;
    const MaterialRecord *record = &scene->materials.records[material];
    if (HAS(FEATURE_BUMP) && (record->flags & RECORD_HAS_BUMP)) {
        surface_perturb_by(scene, &batch->pass->camera, material, &surface);
    }
    batch->surfaces[path] = surface;
    batch->colorings[path] = (Coloring){color_slot_value(scene, record->color, &surface), material};
}

SINGLE_STEP LightSample sample_far_light(const SceneTables *scene, LightPick pick, Vec3 position) {
    return light_sample_chosen(far_light_sample(&scene->lights, pick.light, position, pick.sample),
                               pick.chance);
}

SINGLE_STEP LightSample sample_local_light(const SceneTables *scene, LightPick pick, Vec3 position) {
    return light_sample_chosen(local_light_sample(scene, pick.light, position, pick.sample), pick.chance);
}

const SingleSteps VARIANT_NAME = {
    .start = start,
    .cross_medium = cross_medium,
    .see_sky = see_sky,
    .see_emitter = see_emitter,
    .bounce = bounce,
    .prepare = prepare,
    .draw = draw,
    .sample_far_light = sample_far_light,
    .sample_local_light = sample_local_light,
};
