// The two calls through which paths meet geometry.
#ifndef KERNELS_GEOMETRY_TRACE_H
#define KERNELS_GEOMETRY_TRACE_H

#include "kernels/geometry/ray.h"

// Each device defines these: wide_tracer.h for a card and its emulation, and device/cpu/variant.c for the
// CPU.
typedef struct Tracer Tracer;
KERNEL Hit trace_closest(const Tracer *tracer, const Ray *ray);
KERNEL bool trace_is_blocked(const Tracer *tracer, const Ray *ray);

#endif
