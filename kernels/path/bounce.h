// One bounce of a path: the light that its ray found, a sample of the lights, and the next direction.
#ifndef KERNELS_PATH_BOUNCE_H
#define KERNELS_PATH_BOUNCE_H

#include "kernels/geometry/surface.h"
#include "kernels/guide/guide.h"
#include "kernels/medium/medium.h"
#include "kernels/medium/phase.h"
#include "kernels/path/state.h"

// A shadow ray ends this share of the way to its light, whose own surface it must not meet.
#define SHADOW_REACH 0.9999F

// Paths whose throughput would fall below this play Russian roulette, and the survivors are raised to it.
#define ROULETTE_THRESHOLD 0.3F

// Ends a path that does nothing but cross the boundaries of media.
#define RAY_LIMIT (1U << 18)

// Veach's power heuristic, in a form that does not overflow.
KERNEL float mis_weight(float density, float other_density) {
    return 1 / (1 + square(other_density / density));
}

KERNEL Vec3 light_found(const Path *path, LightValue light) {
    const float weight = path->density > 0 ? mis_weight(path->density, light.density) : 1;
    return scaled(multiply(path->throughput, light.radiance), weight);
}

// `scattering` is the surface's or the medium's response to this light sample.
KERNEL void aim_shadow(const Path *path, Vec3 origin, const LightSample *light, BsdfValue scattering,
                       Outcome *outcome) {
    const float weight = light->is_delta ? 1 : mis_weight(light->density, scattering.density);
    const Vec3 radiance = multiply(multiply(path->throughput, scattering.value), light->radiance);
    Shadow *shadow = &outcome->shadow;
    shadow->radiance = scaled(radiance, weight / light->density);
    shadow->medium = path->medium;
    shadow->ray.origin = origin;
    shadow->ray.direction = light->is_far ? light->incoming : subtract(light->target, origin);
    shadow->ray.reach = light->is_far ? INFINITY : SHADOW_REACH;
    shadow->ray.time = path->ray.time;
    outcome->has_shadow = !is_zero(radiance) && is_finite(shadow->ray.direction);
}

// Roulette comes before the direction is drawn, so it goes by what the throughput is expected to become.
KERNEL bool survives_roulette(Path *path, Vec3 albedo, float *sample) {
    const Vec3 expected = multiply(absolute(path->throughput), maximum_each(albedo, splat(0.04F)));
    const float worth = largest_component(expected) * path->roulette_scale * (1 / ROULETTE_THRESHOLD);
    const float survival = path->depth == 0 ? 1 : minimum(worth, 1);
    path->throughput = scaled(path->throughput, 1 / survival);
    return choose(survival, sample);
}

KERNEL Flag path_turn(Path *path, Vec3 origin, const BsdfSample *next) {
    path->ray.origin = origin;
    // After a refraction it is on the other side, which may be past a portal.
    path->receiver.position = origin;
    path->ray.direction = next->incoming;
    path->throughput = multiply(path->throughput, next->weight);
    path->density = next->is_specular ? 0 : next->density;
    // Refraction scales radiance by this, and the way back out undoes it.
    path->roulette_scale *= square(next->relative_index);
    path->flags = next->is_specular ? path->flags & PATH_HAS_BEEN_ROUGH : (uint32_t)PATH_HAS_BEEN_ROUGH;
    path->depth++;
    return !is_zero(path->throughput) && is_finite(add(origin, next->incoming));
}

KERNEL void bounce_in_medium(const SceneTables *scene, const Pass *pass, Path *path, float distance,
                             Outcome *outcome) {
    const float asymmetry = scene->media.media[path->medium].asymmetry;
    const Vec3 outgoing = negated(path->ray.direction);
    const Receiver receiver = {add_scaled(path->ray.origin, path->ray.direction, distance), splat(0)};
    const PathSampler sampler = path_sampler_of(pass, path);
    const Vec2 for_light =
        path_sample_pair(&pass->sampler, &sampler, dimension_of_light(&pass->camera, path->depth));
    const LightSample light = light_sample(scene, &receiver, for_light);
    if (light.density > 0) {
        const float phase = phase_density(asymmetry, outgoing, light.incoming);
        const BsdfValue scattering = {splat(phase), phase};
        aim_shadow(path, receiver.position, &light, scattering, outcome);
    }
    Vec2 sample =
        path_sample_pair(&pass->sampler, &sampler, dimension_of_direction(&pass->camera, path->depth));
    if (survives_roulette(path, splat(1), &sample.x)) {
        const Vec3 incoming = phase_sample(asymmetry, outgoing, sample);
        const BsdfSample next = {incoming, splat(1), phase_density(asymmetry, outgoing, incoming), 1, false};
        path->receiver = receiver;
        outcome->continues = path_turn(path, receiver.position, &next);
    }
}

