// A batch's rounds. Compiled once for each width of vectors, under MASK_LANES and with VARIANT_NAME set.
#include "device/cpu/lanes/variant.h"

#include "device/cpu/lanes/draws.h"
#include "device/cpu/lanes/fold.h"
#include "device/cpu/lanes/images.h"
#include "device/cpu/lanes/lights.h"
#include "device/cpu/lanes/scatter.h"
#include "device/cpu/lanes/surfaces.h"

#if LANE_COUNT >= 8
#include "device/cpu/lanes/packets.h"
#include "device/cpu/lanes/walks.h"
#endif

#ifndef VARIANT_NAME
#define VARIANT_NAME lanes_variant_NARROW
#endif

_Static_assert(FITS_LANES(Path) && FITS_LANES(Shadow) && FITS_LANES(LaneQuadric), "raise MOST_QUADS");
_Static_assert(FITS_LANES_EXACTLY(Vertex) && FITS_LANES_EXACTLY(Primitive) && FITS_LANES_EXACTLY(Route) &&
                   FITS_LANES_EXACTLY(MaterialRecord) && FITS_LANES_EXACTLY(ImageLookup) &&
                   FITS_LANES_EXACTLY(TexelGrid) && FITS_LANES_EXACTLY(LocalLight) &&
                   FITS_LANES_EXACTLY(LightCluster) && FITS_LANES_EXACTLY(SampleSlot),
               "their tables have no memory behind them");

enum {
    // Taken from the launch at once.
    SLOTS_IN_A_RUN = 1024
};

// The slots that a batch has taken and not yet started.
typedef struct {
    uint32_t next, end;
    uint32_t item, sample; // of the next
    bool is_spent;
} Supply;

static bool supply_renew(Supply *supply, CpuLaunch *launch) {
    const uint32_t samples = launch->pass->samples_per_item;
    const uint32_t count = launch->pass->item_count * samples;
    const uint32_t first = supply->is_spent ? count : atomic_fetch_add(&launch->slots_taken, SLOTS_IN_A_RUN);
    if (first >= count) {
        supply->is_spent = true;
        return false;
    }
    const uint32_t end = count - first < SLOTS_IN_A_RUN ? count : first + SLOTS_IN_A_RUN;
    *supply = (Supply){first, end, first / samples, first % samples, false};
    return true;
}

// Gives slots to the listed places, and cuts the list short if they run out.
static void supply_slots(Supply *supply, CpuLaunch *launch, Batch *batch, PathList *list) {
    const Pass *pass = launch->pass;
    for (uint32_t entry = 0; entry < list->count; entry++) {
        if (supply->next == supply->end && !supply_renew(supply, launch)) {
            list->count = entry;
            return;
        }
        const uint32_t path = list->paths[entry];
        batch->paths[path].slot = supply->next++;
        batch->seeds[path].name = sample_of_item(pass, supply->item, supply->sample++);
        batch->values[path] = (SampleSlot){0};
        if (supply->sample == pass->samples_per_item) {
            supply->item++;
            supply->sample = 0;
        }
    }
}

static void each_singly(Batch *batch, const PathList *list, PathStep *step) {
    for (uint32_t entry = 0; entry < list->count; entry++) {
        step(batch, list->paths[entry]);
    }
}

static RayList rays_of_paths(const Batch *batch, const PathList *list) {
    return (RayList){batch->paths, sizeof(Path), list->paths, list->count};
}

// New paths take the places of those that have ended, so that the lanes stay full. They start in whole
// vectors, and the places that are left over wait for the next round.
static void start_more_paths(Batch *batch, Supply *supply, CpuLaunch *launch, PathList *vacant) {
    PathList started;
    started.count = vacant->count - vacant->count % LANE_COUNT;
    vacant->count -= started.count;
    memcpy(started.paths, vacant->paths + vacant->count, started.count * sizeof *started.paths);
    supply_slots(supply, launch, batch, &started);
    if (lanes_can_start(launch)) {
        start_paths(batch, &started);
    } else {
        each_singly(batch, &started, launch->singly->start);
    }
    cpu_trace_closest_together(launch->tracer, rays_of_paths(batch, &started), batch->hits);
    list_append(&batch->living, &started);
}

static void log_bounces(Batch *batch, const PathList *list) {
    for (uint32_t entry = 0; entry < list->count; entry++) {
        const uint32_t path = list->paths[entry];
        if (path_is_logged(batch->pass, &batch->paths[path])) {
            path_log(batch->pass, &batch->paths[path], batch->values[path].value);
        }
    }
}

