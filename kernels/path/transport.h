// What happens to a path's light: its weights, its roulette, its turns, and the shadow rays that it casts.
#ifndef KERNELS_PATH_TRANSPORT_H
#define KERNELS_PATH_TRANSPORT_H

#include "kernels/camera/camera.h"
#include "kernels/guide/guide.h"
#include "kernels/light/spectra.h"
#include "kernels/medium/medium.h"
#include "kernels/path/rivalry.h"
#include "kernels/spectrum/band.h"

// A shadow ray ends this share of the way to its light, whose own surface it must not meet.
#define SHADOW_REACH 0.9999F

// Paths whose throughput would fall below this play Russian roulette, and the survivors are raised to it.
#define ROULETTE_THRESHOLD 0.3F

// A roulette scale that spares a path.
#define ALWAYS_MATTERS 1e30F

// Veach's power heuristic, in a form that does not overflow.
KERNEL float mis_weight(float density, float other_density) {
    return 1 / (1 + square(other_density / density));
}

KERNEL Spectrum light_found(const Path *path, LightValue light) {
    const float weight = path->density > 0 ? mis_weight(path->density, light.density) : 1;
    return scaled(multiply(path->throughput, light.radiance), weight);
}

KERNEL Path path_along(const Pass *pass, uint32_t slot, const Ray *ray, Spectrum throughput) {
    Path path;
    path.origin = ray->origin;
    path.slot = slot;
    path.direction = ray->direction;
    path.history = PATH_ONE_RAY;
    path.throughput = throughput;
    path.density = 0;
    path.normal = splat(0);
    path.scales = 0;
    path.time = ray->time;
    path.medium = pass->camera_medium;
    path.crossings = 0;
    path.travelled = 0;
    path_set_rivalry(&path, 1);
    return path;
}

KERNEL Path path_from_camera(const Pass *pass, uint32_t slot, CameraRay view) {
    Path path = path_along(pass, slot, &view.ray, splat(view.weight));
    path.history |= pass->sights ? PATH_IS_LOOKING : 0;
    path_set_roulette_scale(&path, pass->purpose == PASS_GATHERS_LIGHT ? 1 : ALWAYS_MATTERS);
    return path;
}

// Lights are taken to stand in the camera's medium. Paths from one that does not are rivals to none.
KERNEL Path path_from_light(const Pass *pass, uint32_t slot, float time, const Emission *emission) {
    const Ray ray = {emission->origin, time, emission->direction, INFINITY, 0};
    Path path = path_along(pass, slot, &ray, emission->power);
    path.density = (float)emission->source;
    path.normal = emission->normal;
    path_set_roulette_scale(&path, 1 / largest_component(emission->power));
    return path;
}

KERNEL void shadow_launch(Shadow *shadow, const Path *path, Ray ray, Spectrum light) {
    shadow->radiance = light;
    shadow->slot = path->slot;
    shadow->ray = ray;
    shadow->medium = path->medium;
    shadow->crossings = 0;
    shadow->share = 1;
}

KERNEL Ray shadow_ray(const Path *path, uint32_t hash, Vec3 origin, const LightSample *light) {
    const Ray ray = {origin, path->time, light->is_far ? light->incoming : subtract(light->target, origin),
                     light->is_far ? INFINITY : SHADOW_REACH, hash_for(hash, HASH_FOR_SHADOW)};
    return ray;
}

// `scattering` is the surface's or the medium's response to the light sample. False if no light can come of
// it.
KERNEL Flag shadow_aim(Shadow *shadow, const Path *path, uint32_t hash, Vec3 origin, const LightSample *light,
                       BsdfValue scattering) {
    const float weight = light->is_delta ? 1 : mis_weight(light->density, scattering.density);
    const Spectrum radiance = multiply(multiply(path->throughput, scattering.value), light->radiance);
    const Ray ray = shadow_ray(path, hash, origin, light);
    shadow_launch(shadow, path, ray, scaled(radiance, weight / light->density));
    shadow->density = scattering.density;
    return !is_zero(radiance) && is_finite(ray.direction);
}

// Through its medium, as far as this.
KERNEL void shadow_dim(const SceneTables *scene, Shadow *shadow, float distance, Band band) {
    RandomStream stream = {hash_pair(hash_for(shadow->ray.hash, HASH_FOR_MEDIUM), shadow->crossings)};
    const Ray stretch = ray_normalized(make_ray(shadow->ray.origin, shadow->ray.direction, distance));
    const uint32_t medium = nest_innermost(scene->media.nesting_bits, shadow->medium);
    shadow->radiance =
        multiply(shadow->radiance, medium_transmittance(scene, medium, &stretch, &stream, band));
}

