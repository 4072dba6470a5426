// Compiled once for each mask, with KERNEL_FEATURES and VARIANT_NAME set.
#include "device/cpu/variant.h"

#include "kernels/path/whole.h"

#ifndef VARIANT_NAME
#define VARIANT_NAME cpu_variant_GENERIC
#endif

struct Tracer {
    const EmbreeScene *embree;
};

KERNEL Hit trace_closest(const Tracer *tracer, const Ray *ray) {
    return embree_closest(tracer->embree, ray);
}

KERNEL bool trace_is_blocked(const Tracer *tracer, const Ray *ray) {
    return embree_is_blocked(tracer->embree, ray);
}

void VARIANT_NAME(const void *context, uint32_t first, uint32_t end) {
    const CpuLaunch *launch = context;
    const Tracer tracer = {launch->embree};
    for (uint32_t slot = first; slot < end; slot++) {
        path_finish(&tracer, launch->scene, launch->pass, path_start(launch->scene, launch->pass, slot),
                    splat(0));
    }
}
