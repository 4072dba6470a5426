// The CPU's schedule. A thread keeps a batch of paths, and starts new ones as others end. In each round it
// traces their rays, sorts the hits, and runs each step for all the paths that name it. No path's value
// depends on the others.
#ifndef DEVICE_CPU_LANES_BATCH_H
#define DEVICE_CPU_LANES_BATCH_H

#include "device/cpu/lanes/materials.h"
#include "device/cpu/lanes/rivalry.h"
#include "device/cpu/lanes/steps.h"
#include "device/cpu/lanes/variant.h"
#include "kernels/film/tables.h"

enum {
    SPARE_PATH = BATCH_SIZE, // lanes that hold no path write here
    SLOTS_IN_A_RUN = 1024,   // taken from the launch at once
};

// The slots that a batch has taken and not yet started.
typedef struct {
    uint32_t next, end;
    uint32_t item, sample; // of the next
    bool is_spent;
} Supply;

typedef struct {
    Round round;
    Path paths[BATCH_SIZE + 1];
    Shadow shadows[BATCH_SIZE + 1];
    Ray rays[BATCH_SIZE + 1];
    SampleAddress samples[BATCH_SIZE + 1];
    Hit hits[BATCH_SIZE + 1];
    Walk walks[BATCH_SIZE + 1];
    Pass pass; // with those walks
    PathList living, vacant, shadowed;
    Supply supply;
    CpuLaunch *launch;
} Batch;

static void (*const STEPS_IN_LANES[STEP_TRACE])(Round *round) = {
    [STEP_AIM] = aim_in_lanes,
    [STEP_CAMERA] = camera_in_lanes,
    [STEP_SKY] = sky_in_lanes,
    [STEP_SURFACE] = surface_in_lanes,
    [STEP_FINISH] = finish_in_lanes,
    [STEP_BEND] = bend_in_lanes,
    [STEP_GUIDE] = guide_in_lanes,
    [STEP_DRAW] = draw_in_lanes,
    [STEP_LIGHT] = light_in_lanes,
    [STEP_FACE] = face_in_lanes,
    [STEP_LENS_ECHO] = lens_echo_in_lanes,
    [STEP_CONNECT] = connect_in_lanes,
    [STEP_SCATTER] = scatter_in_lanes,
    [STEP_RIVAL] = rival_in_lanes,
    [STEP_ONWARD_ECHO] = onward_echo_in_lanes,
    [STEP_RELAY] = relay_in_lanes,
};

LANE_STEP Step earliest_step(const Round *round) {
    Lanes least;
    lanes_fill(&least, &(uint32_t){STEP_DONE}, sizeof(uint32_t));
    for (const BounceLanes *group = round->groups; group < round->end; group++) {
        EACH_LANE (lane) {
            least.of[lane] = film_at_most(least.of[lane], group->steps.of[lane]);
        }
    }
    uint32_t step = STEP_DONE;
    for (uint32_t lane = 0; lane < LANE_COUNT; lane++) {
        step = film_at_most(step, least.of[lane]);
    }
    return step;
}

LANE_STEP void run_singly(Round *round, Step step) {
    PathList waiting;
    waiting.count = 0;
    EACH_WAITING (group, round, step) {
        list_add_numbers(&waiting, place_of_group(round, group), lanes_at(&group->steps, step));
    }
    const BounceList list = {round->groups->words->of, sizeof(Lanes), waiting.paths, waiting.count};
    step_singly(round->scene, round->pass, step, list);
}

// Lanes know no wavelengths.
LANE_STEP bool lanes_take(const Round *round, Step step) {
    const bool reads_colors = step == STEP_SKY || step == STEP_FINISH || step == STEP_LIGHT;
    return STEPS_IN_LANES[step] && !(reads_colors && (round->scene->features & FEATURE_SPECTRA));
}

// Lanes have the first turn at each step.
LANE_STAGE void run_steps(Round *round) {
    Step last = STEP_DONE;
    for (Step step = earliest_step(round); step < STEP_TRACE; last = step, step = earliest_step(round)) {
        if (step != last && lanes_take(round, step)) {
            STEPS_IN_LANES[step](round);
        } else {
            run_singly(round, step);
        }
    }
}