// What a bounce off a surface draws its directions from.
typedef struct {
    Bsdf bsdf;
    GuideLobe guide;
} Scatterer;

KERNEL bool path_is_regularized(const Pass *pass, const Path *path) {
    return (path->flags & (uint32_t)pass->regularize * PATH_HAS_BEEN_ROUGH) != 0;
}

KERNEL Receiver receiver_on(const Surface *surface, Vec3 outgoing, bool transmits) {
    const Receiver receiver = {surface_departure(surface, outgoing),
                               transmits ? splat(0) : facing(surface->shading_normal, outgoing)};
    return receiver;
}

KERNEL void scatter_light(const SceneTables *scene, const Path *path, const Surface *surface,
                          const Scatterer *scatterer, const LightSample *light, Outcome *outcome) {
    if (light->density > 0) {
        BsdfValue scattering = bsdf_evaluate(scene, &scatterer->bsdf, light->incoming);
        scattering.density = guided_density(&scatterer->guide, light->incoming, scattering.density);
        aim_shadow(path, surface_departure(surface, light->incoming), light, scattering, outcome);
        outcome->shadow.medium = medium_beyond(scene, surface, light->incoming, path->medium);
    }
}

// For a path that has survived roulette. False if it ends all the same.
KERNEL bool scatter_path(const SceneTables *scene, Path *path, const Surface *surface,
                         const Scatterer *scatterer, Vec2 sample) {
    float favour;
    const BsdfSample next = guided_sample(scene, &scatterer->guide, &scatterer->bsdf, sample, &favour);
    // A guided path's throughput is low because its direction is bright, which is no reason to end it.
    path->roulette_scale *= favour;
    path->medium = medium_beyond(scene, surface, next.incoming, path->medium);
    const bool continues = path_turn(path, surface_departure(surface, next.incoming), &next);
    path->flags |= guide_serves(&scatterer->bsdf) && !next.is_specular ? PATH_IS_GUIDABLE : 0;
    return continues;
}

// The CPU takes these steps apart, in src/device/cpu/lanes/: a change of their order belongs there too.
KERNEL void bounce_off_surface(const SceneTables *scene, const Pass *pass, Path *path, Surface *surface,
                               Outcome *outcome) {
    const Vec3 outgoing = negated(path->ray.direction);
    const uint32_t material = scene->geometry.meshes[surface->mesh].material;
    Scatterer scatterer;
    scatterer.bsdf = bsdf_at(scene, &pass->camera, material, surface, outgoing,
                             path_is_regularized(pass, path), path_hash(pass, path));
    path->receiver = receiver_on(surface, outgoing, bsdf_transmits(&scatterer.bsdf));
    scatterer.guide = guide_lobe(&pass->guide, &path->receiver, &scatterer.bsdf);
    const PathSampler sampler = path_sampler_of(pass, path);
    if (!bsdf_is_specular(&scatterer.bsdf)) {
        const Vec2 sample =
            path_sample_pair(&pass->sampler, &sampler, dimension_of_light(&pass->camera, path->depth));
        const LightSample light = light_sample(scene, &path->receiver, sample);
        scatter_light(scene, path, surface, &scatterer, &light, outcome);
    }
    Vec2 sample =
        path_sample_pair(&pass->sampler, &sampler, dimension_of_direction(&pass->camera, path->depth));
    if (survives_roulette(path, bsdf_albedo(&scatterer.bsdf), &sample.x)) {
        outcome->continues = scatter_path(scene, path, surface, &scatterer, sample);
    }
}

