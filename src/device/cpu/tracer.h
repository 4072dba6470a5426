// The CPU's answers to rays, many at a time: from its own tree where that serves the scene, or from Embree.
#ifndef DEVICE_CPU_TRACER_H
#define DEVICE_CPU_TRACER_H

#include "device/cpu/embree_scene.h"
#include "device/cpu/lane_tree.h"

typedef struct {
    EmbreeScene *embree; // NULL if the tree is used
    LaneTree tree;
} CpuTracer;

// Free it also if this fails.
bool cpu_tracer_create(CpuTracer *tracer, const CompiledScene *compiled, int thread_count, Error *error);
void cpu_tracer_free(CpuTracer *tracer);

void cpu_trace_closest(const CpuTracer *tracer, const Ray *rays, uint32_t count, Hit *hits);
void cpu_trace_clear(const CpuTracer *tracer, const Ray *rays, uint32_t count, bool *are_clear);

#endif
