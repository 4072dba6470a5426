// The steps of a path, one path at a time, under each feature mask.
#ifndef DEVICE_CPU_VARIANT_H
#define DEVICE_CPU_VARIANT_H

#include "device/cpu/batch.h"
#include "device/host.h"

extern const SingleSteps cpu_variant_PLAIN, cpu_variant_COMMON, cpu_variant_LARGE, cpu_variant_RICH,
    cpu_variant_GENERIC;

// Fills a range of a CpuLaunch's slots with no batch, whatever the scene and the layer.
RangeTask cpu_trace_whole_paths;

#endif
