// Whether a hit counts, on surfaces that are partly cut away. Every way of tracing shares these tests.
#ifndef KERNELS_GEOMETRY_ALPHA_H
#define KERNELS_GEOMETRY_ALPHA_H

#include "kernels/geometry/surface.h"
#include "kernels/math/random.h"
#include "kernels/texture/texture.h"

// `ray` is in world space. Its random number is a hash of the ray and the primitive, so a second test agrees.
KERNEL_RARE bool alpha_keeps(const SceneTables *scene, Ray ray, Hit hit) {
    const Mesh *mesh = &scene->geometry.meshes[scene->geometry.primitives[hit.primitive].mesh];
    if (!HAS(FEATURE_ALPHA) || !(mesh->flags & MESH_HAS_ALPHA)) {
        return true;
    }
    const Surface surface = surface_at(&scene->geometry, &ray, hit);
    const float alpha = float_slot_value(scene, mesh->alpha, &surface);
    if (mesh->alpha_cutoff > 0) {
        return alpha >= mesh->alpha_cutoff;
    }
    const uint32_t side = dot(surface.geometric_normal, ray.direction) < 0;
    const uint32_t item = hash_pair(hash_pair(side, hit.primitive), hit.instance);
    return unit_float(hash_vector(hash_vector(item, ray.origin), ray.direction)) < alpha;
}

// Completes a hit whose primitive and instance are set. `origin` and `direction` are the ray's in the
// object's space.
KERNEL bool quadric_hit(const SceneTables *scene, const Ray *ray, Vec3 origin, Vec3 direction, Hit *hit) {
    const Quadric *quadric = primitive_quadric(&scene->geometry, hit->primitive);
    hit->distance = 0;
    for (int crossing = 0; crossing < 2; crossing++) {
        hit->distance = quadric_intersect(quadric, origin, direction, hit->distance);
        hit->weights = make_vec2(hit->distance, 0);
        if (!(hit->distance <= ray->reach)) {
            return false;
        }
        if (!HAS(FEATURE_ALPHA) || alpha_keeps(scene, *ray, *hit)) {
            return true;
        }
    }
    return false;
}

#endif
