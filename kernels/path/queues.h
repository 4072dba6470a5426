// The queues through which a card takes a wave of paths. A queue has an array for each quad of its structs,
// so that neighbouring lanes read neighbouring memory and a stage reads only the quads that it needs.
#ifndef KERNELS_PATH_QUEUES_H
#define KERNELS_PATH_QUEUES_H

#include "kernels/path/state.h"

typedef enum {
#define SHADER_NAME(NAME) SHADER_##NAME,
    SHADING_MASKS(SHADER_NAME)
#undef SHADER_NAME
    SHADER_COUNT,
} Shader;

// Lists of a queue's entries. The first are those of the shaders.
enum {
    LIST_TRAVELLING = SHADER_COUNT,
    LIST_SHADOWS_IN_MEDIA,
    LIST_SPLATS,
    LIST_COUNT,
    LIST_OF_SLOTS, // all the pass's, which needs no array
};

// How full the queues are for one round of the stages, and how far tracing has got in them.
typedef struct {
    ALIGNED(16) uint32_t paths;
    uint32_t shadows; // from the round before
    uint32_t paths_taken;
    uint32_t shadows_taken;
    uint32_t listed[LIST_COUNT];
} RoundCounts;

// One round: trace `paths` into `hits`, then shade them into `next_paths` and `shadows`. Arrays that the pass
// has no use for are NULL.
typedef struct {
    Quad *paths[PATH_QUADS];
    Quad *next_paths[PATH_QUADS];
    Walk *next_walks; // the pass has those of `paths`
    Quad *hits;
    float *distances; // of the hits, which only media need
    Quad *shadows[SHADOW_QUADS];
    uint32_t *lists[LIST_COUNT];
    RoundCounts *counts; // this round's; the next round's follow
} Wave;

// The one argument of each stage.
typedef struct {
    SceneTables scene;
    Pass pass;
    Wave wave;
    uint32_t first_slot, new_paths; // for starting
    uint32_t list;                  // whose entries the stage takes, or NONE for all paths
} Launch;

// The first whose mask covers the features.
KERNEL Shader shader_for(uint32_t features) {
#define TAKE_IF_COVERING(NAME)                      \
    if ((features & ~(uint32_t)MASK_##NAME) == 0) { \
        return SHADER_##NAME;                       \
    }
    SHADING_MASKS(TAKE_IF_COVERING)
#undef TAKE_IF_COVERING
    return SHADER_GENERIC;
}

// The quads from `short_count` on keep their values where the pass does not move them.
KERNEL void quads_get(void *item, Quad *const *arrays, uint32_t index, uint32_t short_count, uint32_t count) {
    UNROLLED
    for (uint32_t quad = 0; quad < count; quad++) {
        if (quad < short_count || (HAS(FEATURE_LONG_PATHS) && arrays[quad])) {
            const Quad words = arrays[quad][index];
            memcpy((Quad *)item + quad, &words, sizeof words);
        }
    }
}

KERNEL void quads_put(Quad *const *arrays, uint32_t index, const void *item, uint32_t short_count,
                      uint32_t count) {
    UNROLLED
    for (uint32_t quad = 0; quad < count; quad++) {
        if (quad < short_count || (HAS(FEATURE_LONG_PATHS) && arrays[quad])) {
            Quad words;
            memcpy(&words, (const Quad *)item + quad, sizeof words);
            arrays[quad][index] = words;
        }
    }
}

KERNEL Path queue_get_path(Quad *const *queue, uint32_t index) {
    Path path;
    memset(&path, 0, sizeof path);
    path.medium = NONE;
    quads_get(&path, queue, index, SHORT_PATH_QUADS, PATH_QUADS);
    return path;
}

KERNEL void queue_put_path(Quad *const *queue, uint32_t index, const Path *path) {
    quads_put(queue, index, path, SHORT_PATH_QUADS, PATH_QUADS);
}

// With what the path has in memory.
KERNEL void queue_put_next(const Launch *launch, uint32_t index, const Bounce *bounce) {
    const Wave *wave = &launch->wave;
    queue_put_path(wave->next_paths, index, &bounce->path);
    if (path_is_walking(&bounce->path)) {
        wave->next_walks[index] = launch->pass.walks[bounce->place];
    }
}

KERNEL Shadow queue_get_shadow(const Wave *wave, uint32_t index) {
    Shadow shadow;
    memset(&shadow, 0, sizeof shadow);
    shadow.medium = NONE;
    shadow.share = 1;
    quads_get(&shadow, wave->shadows, index, SHORT_SHADOW_QUADS, SHADOW_QUADS);
    return shadow;
}

KERNEL void queue_put_shadow(const Wave *wave, uint32_t index, const Shadow *shadow) {
    quads_put(wave->shadows, index, shadow, SHORT_SHADOW_QUADS, SHADOW_QUADS);
}

KERNEL Hit queue_get_hit(const Wave *wave, uint32_t index) {
    const Quad quad = wave->hits[index];
    const Hit hit = {wave->distances ? wave->distances[index] : INFINITY,
                     {float_from_bits(quad.words[0]), float_from_bits(quad.words[1])},
                     quad.words[2],
                     quad.words[3]};
    return hit;
}

KERNEL void queue_put_hit(const Wave *wave, uint32_t index, const Hit *hit) {
    const Quad quad = {
        {float_bits(hit->weights.x), float_bits(hit->weights.y), hit->primitive, hit->instance}};
    wave->hits[index] = quad;
    if (wave->distances) {
        wave->distances[index] = hit->distance;
    }
}

#endif
