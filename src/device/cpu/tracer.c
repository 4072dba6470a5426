#include "device/cpu/tracer.h"

#include "device/cpu/lane_walk.h"

// Above this, Embree's tree is built so much sooner, and in so much less memory, that it wins.
static const size_t MOST_LANE_PRIMITIVES = 1500000;

// Alpha needs a callback, and the rays of a scene with interfaces come one at a time.
static bool lanes_serve(const CompiledScene *compiled) {
    return HAS_LANE_WALK && compiled->scene->instances.count == 0 &&
           !(compiled->tables.features & (FEATURE_ALPHA | FEATURE_INTERFACES)) &&
           compiled->scene->primitives.count <= MOST_LANE_PRIMITIVES;
}

bool cpu_tracer_create(CpuTracer *tracer, const CompiledScene *compiled, int thread_count, Error *error) {
    *tracer = (CpuTracer){0};
    if (lanes_serve(compiled)) {
        return lane_tree_build(&tracer->tree, compiled, thread_count, error);
    }
    tracer->embree = embree_scene_create(compiled, thread_count, error);
    return tracer->embree != NULL;
}

void cpu_tracer_free(CpuTracer *tracer) {
    embree_scene_free(tracer->embree);
    lane_tree_free(&tracer->tree);
}

void cpu_trace_closest(const CpuTracer *tracer, const Ray *rays, uint32_t count, Hit *hits) {
#if HAS_LANE_WALK
    if (!tracer->embree) {
        lanes_find_closest(&tracer->tree, rays, count, hits);
        return;
    }
#endif
    for (uint32_t index = 0; index < count; index++) {
        hits[index] = embree_closest(tracer->embree, &rays[index]);
    }
}

void cpu_trace_clear(const CpuTracer *tracer, const Ray *rays, uint32_t count, bool *are_clear) {
#if HAS_LANE_WALK
    if (!tracer->embree) {
        lanes_find_clear(&tracer->tree, rays, count, are_clear);
        return;
    }
#endif
    for (uint32_t index = 0; index < count; index++) {
        are_clear[index] = !embree_is_blocked(tracer->embree, &rays[index]);
    }
}
