// A pass: some samples of some pixels, each traced into a slot of its own.
#ifndef KERNELS_PASS_H
#define KERNELS_PASS_H

#include "kernels/camera/tables.h"
#include "kernels/emission/tables.h"
#include "kernels/guide/tables.h"
#include "kernels/sampler.h"

typedef struct {
    ALIGNED(8) uint16_t x;
    uint16_t y; // in the whole frame, from the top
    uint32_t first_sample;
} PassItem;

typedef struct SampleSlot {
    ALIGNED(16) Spectrum value; // may be NaN or infinite, which the film counts and drops
    float rays;                 // how many were traced for it
} SampleSlot;

// What a sample's camera ray saw, for the layers of kernels/film/layers.h. Albedo and normal are of the first
// surface that is not a mirror or clear glass. Each value has been multiplied by the weight.
typedef struct {
    ALIGNED(16) Spectrum albedo;
    float weight; // the pixel filter's; NaN if a medium or roulette came before the path could see
    Vec3 normal;
    float depth; // the distance to the first surface, or 0
} Sight;

// What a sample's camera ray saw of a background that is hidden.
typedef struct {
    ALIGNED(8)
    float clearness;  // the weight with which it reached the sky, or a floor that shows only shadows
    float open_light; // on that floor, its slot gets this unless it is in shadow
} Backdrop;

// The first surface on a sample's camera ray.
typedef struct {
    Vec3 position;
    uint32_t primitive; // NONE if there is none
    uint32_t instance;  // or NONE
} Spot;

typedef enum {
    PASS_GATHERS_LIGHT, // and fills the sights, if there are any
    PASS_LOOKS,         // fills only the sights or the spots, with no media and no roulette
    PASS_LOOKS_AGAIN,   // the same, for the samples whose sight was lost
    PASS_SPREADS_LIGHT, // starts its paths at the lights, and has splats in place of slots
} PassPurpose;

// Slot i * samples_per_item + s gets sample first_sample + items[i].first_sample + s of item i's pixel.
// The pointers are to the device's memory.
typedef struct {
    Camera camera;
    SamplerSetup sampler;
    Guide guide;
    Rivalry rivalry;
    PassPurpose purpose;
    uint32_t max_depth;
    uint32_t camera_medium;
    Flag regularize;
    Flag hides_sky; // from the camera

    const PassItem *items;
    uint32_t item_count;
    uint32_t samples_per_item;
    uint32_t first_sample;
    SampleSlot *slots;
    Sight *sights;       // one for each slot, or NULL
    Backdrop *backdrops; // likewise
    Spot *spots;         // likewise; with them, a path ends at its first surface
    Splats splats;

    // A device that traces the pass sets it, with a place for each path under way, or leaves it NULL.
    struct Walk *walks;
} Pass;

KERNEL Flag pass_spreads_light(const Pass *pass) {
    return HAS(FEATURE_LIGHT_PATHS) && pass->purpose == PASS_SPREADS_LIGHT;
}

KERNEL SampleAddress sample_of_item(const Pass *pass, uint32_t index, uint32_t sample) {
    const PassItem item = pass->items[index];
    const SampleAddress address = {item.x, item.y, pass->first_sample + item.first_sample + sample};
    return address;
}

KERNEL SampleAddress sample_in_slot(const Pass *pass, uint32_t slot) {
    return sample_of_item(pass, slot / pass->samples_per_item, slot % pass->samples_per_item);
}

KERNEL bool slot_needs_path(const Pass *pass, uint32_t slot) {
    return pass->purpose != PASS_LOOKS_AGAIN || isnan(pass->sights[slot].weight);
}

// A slot has one path, and its steps come in turn, so this needs no atomics.
KERNEL void slot_add(SampleSlot *slots, uint32_t index, Spectrum light) {
    const SampleSlot before = slots[index];
    const SampleSlot after = {add(before.value, light), before.rays};
    slots[index] = after;
}

#endif
