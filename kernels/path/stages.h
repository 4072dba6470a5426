// What each stage of a wave does with one entry of its queue: it fetches the state, and runs some of the
// steps. A card and its emulation differ only in how they share out the entries and find places in the
// queues.
#ifndef KERNELS_PATH_STAGES_H
#define KERNELS_PATH_STAGES_H

#include "kernels/geometry/traversal.h"
#include "kernels/math/bits.h"
#include "kernels/path/queues.h"
#include "kernels/path/steps.h"

#define STEPS_FROM(first, last) ((2ULL << (last)) - (1ULL << (first)))
#define ONE_STEP(step) STEPS_FROM(step, step)

// The steps that only one kind of path takes. Each kind has kernels of its own.
#define LIGHT_PATH_STEPS \
    (ONE_STEP(STEP_EMIT) | STEPS_FROM(STEP_SOURCE, STEP_CONNECT) | STEPS_FROM(STEP_ONWARD_ECHO, STEP_RELAY))
#define CAMERA_PATH_STEPS                                                              \
    (STEPS_FROM(STEP_AIM, STEP_LOG) | STEPS_FROM(STEP_WALK, STEP_CLEAR) |              \
     STEPS_FROM(STEP_SPOT, STEP_COLLECT) | ONE_STEP(STEP_HAZE) | ONE_STEP(STEP_LOOK) | \
     ONE_STEP(STEP_EMERGE) | ONE_STEP(STEP_LIGHT) | ONE_STEP(STEP_PHASE) |             \
     STEPS_FROM(STEP_DIVE, STEP_RIVAL))

