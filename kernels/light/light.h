// The lights as the path tracer uses them: a sample of all of them, and what a ray finds with its density.
#ifndef KERNELS_LIGHT_LIGHT_H
#define KERNELS_LIGHT_LIGHT_H

#include "kernels/light/area.h"
#include "kernels/light/far.h"
#include "kernels/light/lamp.h"
#include "kernels/light/tree.h"

// Densities stop here, so that their squares in MIS stay finite. A sample beyond it is scaled to match.
#define LIGHT_DENSITY_LIMIT 1e18F

KERNEL bool lights_include_far(const LightTables *lights) {
    return HAS(FEATURE_FAR_LIGHTS) && lights->far_count > 0;
}

KERNEL float lights_total_share(const LightTables *lights, const Receiver *receiver) {
    float total = lights->local_share;
    for (uint32_t index = 0; lights_include_far(lights) && index < lights->far_count; index++) {
        total += far_light_share(&lights->far_lights[index], receiver);
    }
    return total;
}

// A far light, or NONE for the local ones. What is left of `sample` is stretched back over [0, 1).
KERNEL uint32_t far_light_choose(const LightTables *lights, const Receiver *receiver, float total_share,
                                 float *sample) {
    uint32_t chosen = NONE;
    float rest = *sample * total_share;
    float within = rest / lights->local_share;
    rest -= lights->local_share;
    for (uint32_t index = 0; index < lights->far_count && rest >= 0; index++) {
        const float share = far_light_share(&lights->far_lights[index], receiver);
        if (share > 0) {
            chosen = index;
            within = rest / share;
        }
        rest -= share;
    }
    *sample = minimum(within, ALMOST_ONE);
    return chosen;
}

KERNEL LightSample local_light_sample(const SceneTables *scene, const Receiver *receiver, Vec2 sample) {
    const LightChoice choice = light_tree_choose(&scene->lights, receiver, &sample);
    if (choice.light == NONE) {
        return light_sample_failed();
    }
    const LocalLight *light = &scene->lights.locals[choice.light];
    LightSample result = HAS(FEATURE_RARE_LIGHTS) && light->kind == LOCAL_LAMP
                             ? lamp_sample(&scene->lights, light, receiver->position)
                             : area_light_sample(scene, light, receiver->position, sample);
    result.is_delta = HAS(FEATURE_RARE_LIGHTS) && (light->flags & LIGHT_INVISIBLE) != 0;
    result.density *= choice.probability * scene->lights.local_share;
    return result;
}

// The choice of light reuses sample.x.
KERNEL LightSample light_sample(const SceneTables *scene, const Receiver *receiver, Vec2 sample) {
    const LightTables *lights = &scene->lights;
    const float total_share = lights_total_share(lights, receiver);
    if (total_share <= 0) {
        return light_sample_failed();
    }
    const uint32_t far_light =
        lights_include_far(lights) ? far_light_choose(lights, receiver, total_share, &sample.x) : NONE;
    LightSample result = far_light != NONE ? far_light_sample(lights, far_light, receiver->position, sample)
                                           : local_light_sample(scene, receiver, sample);
    result.density = is_zero(result.radiance) ? 0 : maximum(result.density / total_share, 0);
    if (result.density > LIGHT_DENSITY_LIMIT) {
        result.radiance = scaled(result.radiance, LIGHT_DENSITY_LIMIT / result.density);
        result.density = LIGHT_DENSITY_LIMIT;
    }
    return result;
}

// For a ray along `incoming` that hit a mesh with an emitter.
KERNEL LightValue light_on_surface(const SceneTables *scene, const Receiver *receiver, const Surface *surface,
                                   Vec3 incoming) {
    const LightTables *lights = &scene->lights;
    LightValue value = {{0, 0, 0}, 0};
    const uint32_t first = lights->first_light_of_mesh[surface->mesh];
    if (first == NONE) {
        return value;
    }
    const LocalLight *light =
        &lights
             ->locals[first + surface->hit.primitive - scene->geometry.meshes[surface->mesh].first_primitive];
    if (area_light_faces(light, surface->geometric_normal, incoming)) {
        const float probability = light_tree_probability(lights, receiver, light->cluster) *
                                  lights->local_share / lights_total_share(lights, receiver);
        value.radiance = area_light_radiance(scene, light, surface);
        value.density = clamp(probability * area_light_density(scene, light, receiver->position, surface), 0,
                              LIGHT_DENSITY_LIMIT);
    }
    return value;
}

// For a ray that escapes. Because of portals, the receiver must be where the ray started, even after a camera
// or a mirror.
KERNEL LightValue light_from_sky(const SceneTables *scene, const Receiver *receiver, Vec3 incoming) {
    LightValue value = {{0, 0, 0}, 0};
    if (lights_include_far(&scene->lights)) {
        const SkyDirection direction = {incoming, incoming, {0, 0}};
        value = skies_value(&scene->lights, receiver->position, &direction, NONE);
        value.density =
            clamp(value.density / lights_total_share(&scene->lights, receiver), 0, LIGHT_DENSITY_LIMIT);
    }
    return value;
}

#endif
