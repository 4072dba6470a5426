// Compiled once for each mask, with KERNEL_FEATURES and VARIANT_NAME set.
#include "device/cpu/variant.h"

#include "device/cpu/batch.h"

#ifndef VARIANT_NAME
#define VARIANT_NAME cpu_variant_GENERIC
#endif

struct Tracer {
    const CpuTracer *cpu;
};

KERNEL Hit trace_closest(const Tracer *tracer, const Ray *ray) {
    Hit hit;
    cpu_trace_closest(tracer->cpu, ray, 1, &hit);
    return hit;
}

KERNEL bool trace_is_blocked(const Tracer *tracer, const Ray *ray) {
    bool is_clear;
    cpu_trace_clear(tracer->cpu, ray, 1, &is_clear);
    return !is_clear;
}

static void trace_whole_paths(const CpuLaunch *launch, uint32_t first, uint32_t end) {
    const Tracer tracer = {launch->tracer};
    for (uint32_t slot = first; slot < end; slot++) {
        path_finish(&tracer, launch->scene, launch->pass, path_start(launch->scene, launch->pass, slot),
                    splat(0));
    }
}

void VARIANT_NAME(const void *context, uint32_t first, uint32_t end) {
    const CpuLaunch *launch = context;
    if (scene_has_interfaces(launch->scene) ||
        (HAS(FEATURE_LAYERS) && launch->pass->layer != LAYER_RADIANCE)) {
        trace_whole_paths(launch, first, end);
        return;
    }
    for (; end - first > BATCH_SIZE; first += BATCH_SIZE) {
        batch_trace(launch, first, BATCH_SIZE);
    }
    batch_trace(launch, first, end - first);
}