// True if the ray gets through the medium that it is in, as far as its hit.
KERNEL bool crosses_medium(const SceneTables *scene, const Pass *pass, Path *path, float reach,
                           Outcome *outcome) {
    RandomStream stream = {hash_bits(path_hash(pass, path) + 1)};
    Ray ray = path->ray;
    ray.reach = reach;
    const MediumEvent event = medium_travel(&scene->media, path->medium, &ray, path->throughput, &stream);
    const bool may_bounce = path->depth < pass->max_depth;
    if (may_bounce) {
        outcome->emitted = multiply(path->throughput, event.emitted);
    }
    path->throughput = multiply(path->throughput, event.weight);
    if (event.scattered && may_bounce) {
        bounce_in_medium(scene, pass, path, event.distance, outcome);
    }
    return !event.scattered && !is_zero(path->throughput);
}

KERNEL bool surface_is_interface(const SceneTables *scene, const Surface *surface) {
    return material_is_interface(scene, scene->geometry.meshes[surface->mesh].material);
}

// Starts the outcome of the path's ray. False if a medium or the sky has settled it.
KERNEL bool path_reaches_surface(const SceneTables *scene, const Pass *pass, Path *path, Hit hit,
                                 Outcome *outcome) {
    memset(outcome, 0, sizeof *outcome);
    path->rays++;
    if (HAS(FEATURE_MEDIA) && path->medium != NONE &&
        !crosses_medium(scene, pass, path, hit.distance, outcome)) {
        return false;
    }
    if (hit.primitive == NONE) {
        const LightValue light = light_from_sky(scene, &path->receiver, path->ray.direction);
        outcome->emitted = add(outcome->emitted, light_found(path, light));
    }
    return hit.primitive != NONE;
}

// Takes the surface's own light. True if the path is to bounce off it.
KERNEL bool path_meets_surface(const SceneTables *scene, const Pass *pass, Path *path, const Surface *surface,
                               Outcome *outcome) {
    const Vec3 direction = path->ray.direction;
    if (surface_is_interface(scene, surface)) {
        path->ray.origin = surface_departure(surface, direction);
        path->medium = medium_beyond(scene, surface, direction, path->medium);
        outcome->continues = path->rays < RAY_LIMIT;
        return false;
    }
    if (scene->geometry.meshes[surface->mesh].emitter != NONE) {
        const LightValue light = light_on_surface(scene, &path->receiver, surface, direction);
        outcome->emitted = add(outcome->emitted, light_found(path, light));
    }
    return path->depth < pass->max_depth;
}

KERNEL bool scene_has_interfaces(const SceneTables *scene) {
    return HAS(FEATURE_INTERFACES) && (scene->features & FEATURE_INTERFACES);
}

// Without interfaces a shadow ray stays in one medium, so that can be allowed for before it is traced.
KERNEL void dim_shadow(const SceneTables *scene, const Pass *pass, const Path *path, Outcome *outcome) {
    Shadow *shadow = &outcome->shadow;
    if (HAS(FEATURE_MEDIA) && outcome->has_shadow && shadow->medium != NONE && !scene_has_interfaces(scene)) {
        RandomStream stream = {hash_bits(path_hash(pass, path) + 2)};
        const Ray ray = ray_normalized(&shadow->ray);
        shadow->radiance =
            multiply(shadow->radiance, medium_transmittance(&scene->media, shadow->medium, &ray, &stream));
    }
}

// Takes the path from its ray's hit to its next ray. The CPU takes a batch of paths through these same steps.
KERNEL Outcome path_advance(const SceneTables *scene, const Pass *pass, Path *path, Hit hit) {
    Outcome outcome;
    if (path_reaches_surface(scene, pass, path, hit, &outcome)) {
        Surface surface = surface_at(&scene->geometry, &path->ray, hit);
        if (path_meets_surface(scene, pass, path, &surface, &outcome)) {
            bounce_off_surface(scene, pass, path, &surface, &outcome);
        }
    }
    dim_shadow(scene, pass, path, &outcome);
    return outcome;
}

#endif