// Starts the ray beyond a surface that it met at this distance. Its end does not move further away.
KERNEL void ray_pass_surface(Ray *ray, const Surface *surface, float distance) {
    const Vec3 origin = surface_departure(surface, ray->direction);
    const float moved = dot(subtract(origin, ray->origin), ray->direction) / length_squared(ray->direction);
    ray->origin = origin;
    ray->reach -= maximum(moved, distance);
}

// Roulette comes before the direction is drawn, so it goes by what the throughput is expected to become.
KERNEL float roulette_survival(const Path *path, Spectrum albedo) {
    const Spectrum expected = multiply(absolute(path->throughput), maximum_each(albedo, splat(0.04F)));
    const float worth = largest_component(expected) * path_roulette_scale(path) * (1 / ROULETTE_THRESHOLD);
    return path_depth(path) == 0 ? 1 : minimum(worth, 1);
}

KERNEL Flag survives_roulette(Path *path, Spectrum albedo, float *sample) {
    const float survival = roulette_survival(path, albedo);
    path->throughput = scaled(path->throughput, 1 / survival);
    return choose(survival, sample);
}

// After a refraction `origin` is on the other side from the receiver, which may be past a portal. False if
// the path can go no further.
KERNEL Flag path_turn(Path *path, Vec3 origin, const Receiver *receiver, const BsdfSample *next) {
    path->origin = origin;
    path->direction = next->incoming;
    path->history &= ~(uint32_t)(PATH_IS_GUIDABLE | PATH_HAS_TRAVELLED);
    path->history = (path->history | (next->is_specular ? 0 : PATH_HAS_BEEN_ROUGH)) + PATH_ONE_BOUNCE;
    path->throughput = multiply(path->throughput, next->weight);
    path->density = next->is_specular ? 0 : next->density;
    path->normal = receiver->normal;
    path->crossings = 0;
    path->travelled = 0;
    return !is_zero(path->throughput) && is_finite(add(origin, next->incoming));
}

// A light path carries power, which refraction does not scale. What a rough surface passes on is known only
// once it has been asked from the other side.
KERNEL Spectrum light_path_weight(const BsdfSample *next) {
    const float rough = next->density > 0 ? 1 / next->density : 0;
    return next->is_specular ? scaled(next->weight, square(next->relative_index)) : splat(rough);
}

// For a path that has survived roulette.
KERNEL Flag path_leave_surface(const SceneTables *scene, const Pass *pass, Bounce *bounce, const Bsdf *bsdf,
                               const GuideLobe *guide, Vec2 sample) {
    Path *path = &bounce->path;
    float favour;
    BsdfSample next = guided_sample(scene, guide, bsdf, sample, &favour);
    if (pass_spreads_light(pass)) {
        next.weight = light_path_weight(&next);
    } else {
        // A guided path's throughput is low because its direction is bright, which is no reason to end it.
        // Nor is the factor by which refraction scales radiance, which the way back out undoes.
        const float scale = path_roulette_scale(path) * favour * square(next.relative_index);
        path_set_roulette_scale(path, minimum(scale, ALWAYS_MATTERS));
    }
    const Flag goes_on =
        path_turn(path, surface_departure(&bounce->surface, next.incoming), &bounce->receiver, &next);
    const Flag is_guidable = guide_serves(bsdf) && !finish_transmits(&bounce->finish) && !next.is_specular;
    path->history |= HAS(FEATURE_GUIDING) && is_guidable ? PATH_IS_GUIDABLE : 0;
    return goes_on;
}

// The medium of a ray that leaves the surface towards `direction`.
KERNEL uint32_t medium_beyond(const SceneTables *scene, const Surface *surface, Vec3 direction,
                              uint32_t medium) {
    const Mesh *mesh = &scene->geometry.meshes[surface->mesh];
    if (mesh->inside_medium == mesh->outside_medium) {
        return medium;
    }
    return dot(direction, surface->geometric_normal) > 0 ? mesh->outside_medium : mesh->inside_medium;
}

// Each mirror or glass on the way tints what is seen in it.
KERNEL void sight_note(Sight *sight, const Path *path, const Surface *surface, Spectrum albedo) {
    Sight seen = *sight;
    if (path_depth(path) == 0) {
        seen.albedo = splat(seen.weight);
        seen.depth = seen.weight * (path->travelled + length(subtract(surface->position, path->origin)));
    }
    seen.albedo = multiply(seen.albedo, albedo);
    seen.normal = scaled(facing(surface->shading_normal, negated(path->direction)), seen.weight);
    *sight = seen;
}

#endif
