// The path tracer on the CPU, under each feature mask.
#ifndef DEVICE_CPU_VARIANT_H
#define DEVICE_CPU_VARIANT_H

#include "device/cpu/tracer.h"
#include "device/host.h"

typedef struct {
    const CpuTracer *tracer;
    const SceneTables *scene;
    const Pass *pass;
} CpuLaunch;

// Each traces a range of the slots of a CpuLaunch.
RangeTask cpu_variant_PLAIN, cpu_variant_COMMON, cpu_variant_LARGE, cpu_variant_RICH, cpu_variant_GENERIC;

#endif