// Takes them off the list.
static void advance_paths_in_media(Batch *batch, PathList *list) {
    const uint32_t count = list->count;
    list->count = 0;
    for (uint32_t entry = 0; entry < count; entry++) {
        const uint32_t path = list->paths[entry];
        if (batch->paths[path].medium != NONE) {
            batch->launch->singly->cross_medium(batch, path);
        } else {
            list_push(list, path);
        }
    }
}

static void meet_single_needs(Batch *batch, const PathList *needing) {
    const SingleSteps *singly = batch->launch->singly;
    const FarLight *sky = sky_for_lanes(&batch->scene->lights);
    if (sky) {
        see_sky(batch, &needing[NEED_SKY], sky);
    } else if (batch->scene->lights.far_count > 0) {
        each_singly(batch, &needing[NEED_SKY], singly->see_sky);
    }
    each_singly(batch, &needing[NEED_EMISSION], singly->see_emitter);
    for (uint32_t entry = 0; entry < needing[NEED_ENDING].count; entry++) {
        batch->paths[needing[NEED_ENDING].paths[entry]].rays++;
    }
    list_append(&batch->ended, &needing[NEED_ENDING]);
    each_singly(batch, &needing[NEED_RARE_BOUNCE], singly->bounce);
    each_singly(batch, &needing[NEED_PREPARING], singly->prepare);
}

static void bounce_in_lanes(Batch *batch, Bounces *bounces, const PathList *needing) {
    bounces_list(bounces, needing);
    find_surfaces(batch, bounces);
    read_byte_images(batch->scene, bounces);
    if (batch->pass->guide.steps) {
        find_guide_cells(&batch->pass->guide, bounces);
    }
    draw_numbers(batch, bounces);
    sample_lights(batch, bounces);
    scatter(batch, bounces);
}

// Takes each living path from its hit to its next ray, or to its end.
static void advance_living(Batch *batch, Bounces *bounces) {
    PathList traced = batch->living;
    batch->living.count = 0;
    if (batch->pass->guide.log) {
        log_bounces(batch, &traced);
    }
    if (batch->launch->features & FEATURE_MEDIA) {
        advance_paths_in_media(batch, &traced);
    }
    PathList needing[NEED_COUNT];
    sort_hits(batch, &traced, needing);
    meet_single_needs(batch, needing);
    bounce_in_lanes(batch, bounces, needing);
}

static void trace_shadows(Batch *batch) {
    const RayList rays = {batch->shadows, sizeof(Shadow), batch->shadowed.paths, batch->shadowed.count};
    PathList lit;
    lit.count = cpu_trace_clear(batch->launch->tracer, rays, lit.paths);
    for (uint32_t entry = 0; entry < lit.count; entry++) {
        batch_add_light(batch, lit.paths[entry], batch->shadows[lit.paths[entry]].radiance);
    }
    batch->shadowed.count = 0;
}

static void store_ended(Batch *batch, PathList *vacant) {
    for (uint32_t entry = 0; entry < batch->ended.count; entry++) {
        const uint32_t path = batch->ended.paths[entry];
        path_store(batch->pass, &batch->paths[path], batch->values[path].value);
    }
    list_append(vacant, &batch->ended);
    batch->ended.count = 0;
}

static void fill_slots(CpuLaunch *launch) {
    Batch batch = {.launch = launch, .scene = launch->scene, .pass = launch->pass};
    Bounces bounces = {0};
    Supply supply = {0};
    PathList vacant = {0};
    for (uint32_t path = 0; path < BATCH_SIZE; path++) {
        list_push(&vacant, path);
    }
    start_more_paths(&batch, &supply, launch, &vacant);
    while (batch.living.count > 0) {
        advance_living(&batch, &bounces);
        trace_shadows(&batch);
        store_ended(&batch, &vacant);
        cpu_trace_closest(launch->tracer, rays_of_paths(&batch, &batch.living), batch.hits);
        start_more_paths(&batch, &supply, launch, &vacant);
    }
}

#if LANE_COUNT >= 8
const LaneVariant VARIANT_NAME = {fill_slots, fold_pixels, find_closest, find_closest_together, find_clear};
#else
const LaneVariant VARIANT_NAME = {.fill_slots = fill_slots, .fold_pixels = fold_pixels};
#endif