// What a scene without FEATURE_LONG_PATHS never changes is not moved, as on a card.
LANE_STEP bool has_long_paths(const Batch *batch) {
    return batch->round.scene->shared_features & FEATURE_LONG_PATHS;
}

LANE_STEP void load_paths(const Batch *restrict batch, BounceLanes *restrict group, const Lanes *places) {
    const Path usual = {.medium = NONE};
    const size_t size = SHORT_PATH_QUADS * sizeof(Quad);
    Lanes *rest = BOUNCE_LANES(group, path) + size / sizeof(uint32_t);
    lanes_load(BOUNCE_LANES(group, path), batch->paths, sizeof(Path), size, places);
    if (has_long_paths(batch)) {
        lanes_load(rest, (const char *)batch->paths + size, sizeof(Path), sizeof(Path) - size, places);
    } else {
        lanes_fill(rest, (const char *)&usual + size, sizeof(Path) - size);
    }
}

// The last is a constant.
LANE_STEP void load_bounces(Batch *restrict batch, const PathList *restrict list, bool are_new) {
    const Pass pass = *batch->round.pass;
    const Step first_step = step_first(&pass);
    BounceLanes *group = batch->round.groups;
    EACH_GROUP (first, list) {
        const Group paths = group_at(list, first);
        LANES_LOAD(BOUNCE_LANES(group, sample), batch->samples, &paths.items);
        if (are_new) {
            *BOUNCE_LANES(group, path.slot) = LANES_LOAD_WORD(batch->paths, slot, &paths.items);
        } else {
            load_paths(batch, group, &paths.items);
            LANES_LOAD(BOUNCE_LANES(group, hit), batch->hits, &paths.items);
        }
        *BOUNCE_LANES(group, place) = paths.items;
        EACH_LANE (lane) {
            const Bounce bounce = BOUNCE_IN(group, lane);
            const Step step =
                are_new ? first_step : step_after_trace(&pass, &bounce.path, bounce.hit.primitive);
            group->steps.of[lane] = lane < paths.count ? step : STEP_DONE;
            group->paths.of[lane] = lane < paths.count ? paths.items.of[lane] : SPARE_PATH;
            BOUNCE_LANES(group, shadow.step)->of[lane] = SHADOW_DONE;
        }
        group++;
    }
    batch->round.end = group;
}

// Puts each path on the list of the living or of the vacant, and perhaps on that of the shadowed too. The
// last is a constant.
LANE_STEP void store_group(Batch *restrict batch, const Pass *pass, const BounceLanes *group, bool is_long) {
    const uint32_t living = lanes_at(&group->steps, STEP_TRACE);
    const uint32_t shadowed = lanes_at(BOUNCE_LANES(group, shadow.step), SHADOW_TEST);
    if (living) {
        Lanes rays[WORDS_IN(Ray)];
        EACH_LANE (lane) {
            const Bounce bounce = BOUNCE_IN(group, lane);
            LANE_PUT(rays, lane, path_ray(&bounce.path, is_long ? bounce_hash(pass, &bounce) : 0));
        }
        lanes_store(batch->rays, sizeof(Ray), is_long ? sizeof(Ray) : offsetof(Ray, hash), &group->paths,
                    rays);
        lanes_store(batch->paths, sizeof(Path), (is_long ? PATH_QUADS : SHORT_PATH_QUADS) * sizeof(Quad),
                    &group->paths, BOUNCE_LANES(group, path));
    }
    if (shadowed) {
        lanes_store(batch->shadows, sizeof(Shadow),
                    (is_long ? SHADOW_QUADS : SHORT_SHADOW_QUADS) * sizeof(Quad), &group->paths,
                    BOUNCE_LANES(group, shadow));
    }
    list_add(&batch->living, &group->paths, living);
    list_add(&batch->shadowed, &group->paths, shadowed);
    list_add(&batch->vacant, &group->paths,
             first_lanes(LANE_COUNT) & ~(living | lanes_at(&group->paths, SPARE_PATH)));
}

