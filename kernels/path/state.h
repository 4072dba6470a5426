// All that a path carries, listed once. Devices move these structs a quad of four words at a time without
// knowing their members, so a new member needs no other change.
#ifndef KERNELS_PATH_STATE_H
#define KERNELS_PATH_STATE_H

#include "kernels/light/sample.h"
#include "kernels/material/finish.h"
#include "kernels/pass.h"

typedef struct {
    ALIGNED(16) uint32_t words[4];
} Quad;

#define QUADS_IN(size) (((size) + sizeof(Quad) - 1) / sizeof(Quad))

// A path from one ray to the next. Until its first bounce, a light path has its source for a density, and
// that light's normal.
typedef struct {
    ALIGNED(16) Vec3 origin;
    uint32_t slot;
    Vec3 direction;
    uint32_t history; // its flags, and the two counts above them
    Spectrum throughput;
    float density;   // of the direction at the last bounce; 0 if light sampling could not have chosen it
    Vec3 normal;     // of that bounce's Receiver
    uint32_t scales; // two short floats: see path_roulette_scale() and path_rivalry()

    // A card moves the rest only under FEATURE_LONG_PATHS.
    float time;
    uint32_t medium;
    uint32_t crossings; // of boundaries between media, since the last bounce
    float travelled;    // from that bounce to the origin
} Path;

enum {
    PATH_HAS_BEEN_ROUGH = 1 << 0,
    PATH_IS_GUIDABLE = 1 << 1,   // the last bounce was of a kind that the guide serves
    PATH_HAS_TRAVELLED = 1 << 2, // through the medium around its present ray
    PATH_IS_LOOKING = 1 << 3,    // for the surface that goes into its Sight
    PATH_HAS_ENDED = 1 << 4,
    PATH_HAS_TALLIED = 1 << 5, // some of its rays, into its slot
    PATH_IS_HIDDEN = 1 << 6,   // a light path that no camera path can take
    PATH_IS_UNBENT = 1 << 7,   // a hidden one that has met only panes, as a shadow ray could
    PATH_IS_PARTED = 1 << 8,   // by glass, from all its wavelengths but the first
    PATH_IS_WALKING = 1 << 9,  // inside a solid, and has a Walk
    PATH_LAST_FLAG = PATH_IS_WALKING,

    PATH_ONE_RAY = 1 << 10, // rays that its slot has yet to hear of
    PATH_MANY_RAYS = 1 << 15,
    PATH_RAY_BITS = 0x3f * PATH_ONE_RAY,
    PATH_DEPTH_SHIFT = 16,
    PATH_ONE_BOUNCE = 1 << PATH_DEPTH_SHIFT,
};

// What fills the solid that a path walks in. Few paths have one, so it stays in memory, at the path's place.
typedef struct Walk {
    ALIGNED(16) Spectrum absorption;
    uint32_t material; // of the surfaces that bound it
    Spectrum scattering;
    uint32_t part; // of that material, if it is a mix
} Walk;

typedef enum {
    SHADOW_DONE,
    SHADOW_TEST, // tracing, for any hit
    SHADOW_SEEK, // tracing, for the nearest
    SHADOW_CROSS,
    SHADOW_ADMIT,
    SHADOW_SPLAT,
    SHADOW_STEP_COUNT,
} ShadowStep;

// Light that counts unless something is in the ray's way.
typedef struct {
    ALIGNED(16) Spectrum radiance;
    uint32_t slot;
    Ray ray; // a card moves its hash, and the rest, only under FEATURE_LONG_PATHS
    uint32_t medium;
    uint32_t crossings;
    float share; // of the light, which a rival has left it

    // The rest stay behind when it is queued.
    uint32_t step; // its next
    float density; // with which the bounce could have taken its direction
} Shadow;

// How a path came to its bounce.
typedef struct {
    Vec3 direction;
    uint32_t depth;
    uint32_t marks;
} Arrival;

// What the later steps must know of a bounce off glTF's material: see models.h.
enum {
    MARK_STRAIGHT = 1 << 0, // through a pane
    MARK_ONE_WAY = 1 << 1,  // off a mirror, whose way back carries other light
    MARK_ASKEW = 1 << 2,    // to or from between the horizons of the two normals, which no light path covers
    MARK_SHADOW_ASKEW = 1 << 3,
    MARK_DIVES = 1 << 4, // into an opaque surface
    MARK_SHADOW_DIVES = 1 << 5,
};

// A ray's hit has this for its primitive if the path scatters on the way. Its distance is in weights.x too.
#define HIT_IN_MEDIUM (NONE - 1)

