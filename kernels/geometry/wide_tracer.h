// Answers trace.h from the 8-wide tree, a whole ray at a time.
#ifndef KERNELS_GEOMETRY_WIDE_TRACER_H
#define KERNELS_GEOMETRY_WIDE_TRACER_H

#include "kernels/geometry/trace.h"
#include "kernels/geometry/traversal.h"

struct Tracer {
    const SceneTables *scene;
};

KERNEL Hit wide_trace(const SceneTables *scene, const Ray *ray, bool any_hit) {
    Traversal walk;
    Siblings stack[WIDE_STACK_SIZE];
    traversal_begin(&walk, ray);
    while (traversal_step(&walk, stack, scene, any_hit)) {
    }
    return walk.hit;
}

KERNEL Hit trace_closest(const Tracer *tracer, const Ray *ray) {
    return wide_trace(tracer->scene, ray, false);
}

KERNEL bool trace_is_blocked(const Tracer *tracer, const Ray *ray) {
    return wide_trace(tracer->scene, ray, true).primitive != NONE;
}

#endif