LANE_STAGE void store_bounces(Batch *restrict batch) {
    const Pass pass = *batch->round.pass;
    for (const BounceLanes *group = batch->round.groups; group < batch->round.end; group++) {
        if (has_long_paths(batch)) {
            store_group(batch, &pass, group, true);
        } else {
            store_group(batch, &pass, group, false);
        }
    }
}

// Takes the listed paths through their steps, as far as their next rays. The last is a constant.
LANE_STEP void advance(Batch *restrict batch, const PathList *list, bool are_new) {
    load_bounces(batch, list, are_new);
    run_steps(&batch->round);
    store_bounces(batch);
}

// Of the hits of a group, with a bit for each among `present`. Vertices are asked for well before their use.
LANE_STEP Lanes find_ranks(const Batch *batch, const Group *group, uint64_t *present) {
    const GeometryTables *geometry = &batch->round.scene->geometry;
    Lanes ranks;
    for (uint32_t lane = 0; lane < LANE_COUNT; lane++) {
        const uint32_t primitive = batch->hits[group->items.of[lane]].primitive;
        const uint32_t unless_missed = (uint32_t)(primitive == NONE) - 1;
        const Primitive *met = &geometry->primitives[primitive & unless_missed];
        ranks.of[lane] = geometry->routes[met->mesh].rank & unless_missed;
        *present |= 1ULL << ranks.of[lane];
        for (int corner = 0; batch->launch->has_many_vertices && corner < 3; corner++) {
            __builtin_prefetch(geometry->vertices + met->corners[corner]);
        }
    }
    return ranks;
}

// By their ranks, so that the paths of a group need the same code.
LANE_STEP void sort_hits(const Batch *restrict batch, const PathList *restrict list,
                         PathList *restrict sorted) {
    Lanes ranks[BATCH_SIZE / LANE_COUNT];
    uint64_t present = 0;
    EACH_GROUP (first, list) {
        const Group group = group_at(list, first);
        ranks[first / LANE_COUNT] = find_ranks(batch, &group, &present);
    }
    sorted->count = 0;
    for (; present != 0; present &= present - 1) {
        EACH_GROUP (first, list) {
            Lanes paths;
            memcpy(&paths, list->paths + first, sizeof paths);
            const uint32_t set = lanes_at(&ranks[first / LANE_COUNT], __builtin_ctzll(present));
            list_add(sorted, &paths, set & first_lanes(list->count - first));
        }
    }
}

LANE_STAGE void shade_living(Batch *restrict batch) {
    PathList sorted = batch->living;
    if (batch->launch->has_geometry) {
        sort_hits(batch, &batch->living, &sorted);
    }
    batch->living.count = 0;
    advance(batch, &sorted, false);
}

static RayList shadow_rays(const Batch *batch, const PathList *list) {
    return (RayList){&batch->shadows->ray, sizeof(Shadow), list->paths, list->count};
}

static void list_push(PathList *list, uint32_t path) {
    list->paths[list->count++] = path;
}

static void admit_light(const Batch *batch, const PathList *list) {
    for (uint32_t entry = 0; entry < list->count; entry++) {
        shadow_admit(batch->round.pass, &batch->shadows[list->paths[entry]]);
    }
}

// For lists by step. The paths' hits are spent, so their places serve.
static void follow_shadows(Batch *batch, PathList *waiting) {
    while (waiting[SHADOW_SEEK].count + waiting[SHADOW_CROSS].count > 0) {
        const ShadowStep step = waiting[SHADOW_CROSS].count > 0 ? SHADOW_CROSS : SHADOW_SEEK;
        const PathList list = waiting[step];
        waiting[step].count = 0;
        if (step == SHADOW_SEEK) {
            cpu_trace_closest(batch->launch->tracer, shadow_rays(batch, &list), batch->hits);
        }
        for (uint32_t entry = 0; entry < list.count; entry++) {
            Shadow *shadow = &batch->shadows[list.paths[entry]];
            const Hit hit =
                step == SHADOW_SEEK ? batch->hits[list.paths[entry]] : hit_nothing(shadow->ray.reach);
            list_push(&waiting[shadow_cross_singly(batch->round.scene, batch->round.pass, shadow, hit)],
                      list.paths[entry]);
        }
    }
}

