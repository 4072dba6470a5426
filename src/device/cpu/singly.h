// What the CPU does for one path at a time, with every feature: any step that its vector lanes leave, and the
// rare parts of those that they take.
#ifndef DEVICE_CPU_SINGLY_H
#define DEVICE_CPU_SINGLY_H

#include "device/cpu/ray_list.h"
#include "device/cpu/words.h"

// Some bounces among groups of lanes. Each is given by the place of its first word, and its step follows its
// last.
typedef struct {
    uint32_t *words;
    size_t stride; // in bytes, from one word to the next
    const uint32_t *places;
    uint32_t count;
} BounceList;

void step_singly(const SceneTables *scene, const Pass *pass, Step step, BounceList list);

// How far the choice of a light has got.
typedef struct {
    Vec2 sample;    // what is left of it
    uint32_t light; // a far one, a local one, or the first of some clusters
    float chance;
} LightPick;

typedef LightSample LightSampler(const SceneTables *scene, LightPick pick, Vec3 position);
LightSampler sample_far_light_singly, sample_local_light_singly;

void shadows_splat_singly(const SceneTables *scene, const Pass *pass, const Shadow *shadows,
                          const uint32_t *chosen, uint32_t count);

// As the kernels of the same names.
ShadowStep shadow_cross_singly(const SceneTables *scene, const Pass *pass, Shadow *shadow, Hit hit);
bool alpha_keeps_singly(const SceneTables *scene, const Ray *ray, Hit hit);
Hit quadric_hit_singly(const SceneTables *scene, const Ray *ray, uint32_t primitive, uint32_t instance);
Ray ray_in_instance_singly(const SceneTables *scene, uint32_t instance, const Ray *ray);

#endif
