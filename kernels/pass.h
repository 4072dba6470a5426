// A pass: some samples of some pixels, each traced into a slot of its own.
#ifndef KERNELS_PASS_H
#define KERNELS_PASS_H

#include "kernels/camera/tables.h"
#include "kernels/guide/tables.h"
#include "kernels/sampler.h"

typedef struct {
    ALIGNED(8) uint16_t x;
    uint16_t y; // in the whole frame, from the top
    uint32_t first_sample;
} PassItem;

typedef struct SampleSlot {
    ALIGNED(16) Vec3 value; // may be NaN or infinite, which the film counts and drops
    float rays;             // how many were traced for it
} SampleSlot;

// What the slots receive. Albedo and normal come from the first surface that is not a mirror or clear glass.
typedef enum {
    LAYER_RADIANCE,
    LAYER_ALBEDO,
    LAYER_NORMAL,
    LAYER_DEPTH, // the distance to the first surface, or 0
} Layer;

// Slot i * samples_per_item + s gets sample first_sample + items[i].first_sample + s of item i's pixel.
// The pointers are to the device's memory.
typedef struct {
    Camera camera;
    SamplerSetup sampler;
    Guide guide;
    Layer layer;
    uint32_t max_depth;
    uint32_t camera_medium;
    bool regularize;
    bool use_generic_kernel; // also for the default sampler, which has kernels of its own

    const PassItem *items;
    uint32_t item_count;
    uint32_t samples_per_item;
    uint32_t first_sample;
    SampleSlot *slots;
} Pass;

#endif
