// What the devices decide alike: which variant of the kernels runs a pass, and how a wave goes through its
// queues.
#ifndef DEVICE_PLAN_H
#define DEVICE_PLAN_H

#include "device/device.h"
#include "kernels/path/queues.h"

enum {
    VARIANT_COUNT = 5,
};

// Those that matter to tracing a ray, as against shading its hit.
enum {
    TRACING_FEATURES = FEATURE_QUADRICS | FEATURE_INSTANCES | FEATURE_MOTION | FEATURE_ALPHA,
};

uint32_t pass_features(const SceneTables *scene, const Pass *pass);

// The first of the masks in kernels/platform.h that covers the features.
int variant_for(uint32_t features);

// For Device.wave_rounds: none for a scene with more media than a queue can name.
uint32_t wave_rounds_for(const CompiledScene *compiled, uint32_t usual);

// How many bounces of this pass go through queues; 0 if it is traced whole.
uint32_t pass_wave_rounds(const Device *device, const SceneTables *scene, const Pass *pass);

// A wave's queues in the device's memory.
typedef struct {
    Record *records;
    RoundCounts *counts;
    uint32_t capacity;
} WaveMemory;

// Makes room for waves of this many paths.
bool wave_memory_reserve(Device *device, WaveMemory *memory, uint32_t capacity, Error *error);
void wave_memory_release(Device *device, WaveMemory *memory);

// The two path queues change places from one round to the next.
Wave wave_in_round(const WaveMemory *memory, uint32_t first_slot, uint32_t round);

// Keeps the device's count of its memory.
void device_count_allocation(Device *device, size_t size);

#endif
