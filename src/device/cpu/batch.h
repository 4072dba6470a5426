// The paths that one thread has under way. They go through the steps of path_advance() together, sorted into
// lists by what each needs. Common steps run in vector lanes (lanes/), and the others a path at a time
// (variant.c). No path's value depends on the others.
#ifndef DEVICE_CPU_BATCH_H
#define DEVICE_CPU_BATCH_H

#include "device/cpu/routes.h"
#include "device/cpu/tracer.h"
#include "kernels/path/state.h"

#include <stdatomic.h>

enum {
    BATCH_SIZE = 256
};

// Lanes that hold no path write here.
#define SPARE_PATH BATCH_SIZE

// Places in a batch's arrays, with room for a whole vector after the last.
typedef struct {
    uint32_t count;
    uint32_t paths[BATCH_SIZE + MOST_LANES];
} PathList;

// Which sample a path is, and the default sampler's key for it.
typedef struct {
    SampleName name;
    uint32_t key;
} PathSeed;

// A bounce's numbers.
typedef struct {
    Vec2 for_light, for_direction;
} Draws;

// How far the choice of a light has got.
typedef struct {
    Vec2 sample;    // what is left of it
    uint32_t light; // a far one, a local one, or the first of some clusters
    float chance;
} LightPick;

typedef struct Batch Batch;
typedef void PathStep(Batch *batch, uint32_t path);
typedef LightSample LightStep(const SceneTables *scene, LightPick pick, Vec3 position);

// The steps that take one path at a time, under one feature mask.
typedef struct {
    PathStep *start;
    PathStep *cross_medium; // all the way from the hit to the next ray
    PathStep *see_sky;
    PathStep *see_emitter;
    PathStep *bounce;
    PathStep *prepare;
    Draws (*draw)(const Pass *pass, const Path *path);
    LightStep *sample_far_light;
    LightStep *sample_local_light;
} SingleSteps;

// One pass, which several threads share.
typedef struct CpuLaunch {
    const CpuTracer *tracer;
    const Route *routes;
    const SceneTables *scene;
    const Pass *pass;
    const SingleSteps *singly;
    uint32_t features;
    bool has_geometry;
    bool has_many_vertices; // more than stay in a cache
    atomic_uint slots_taken;
} CpuLaunch;

struct Batch {
    ALIGNED(CACHE_LINE_SIZE) Path paths[BATCH_SIZE + 1];
    Shadow shadows[BATCH_SIZE + 1];
    PathSeed seeds[BATCH_SIZE];
    SampleSlot values[BATCH_SIZE];
    Hit hits[BATCH_SIZE];
    Surface surfaces[BATCH_SIZE]; // these two only of paths that need preparing
    Coloring colorings[BATCH_SIZE];

    PathList living;   // with a ray, and then with its hit
    PathList shadowed; // with a shadow ray to trace
    PathList ended;

    const CpuLaunch *launch;
    const SceneTables *scene;
    const Pass *pass;
};

static inline void list_push(PathList *list, uint32_t path) {
    list->paths[list->count++] = path;
}

static inline void list_append(PathList *list, const PathList *more) {
    memcpy(list->paths + list->count, more->paths, more->count * sizeof *more->paths);
    list->count += more->count;
}

static inline void batch_add_light(Batch *batch, uint32_t path, Vec3 light) {
    batch->values[path].value = add(batch->values[path].value, light);
}

#endif
