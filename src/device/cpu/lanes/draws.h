// The default sampler's numbers, and the camera's rays that the first of them make.
#ifndef DEVICE_CPU_LANES_DRAWS_H
#define DEVICE_CPU_LANES_DRAWS_H

#include "device/cpu/lanes/bounces.h"

LANE_STEP Vec2 draw_pair(PathSeed seed, uint32_t dimension) {
    return default_sample_pair(seed.key, seed.name.index, dimension);
}

static inline bool lanes_can_start(const CpuLaunch *launch) {
    const uint32_t unusual = FEATURE_ANY_SAMPLER | FEATURE_RARE_CAMERAS | FEATURE_MOTION;
    return !(launch->features & unusual) && launch->pass->camera_medium == NONE &&
           launch->pass->camera.filter.warp != FILTER_WARP_SIGNED;
}

// `has_lens` is a constant.
LANE_STEP void start_group(Batch *restrict batch, const Group *group, const Pass *pass, bool has_lens) {
    Lanes paths[WORDS_IN(Path)];
    Lanes seeds[WORDS_IN(PathSeed)];
    const Lanes slots = LANES_LOAD_WORD(batch->paths, slot, &group->items);
    LANES_LOAD(seeds, batch->seeds, &group->items);
    const Camera *camera = &pass->camera;
    EACH_LANE (lane) {
        PathSeed seed = LANE_GET(PathSeed, seeds, lane);
        seed.key = path_sampler_make(&pass->sampler, seed.name.x, seed.name.y, seed.name.index).stream.key;
        const FilterSample in_pixel =
            filter_sample_unsigned(&camera->filter, draw_pair(seed, DIMENSION_PIXEL));
        const Vec2 on_lens = has_lens ? draw_pair(seed, DIMENSION_LENS) : make_vec2(0, 0);
        const CameraRay view = camera_ray_through(camera, seed.name.x, seed.name.y, in_pixel, on_lens, 0);
        LANE_PUT(paths, lane, path_from_camera(pass, slots.of[lane], view));
        LANE_PUT(seeds, lane, seed);
    }
    LANES_STORE(batch->paths, &group->items, paths);
    LANES_STORE(batch->seeds, &group->items, seeds);
}

// For paths that have their slots and names.
LANE_STAGE void start_paths(Batch *restrict batch, const PathList *restrict list) {
    const Pass pass = *batch->pass;
    EACH_GROUP (first, list) {
        const Group group = group_at(list, first);
        if (pass.camera.lens_radius > 0) {
            start_group(batch, &group, &pass, true);
        } else {
            start_group(batch, &group, &pass, false);
        }
    }
}

LANE_STAGE void draw_default_numbers(const Batch *restrict batch, Bounces *restrict bounces) {
    const Camera *camera = &batch->pass->camera;
    EACH_GROUP (first, &bounces->list) {
        const Group group = group_at(&bounces->list, first);
        Lanes seeds[WORDS_IN(PathSeed)];
        LANES_LOAD(seeds, batch->seeds, &group.items);
        EACH_LANE (lane) {
            const PathSeed seed = LANE_GET(PathSeed, seeds, lane);
            const uint32_t depth = LANE_GET(Path, bounces->paths, first + lane).depth;
            const Draws drawn = {draw_pair(seed, dimension_of_light(camera, depth)),
                                 draw_pair(seed, dimension_of_direction(camera, depth))};
            LANE_PUT(bounces->draws, first + lane, drawn);
        }
    }
}

static inline void draw_numbers(const Batch *batch, Bounces *bounces) {
    if (!(batch->launch->features & FEATURE_ANY_SAMPLER)) {
        draw_default_numbers(batch, bounces);
        return;
    }
    for (size_t entry = 0; entry < bounces->list.count; entry++) {
        const Path *path = &batch->paths[bounces->list.paths[entry]];
        LANE_PUT(bounces->draws, entry, batch->launch->singly->draw(batch->pass, path));
    }
}

#endif