// Whether a ray is blocked cannot be predicted, so the admitted ones are listed without a branch.
static void settle_shadows(Batch *batch) {
    PathList waiting[SHADOW_STEP_COUNT];
    for (int step = 0; step < SHADOW_STEP_COUNT; step++) {
        waiting[step].count = 0;
    }
    uint32_t blockers[BATCH_SIZE];
    cpu_trace_any(batch->launch->tracer, shadow_rays(batch, &batch->shadowed), blockers);
    uint32_t admitted = 0;
    for (uint32_t entry = 0; entry < batch->shadowed.count; entry++) {
        const uint32_t path = batch->shadowed.paths[entry];
        const ShadowStep step = shadow_after_test(batch->round.scene, batch->round.pass,
                                                  batch->shadows[path].medium, blockers[path]);
        waiting[SHADOW_ADMIT].paths[admitted] = path;
        admitted += step == SHADOW_ADMIT;
        if (step == SHADOW_SEEK || step == SHADOW_CROSS || step == SHADOW_SPLAT) {
            list_push(&waiting[step], path);
        }
    }
    waiting[SHADOW_ADMIT].count = admitted;
    batch->shadowed.count = 0;
    follow_shadows(batch, waiting);
    admit_light(batch, &waiting[SHADOW_ADMIT]);
    shadows_splat_singly(batch->round.scene, batch->round.pass, batch->shadows, waiting[SHADOW_SPLAT].paths,
                         waiting[SHADOW_SPLAT].count);
}

static bool supply_renew(Supply *supply, CpuLaunch *launch) {
    const uint32_t samples = launch->pass->samples_per_item;
    const uint32_t count = launch->pass->item_count * samples;
    const uint32_t first = supply->is_spent ? count : atomic_fetch_add(&launch->slots_taken, SLOTS_IN_A_RUN);
    if (first >= count) {
        supply->is_spent = true;
        return false;
    }
    *supply =
        (Supply){first, film_at_most(first + SLOTS_IN_A_RUN, count), first / samples, first % samples, false};
    return true;
}

// New paths start in whole vectors, and the places that are left over wait for the next round.
static void supply_slots(Batch *batch, PathList *started) {
    Supply *supply = &batch->supply;
    const Pass *pass = batch->round.pass;
    const uint32_t wanted = batch->vacant.count - batch->vacant.count % LANE_COUNT;
    started->count = 0;
    while (started->count < wanted && (supply->next < supply->end || supply_renew(supply, batch->launch))) {
        if (slot_needs_path(pass, supply->next)) {
            const uint32_t path = batch->vacant.paths[--batch->vacant.count];
            batch->paths[path].slot = supply->next;
            batch->samples[path] = sample_of_item(pass, supply->item, supply->sample);
            list_push(started, path);
        }
        supply->next++;
        if (++supply->sample == pass->samples_per_item) {
            supply->item++;
            supply->sample = 0;
        }
    }
}

LANE_STAGE void start_paths(Batch *restrict batch) {
    PathList started;
    supply_slots(batch, &started);
    advance(batch, &started, true);
}

static void fill_slots(CpuLaunch *launch) {
    Batch batch = {
        .round = {.scene = &launch->scene, .pass = &batch.pass}, .pass = *launch->pass, .launch = launch};
    batch.pass.walks = batch.walks;
    for (uint32_t path = 0; path < BATCH_SIZE; path++) {
        list_push(&batch.vacant, path);
    }
    while (batch.living.count > 0 || !batch.supply.is_spent) {
        const RayList bounced = {batch.rays, sizeof(Ray), batch.living.paths, batch.living.count};
        start_paths(&batch);
        const RayList new = {batch.rays, sizeof(Ray), batch.living.paths + bounced.count,
                             batch.living.count - bounced.count};
        cpu_trace_closest(launch->tracer, bounced, batch.hits);
        if (pass_spreads_light(launch->pass)) {
            cpu_trace_closest(launch->tracer, new, batch.hits);
        } else {
            cpu_trace_closest_together(launch->tracer, new, batch.hits);
        }
        shade_living(&batch);
        settle_shadows(&batch);
    }
}

#endif