// What the steps between two rays work on. A device fills it as far as `place`, and zeroes the shadow's step.
typedef struct {
    Path path;
    ALIGNED(16) SampleAddress sample;
    ALIGNED(16) Hit hit;
    uint32_t place;
    ALIGNED(16) Route route;
    ALIGNED(16) Surface surface;
    ALIGNED(16) LightValue found; // by the ray
    ALIGNED(16) Finish finish;
    ALIGNED(16) Receiver receiver;
    uint32_t guide_cell;
    ALIGNED(16) Draws draws;
    ALIGNED(16) LightSample light;
    ALIGNED(16) Arrival arrival;
    ALIGNED(16) BsdfValue echo; // of a light path's bounce, as a camera path would see it
    Shadow shadow;
} Bounce;

// A bit for each quad of a member of Bounce, which must start one.
#define PART(member) \
    (((1ULL << QUADS_IN(sizeof((Bounce *)0)->member)) - 1) << offsetof(Bounce, member) / sizeof(Quad))

enum {
    PATH_QUADS = QUADS_IN(sizeof(Path)),
    SHORT_PATH_QUADS = offsetof(Path, time) / sizeof(Quad),
    SHADOW_QUADS = offsetof(Shadow, step) / sizeof(Quad),
    SHORT_SHADOW_QUADS = offsetof(Shadow, ray.hash) / sizeof(Quad),
    BOUNCE_QUADS = QUADS_IN(sizeof(Bounce)),
};

STATIC_CHECK(offsetof(Path, time) % sizeof(Quad) == 0 && offsetof(Shadow, ray.hash) % sizeof(Quad) == 0 &&
                 offsetof(Shadow, step) % sizeof(Quad) == 0,
             "what is always moved must fill whole quads");
STATIC_CHECK(PATH_LAST_FLAG < PATH_ONE_RAY, "the flags have run into the count of rays");
STATIC_CHECK(BOUNCE_QUADS <= 64, "PART() has a bit for each quad");

KERNEL Flag path_has(const Path *path, uint32_t flags) {
    return (path->history & flags) != 0;
}

// The bounces so far.
KERNEL uint32_t path_depth(const Path *path) {
    return path->history >> PATH_DEPTH_SHIFT;
}

// The rivalry has the top 20 bits but for the sign, and the roulette scale the rest, so that both fit where
// one float would. Neither needs many digits.
#define PATH_RIVALRY_BITS 0xfffff000U

// Times the throughput, it says how much the path still matters.
KERNEL float path_roulette_scale(const Path *path) {
    return float_from_bits((path->scales & ~PATH_RIVALRY_BITS) << 19);
}

KERNEL void path_set_roulette_scale(Path *path, float scale) {
    path->scales = (path->scales & PATH_RIVALRY_BITS) | ((float_bits(scale) + (1U << 18)) >> 19 & 0xfffU);
}

// See rivalry.h.
KERNEL float path_rivalry(const Path *path) {
    return float_from_bits((path->scales & PATH_RIVALRY_BITS) >> 1);
}

KERNEL void path_set_rivalry(Path *path, float rivalry) {
    const uint32_t bits = float_bits(rivalry > 0 ? minimum(rivalry, 1e30F) : 0);
    path->scales = (path->scales & ~PATH_RIVALRY_BITS) | (((bits << 1) + (1U << 11)) & PATH_RIVALRY_BITS);
}

KERNEL Flag path_is_walking(const Path *path) {
    return HAS(FEATURE_SUBSURFACE) && path_has(path, PATH_IS_WALKING);
}

KERNEL uint32_t path_medium(const Path *path) {
    return HAS(FEATURE_LONG_PATHS) ? path->medium : NONE;
}

// A number of this sample and ray alone, for the choices that use up no dimensions.
KERNEL uint32_t path_hash(const Pass *pass, const Path *path, SampleAddress sample) {
    const SamplerSetup *setup = &pass->sampler;
    const uint32_t pixel = evr_sampler_make(sample.x, sample.y, setup->frame, sample.index, setup->seed).key;
    return hash_pair(hash_pair(pixel, sample.index), path->crossings * PATH_ONE_BOUNCE + path_depth(path));
}

// Only tracing through alpha needs the hash.
KERNEL Ray path_ray(const Path *path, uint32_t hash) {
    const Ray ray = {path->origin, path->time, path->direction, INFINITY, hash};
    return ray;
}

// The last bounce, as light sampling saw it.
KERNEL Receiver path_receiver(const Path *path) {
    const Receiver receiver = {
        HAS(FEATURE_LONG_PATHS) ? add_scaled(path->origin, path->direction, -path->travelled) : path->origin,
        path->normal};
    return receiver;
}

#endif
