// A path between two bounces, and how it starts.
#ifndef KERNELS_PATH_STATE_H
#define KERNELS_PATH_STATE_H

#include "kernels/camera/camera.h"
#include "kernels/dimensions.h"
#include "kernels/light/light.h"
#include "kernels/math/random.h"
#include "kernels/pass.h"

enum {
    PATH_HAS_BEEN_ROUGH = 1 << 0,
    PATH_IS_GUIDABLE = 1 << 1, // the last bounce was of a kind that the guide serves
};

typedef struct {
    Ray ray;
    Vec3 throughput;
    float density;     // of the ray's direction at the receiver; 0 if light sampling could not have chosen it
    Receiver receiver; // the last bounce, as light sampling saw it
    float roulette_scale; // times the throughput, it says how much the path still matters
    uint32_t slot;
    uint32_t depth; // bounces so far
    uint32_t rays;
    uint32_t medium;
    uint32_t flags;
} Path;

// Light that counts unless something is in the ray's way.
typedef struct {
    Ray ray;
    Vec3 radiance;
    uint32_t medium;
} Shadow;

// What came of one ray of a path.
typedef struct {
    Vec3 emitted;
    Shadow shadow;
    Flag has_shadow;
    Flag continues;
} Outcome;

// Which sample a slot is for.
typedef struct {
    uint32_t x, y, index;
} SampleName;

KERNEL SampleName sample_of_item(const Pass *pass, uint32_t index, uint32_t sample) {
    const PassItem item = pass->items[index];
    const SampleName name = {item.x, item.y, pass->first_sample + item.first_sample + sample};
    return name;
}

KERNEL SampleName sample_in_slot(const Pass *pass, uint32_t slot) {
    return sample_of_item(pass, slot / pass->samples_per_item, slot % pass->samples_per_item);
}

KERNEL PathSampler sampler_in_slot(const Pass *pass, uint32_t slot) {
    const SampleName name = sample_in_slot(pass, slot);
    PathSampler sampler = path_sampler_make(&pass->sampler, name.x, name.y, name.index);
    sampler.slot = slot;
    return sampler;
}

KERNEL PathSampler path_sampler_of(const Pass *pass, const Path *path) {
    return sampler_in_slot(pass, path->slot);
}

// A number of this sample and ray alone, to seed the loops that use up no dimensions.
KERNEL uint32_t path_hash(const Pass *pass, const Path *path) {
    const SampleName name = sample_in_slot(pass, path->slot);
    const uint32_t render = hash_pair(hash_bits(pass->sampler.seed), pass->sampler.frame);
    return hash_pair(hash_pair(hash_pair(render, name.y << 16 | name.x), name.index), path->rays);
}

KERNEL float path_time(const SceneTables *scene, const Pass *pass, const PathSampler *sampler) {
    const Camera *camera = &pass->camera;
    if (HAS(FEATURE_MOTION) && (camera->is_moving || (scene->features & FEATURE_MOTION))) {
        return blend(camera->shutter_open, camera->shutter_close,
                     path_sample(&pass->sampler, sampler, DIMENSION_TIME));
    }
    return 0;
}

KERNEL Path path_from_camera(const Pass *pass, uint32_t slot, CameraRay view) {
    Path path;
    path.ray = view.ray;
    path.throughput = splat(view.weight);
    path.receiver.position = view.ray.origin;
    path.receiver.normal = splat(0);
    path.density = 0;
    path.roulette_scale = 1;
    path.slot = slot;
    path.depth = 0;
    path.rays = 0;
    path.medium = HAS(FEATURE_MEDIA) ? pass->camera_medium : NONE;
    path.flags = 0;
    return path;
}

KERNEL Path path_start(const SceneTables *scene, const Pass *pass, uint32_t slot) {
    const SampleName name = sample_in_slot(pass, slot);
    const PathSampler sampler = sampler_in_slot(pass, slot);
    const Vec2 in_pixel = path_sample_pair(&pass->sampler, &sampler, DIMENSION_PIXEL);
    const Vec2 on_lens =
        pass->camera.lens_radius > 0 ? path_sample_pair(&pass->sampler, &sampler, DIMENSION_LENS) : in_pixel;
    const float time = path_time(scene, pass, &sampler);
    return path_from_camera(pass, slot, camera_ray(&pass->camera, name.x, name.y, in_pixel, on_lens, time));
}

KERNEL void path_store(const Pass *pass, const Path *path, Vec3 value) {
    const SampleSlot slot = {value, (float)path->rays};
    pass->slots[path->slot] = slot;
}

// Whether a pilot wants to hear of the bounce that the path's ray comes from.
KERNEL bool path_is_logged(const Pass *pass, const Path *path) {
    return HAS(FEATURE_GUIDING) && pass->guide.log && (path->flags & PATH_IS_GUIDABLE) &&
           path->depth <= GUIDE_LOGGED_BOUNCES;
}

// `value` is all that the path has gathered without that ray.
KERNEL void path_log(const Pass *pass, Path *path, Vec3 value) {
    const GuideBounce bounce = {path->receiver.position, true, path->receiver.normal, luminance(value),
                                path->ray.direction};
    pass->guide.log[(size_t)path->slot * GUIDE_LOGGED_BOUNCES + path->depth - 1] = bounce;
    path->flags &= ~PATH_IS_GUIDABLE;
}

// The medium of a ray that leaves the surface towards `direction`.
KERNEL uint32_t medium_beyond(const SceneTables *scene, const Surface *surface, Vec3 direction,
                              uint32_t medium) {
    const Mesh *mesh = &scene->geometry.meshes[surface->mesh];
    if (!HAS(FEATURE_MEDIA) || mesh->inside_medium == mesh->outside_medium) {
        return medium;
    }
    return dot(direction, surface->geometric_normal) > 0 ? mesh->outside_medium : mesh->inside_medium;
}

#endif