// Runs the steps of a constant set, for as long as each names another of them.
KERNEL Step run_steps(const Launch *launch, Bounce *bounce, Step step, uint64_t set) {
#define RUN_IF_NAMED(NAME, function, parts)                     \
    if ((set >> STEP_##NAME & 1) && step == STEP_##NAME) {      \
        step = function(&launch->scene, &launch->pass, bounce); \
    }
    PATH_STEPS(RUN_IF_NAMED)
#undef RUN_IF_NAMED
    return step;
}

KERNEL uint32_t stage_size(const Launch *launch) {
    const RoundCounts *counts = launch->wave.counts;
    if (launch->list == LIST_OF_SLOTS) {
        return launch->pass.item_count * launch->pass.samples_per_item;
    }
    const uint32_t turns = launch->list == LIST_SPLATS ? 3 : 1;
    return launch->list == NONE ? counts->paths : turns * counts->listed[launch->list];
}

// The place in its queue of the stage's entry with this number.
KERNEL uint32_t stage_entry(const Launch *launch, uint32_t number) {
    return launch->list == NONE ? number : launch->wave.lists[launch->list][number];
}

KERNEL Step stage_begin(const Launch *launch, uint32_t number, Bounce *bounce, uint64_t set) {
    memset(bounce, 0, sizeof *bounce);
    bounce->path.slot = launch->first_slot + number;
    if (!slot_needs_path(&launch->pass, bounce->path.slot)) {
        return STEP_DONE;
    }
    bounce->sample = sample_in_slot(&launch->pass, bounce->path.slot);
    return run_steps(launch, bounce, step_first(&launch->pass), STEPS_FROM(STEP_EMIT, STEP_OPEN) & set);
}

KERNEL Step stage_run(const Launch *launch, uint32_t entry, Bounce *bounce, uint64_t set) {
    memset(bounce, 0, sizeof *bounce);
    bounce->path = queue_get_path(launch->wave.paths, entry);
    bounce->sample = sample_in_slot(&launch->pass, bounce->path.slot);
    bounce->hit = queue_get_hit(&launch->wave, entry);
    bounce->place = entry;
    return run_steps(launch, bounce, step_after_trace(&launch->pass, &bounce->path, bounce->hit.primitive),
                     set);
}

// After each of these four the device queues the path if it is to be traced, and the shadow if it is to be
// tested.
KERNEL Step stage_start(const Launch *launch, uint32_t number, Bounce *bounce) {
    ASSUME(launch->pass.purpose != PASS_SPREADS_LIGHT);
    return stage_begin(launch, number, bounce, ~LIGHT_PATH_STEPS);
}

KERNEL Step stage_emit(const Launch *launch, uint32_t number, Bounce *bounce) {
    ASSUME(launch->pass.purpose == PASS_SPREADS_LIGHT);
    return stage_begin(launch, number, bounce, ~CAMERA_PATH_STEPS);
}

KERNEL Step stage_shade(const Launch *launch, uint32_t number, Bounce *bounce) {
    return stage_run(launch, stage_entry(launch, number), bounce,
                     (ONE_STEP(STEP_LOG) | STEPS_FROM(STEP_WALK, STEP_END)) & ~LIGHT_PATH_STEPS);
}

KERNEL Step stage_relay(const Launch *launch, uint32_t number, Bounce *bounce) {
    ASSUME(launch->pass.purpose == PASS_SPREADS_LIGHT);
    return stage_run(launch, stage_entry(launch, number), bounce,
                     STEPS_FROM(STEP_SKY, STEP_END) & ~CAMERA_PATH_STEPS);
}

// It leaves the path where it was, to be routed again.
KERNEL void stage_travel(const Launch *launch, uint32_t number) {
    const uint32_t entry = stage_entry(launch, number);
    Bounce bounce;
    stage_run(launch, entry, &bounce, STEPS_FROM(STEP_LOG, STEP_TRAVEL));
    queue_put_path(launch->wave.paths, entry, &bounce.path);
    queue_put_hit(&launch->wave, entry, &bounce.hit);
}

// The list that a traced path goes on, times RANK_COUNT, plus its rank there.
KERNEL uint32_t stage_route(const Launch *launch, uint32_t entry) {
    const SceneTables *scene = &launch->scene;
    if (scene->features & (FEATURE_MEDIA | FEATURE_SUBSURFACE)) {
        const Path path = queue_get_path(launch->wave.paths, entry);
        if (path_must_travel(&launch->pass, &path)) {
            return LIST_TRAVELLING * RANK_COUNT + path.medium % RANK_COUNT;
        }
        if (path_is_walking(&path)) {
            return shader_for(FEATURE_SUBSURFACE) * RANK_COUNT;
        }
    }
    const uint32_t primitive = queue_get_hit(&launch->wave, entry).primitive;
    Route route = {primitive == NONE ? 0U : (uint32_t)FEATURE_MEDIA, 0, 0, 0};
    if (primitive < HIT_IN_MEDIUM) {
        route = primitive_route(&scene->geometry, primitive);
    }
    return shader_for(route.features | scene->shared_features) * RANK_COUNT + route.rank;
}

KERNEL Ray stage_path_ray(const Launch *launch, uint32_t entry) {
    const Path path = queue_get_path(launch->wave.paths, entry);
    const bool meets_alpha = HAS(FEATURE_ALPHA) && (launch->scene.features & FEATURE_ALPHA);
    return path_ray(
        &path, meets_alpha ? path_hash(&launch->pass, &path, sample_in_slot(&launch->pass, path.slot)) : 0);
}

KERNEL void stage_settle_shadow(const Launch *launch, uint32_t entry, uint32_t blocker) {
    const Wave *wave = &launch->wave;
    const uint32_t medium = blocker == NONE ? queue_get_shadow(wave, entry).medium : NONE;
    const ShadowStep step = shadow_after_test(&launch->scene, &launch->pass, medium, blocker);
    if (step == SHADOW_ADMIT) {
        const Shadow shadow = queue_get_shadow(wave, entry);
        shadow_admit(&launch->pass, &shadow);
    } else if (step == SHADOW_SPLAT) {
        wave->lists[LIST_SPLATS][atomic_add(&wave->counts->listed[LIST_SPLATS], 1)] = entry;
    } else if (step != SHADOW_DONE) {
        const uint32_t place = atomic_add(&wave->counts->listed[LIST_SHADOWS_IN_MEDIA], 1);
        wave->lists[LIST_SHADOWS_IN_MEDIA][place] = 2 * entry + (step == SHADOW_SEEK);
    }
}

// Few shadow rays cross more than a boundary or two, so each is followed to its end.
KERNEL void stage_follow_shadow(const Launch *launch, uint32_t number) {
    const uint32_t listed = stage_entry(launch, number);
    Shadow shadow = queue_get_shadow(&launch->wave, listed / 2);
    ShadowStep step = listed % 2 ? SHADOW_SEEK : SHADOW_CROSS;
    while (step == SHADOW_SEEK || step == SHADOW_CROSS) {
        const Ray ray = shadow.ray;
        const Hit hit =
            step == SHADOW_SEEK ? wide_trace(&launch->scene, &ray, false) : hit_nothing(ray.reach);
        step = shadow_cross(&launch->scene, &launch->pass, &shadow, hit);
    }
    if (step == SHADOW_ADMIT) {
        shadow_admit(&launch->pass, &shadow);
    } else if (step == SHADOW_SPLAT) {
        shadow_splat(&launch->scene, &launch->pass, &shadow, all_channels());
    }
}

// For each channel of each splat. Neighbouring lanes then add to neighbouring words, which a card does at
// once.
KERNEL void stage_splat(const Launch *launch, uint32_t number) {
    const Shadow shadow = queue_get_shadow(&launch->wave, stage_entry(launch, number / 3));
    const Channels one = {number % 3, number % 3 + 1};
    shadow_splat(&launch->scene, &launch->pass, &shadow, one);
}

// For each slot of a spectral pass, once all its paths have ended.
KERNEL void stage_sense(const Launch *launch, uint32_t number) {
    slot_sense(&launch->scene, &launch->pass, number);
}

#endif
