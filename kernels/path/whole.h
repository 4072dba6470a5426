// Following a path to its end with no queues: for what neither a card's waves nor the CPU's batches carry.
#ifndef KERNELS_PATH_WHOLE_H
#define KERNELS_PATH_WHOLE_H

#include "kernels/geometry/trace.h"
#include "kernels/path/bounce.h"

// How many boundaries of media one shadow ray may cross.
#define SHADOW_CROSSING_LIMIT 1024

// The share of the light that gets through media and their boundaries.
KERNEL Vec3 shadow_transmittance(const Tracer *tracer, const SceneTables *scene, const Shadow *shadow,
                                 uint32_t hash) {
    RandomStream stream = {hash};
    Ray ray = ray_normalized(&shadow->ray);
    const Vec3 end = add_scaled(ray.origin, ray.direction, ray.reach);
    uint32_t medium = shadow->medium;
    Vec3 transmittance = splat(1);
    for (int crossing = 0; crossing < SHADOW_CROSSING_LIMIT && ray.reach > 0; crossing++) {
        const Hit hit = trace_closest(tracer, &ray);
        if (medium != NONE) {
            const Ray stretch = {ray.origin, ray.direction, hit.distance, ray.time};
            transmittance =
                multiply(transmittance, medium_transmittance(&scene->media, medium, &stretch, &stream));
        }
        if (hit.primitive == NONE || is_zero(transmittance)) {
            break;
        }
        const Surface surface = surface_at(&scene->geometry, &ray, hit);
        if (!surface_is_interface(scene, &surface)) {
            return splat(0);
        }
        medium = medium_beyond(scene, &surface, ray.direction, medium);
        ray.origin = surface_departure(&surface, ray.direction);
        if (isfinite(ray.reach)) {
            ray.reach = minimum(ray.reach - hit.distance, dot(subtract(end, ray.origin), ray.direction));
        }
    }
    return transmittance;
}

KERNEL Vec3 shadow_light(const Tracer *tracer, const SceneTables *scene, const Pass *pass, const Path *path,
                         const Shadow *shadow) {
    if (scene_has_interfaces(scene)) {
        const uint32_t hash = hash_bits(path_hash(pass, path) + 2);
        return multiply(shadow->radiance, shadow_transmittance(tracer, scene, shadow, hash));
    }
    return trace_is_blocked(tracer, &shadow->ray) ? splat(0) : shadow->radiance;
}

// Mirrors and clear glass are looked through, since a denoiser wants the edges that are seen in them.
KERNEL bool layer_step(const SceneTables *scene, const Pass *pass, Path *path, Hit hit, Vec3 *value) {
    path->rays++;
    if (hit.primitive == NONE) {
        return false;
    }
    Surface surface = surface_at(&scene->geometry, &path->ray, hit);
    if (pass->layer == LAYER_DEPTH) {
        *value = add(*value, scaled(path->throughput, hit.distance));
    }
    if (surface_is_interface(scene, &surface)) {
        path->ray.origin = surface_departure(&surface, path->ray.direction);
        return path->rays < SHADOW_CROSSING_LIMIT;
    }
    if (pass->layer == LAYER_DEPTH) {
        return false;
    }
    const Vec3 outgoing = negated(path->ray.direction);
    const uint32_t material = scene->geometry.meshes[surface.mesh].material;
    const Bsdf bsdf =
        bsdf_at(scene, &pass->camera, material, &surface, outgoing, false, path_hash(pass, path));
    const Vec3 seen =
        pass->layer == LAYER_ALBEDO ? bsdf_albedo(&bsdf) : facing(surface.shading_normal, outgoing);
    *value = multiply(path->throughput, seen);
    if (!bsdf_is_specular(&bsdf) || path->depth >= pass->max_depth) {
        return false;
    }
    const PathSampler sampler = path_sampler_of(pass, path);
    const Vec2 sample =
        path_sample_pair(&pass->sampler, &sampler, dimension_of_direction(&pass->camera, path->depth));
    BsdfSample next = bsdf_sample(scene, &bsdf, sample);
    if (is_zero(next.weight)) {
        return false;
    }
    next.weight = pass->layer == LAYER_ALBEDO ? scaled(next.weight, square(next.relative_index)) : splat(1);
    return path_turn(path, surface_departure(&surface, next.incoming), &next);
}

// Traces the path's ray and its shadow ray, and adds what they find to `value`. False once the path has
// ended.
KERNEL bool path_step(const Tracer *tracer, const SceneTables *scene, const Pass *pass, Path *path,
                      Vec3 *value) {
    const Hit hit = trace_closest(tracer, &path->ray);
    if (HAS(FEATURE_LAYERS) && pass->layer != LAYER_RADIANCE) {
        return layer_step(scene, pass, path, hit, value);
    }
    if (path_is_logged(pass, path)) {
        path_log(pass, path, *value);
    }
    const Outcome outcome = path_advance(scene, pass, path, hit);
    *value = add(*value, outcome.emitted);
    if (outcome.has_shadow) {
        path->rays++;
        *value = add(*value, shadow_light(tracer, scene, pass, path, &outcome.shadow));
    }
    return outcome.continues;
}

// `value` is what the path has found so far.
KERNEL void path_finish(const Tracer *tracer, const SceneTables *scene, const Pass *pass, Path path,
                        Vec3 value) {
    while (path_step(tracer, scene, pass, &path, &value)) {
    }
    path_store(pass, &path, value);
}

#endif
