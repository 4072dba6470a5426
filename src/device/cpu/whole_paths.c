// Paths that batches do not carry: those of a scene with interfaces, and of the layers other than radiance.
#include "device/cpu/variant.h"

#include "kernels/path/whole.h"

struct Tracer {
    const CpuTracer *cpu;
};

KERNEL Hit trace_closest(const Tracer *tracer, const Ray *ray) {
    Hit hit;
    cpu_trace_closest(tracer->cpu, lone_ray(ray), &hit);
    return hit;
}

KERNEL bool trace_is_blocked(const Tracer *tracer, const Ray *ray) {
    uint32_t clear;
    return cpu_trace_clear(tracer->cpu, lone_ray(ray), &clear) == 0;
}

void cpu_trace_whole_paths(const void *context, uint32_t first, uint32_t end) {
    const CpuLaunch *launch = context;
    const Tracer tracer = {launch->tracer};
    for (uint32_t slot = first; slot < end; slot++) {
        path_finish(&tracer, launch->scene, launch->pass, path_start(launch->scene, launch->pass, slot),
                    splat(0));
    }
}
