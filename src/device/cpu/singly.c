#include "device/cpu/singly.h"

#include "kernels/geometry/alpha.h"

// With all that it calls inlined, a step loads only the words that it reads.
#define FLAT __attribute__((flatten))

#define DEFINE_STEP(NAME, function, parts)                                                            \
    FLAT static void function##_singly(const SceneTables *scene, const Pass *pass, BounceList list) { \
        for (uint32_t entry = 0; entry < list.count; entry++) {                                       \
            uint32_t *words = list.words + list.places[entry];                                        \
            Bounce bounce;                                                                            \
            lane_get(&bounce, sizeof bounce, words, list.stride, 0);                                  \
            const Step next = function(scene, pass, &bounce);                                         \
            bounce_put(words, list.stride, 0, &bounce, STEP_##NAME, true);                            \
            words[BOUNCE_WORDS * list.stride / sizeof *words] = next;                                 \
        }                                                                                             \
    }
PATH_STEPS(DEFINE_STEP)

void step_singly(const SceneTables *scene, const Pass *pass, Step step, BounceList list) {
#define STEP_FUNCTION(NAME, function, parts) function##_singly,
    static void (*const functions[])(const SceneTables *, const Pass *,
                                     BounceList) = {PATH_STEPS(STEP_FUNCTION)};
    functions[step](scene, pass, list);
}

FLAT LightSample sample_far_light_singly(const SceneTables *scene, LightPick pick, Vec3 position) {
    return light_sample_chosen(far_light_sample(&scene->lights, pick.light, position, pick.sample),
                               pick.light, pick.chance);
}

FLAT LightSample sample_local_light_singly(const SceneTables *scene, LightPick pick, Vec3 position) {
    return light_sample_chosen(local_light_sample(scene, pick.light, position, pick.sample), pick.light,
                               pick.chance);
}

FLAT ShadowStep shadow_cross_singly(const SceneTables *scene, const Pass *pass, Shadow *shadow, Hit hit) {
    return shadow_cross(scene, pass, shadow, hit);
}

// The two rows and the two columns that are nearest to where it lands.
static void prefetch_splat(const Pass *pass, const Shadow *shadow) {
    const Splats *splats = &pass->splats;
    const Vec2 place = splat_place(pass, shadow->ray.origin, shadow->ray.direction);
    const float column = clamp(place.x - 0.5F - (float)splats->left, 0, (float)(splats->width - 1));
    const uint32_t group = sample_in_slot(pass, shadow->slot).y;
    for (int below = 0; below < 2; below++) {
        const float row =
            clamp(place.y - 0.5F + (float)below - (float)splats->top, 0, (float)(splats->height - 1));
        const int64_t *sums = splat_sums(splats, group, (uint32_t)column, (uint32_t)row);
        __builtin_prefetch(sums, 1);
        __builtin_prefetch(sums + (column + 1 < (float)splats->width ? 5 : 2), 1);
    }
}

// An atomic addition waits for its memory, so all of that is asked for first.
FLAT void shadows_splat_singly(const SceneTables *scene, const Pass *pass, const Shadow *shadows,
                               const uint32_t *chosen, uint32_t count) {
    for (uint32_t entry = 0; pass->splats.sums && entry < count; entry++) {
        prefetch_splat(pass, &shadows[chosen[entry]]);
    }
    for (uint32_t entry = 0; entry < count; entry++) {
        shadow_splat(scene, pass, &shadows[chosen[entry]], all_channels());
    }
}

bool alpha_keeps_singly(const SceneTables *scene, const Ray *ray, Hit hit) {
    return alpha_keeps(scene, ray, hit, 0);
}

FLAT Hit quadric_hit_singly(const SceneTables *scene, const Ray *ray, uint32_t primitive, uint32_t instance) {
    return quadric_hit(scene, ray, primitive, instance);
}

FLAT Ray ray_in_instance_singly(const SceneTables *scene, uint32_t instance, const Ray *ray) {
    return ray_in_instance(&scene->geometry, instance, ray);
}
