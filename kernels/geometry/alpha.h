// Whether a hit counts, on surfaces that are partly cut away. Every way of tracing shares these tests.
#ifndef KERNELS_GEOMETRY_ALPHA_H
#define KERNELS_GEOMETRY_ALPHA_H

#include "kernels/geometry/surface.h"
#include "kernels/math/random.h"
#include "kernels/texture/texture.h"

// An image on a plain triangle, as on most leaves and fences, needs only the uv.
KERNEL float alpha_at(const SceneTables *scene, const Mesh *mesh, const Ray *ray, Hit hit) {
    const GeometryTables *geometry = &scene->geometry;
    const bool has_halo = mesh->flags & MESH_HAS_HALO;
    if (mesh->alpha.texture == NONE && !has_halo) {
        return mesh->alpha.value;
    }
    if (has_halo || texture_needs_graph(&scene->textures, mesh->alpha.texture) ||
        (mesh->flags & MESH_LACKS_TRIANGLES)) {
        const Surface surface = surface_at(geometry, ray, hit);
        const float alpha = float_slot_value(scene, mesh->alpha, &surface);
        const float cosine = fabsf(dot(surface.shading_normal, ray->direction)) / length(ray->direction);
        return has_halo ? 1 - cosine * (1 - alpha) : alpha;
    }
    const Primitive triangle = geometry->primitives[hit.primitive];
    const Vec2 uv =
        uv_between(geometry->vertices[triangle.corners[0]], geometry->vertices[triangle.corners[1]],
                   geometry->vertices[triangle.corners[2]], mesh->flags, hit.weights);
    return mesh->alpha.value * image_value(&scene->textures, mesh->alpha.texture, uv).x;
}

// `ray` is in world space. The random number is a hash of the ray's and of the place that it meets, so a
// second test agrees. `crossing` tells a quadric's two places apart.
KERNEL_RARE bool alpha_keeps(const SceneTables *scene, const Ray *ray, Hit hit, uint32_t crossing) {
    const Mesh *mesh = &scene->geometry.meshes[scene->geometry.primitives[hit.primitive].mesh];
    if (!(mesh->flags & MESH_HAS_ALPHA)) {
        return true;
    }
    const float alpha =
        alpha_at(scene, mesh, ray, hit) * vertex_alpha_at(&scene->geometry, hit.primitive, hit.weights);
    if (mesh->alpha_cutoff > 0) {
        return alpha >= mesh->alpha_cutoff;
    }
    const uint32_t place = hash_pair(hash_pair(crossing, hit.primitive), hit.instance);
    return unit_float(hash_pair(hash_for(ray->hash, HASH_FOR_ALPHA), place)) < alpha;
}

// `ray` is in world space, here and below. The hit's distance is NaN if there is none within its reach.
KERNEL Hit curve_hit(const SceneTables *scene, const Ray *ray, uint32_t primitive, uint32_t instance) {
    const GeometryTables *geometry = &scene->geometry;
    const Primitive piece = geometry->primitives[primitive];
    const Ray local = ray_in_instance(geometry, instance, ray);
    const bool has_alpha = geometry->meshes[piece.mesh].flags & MESH_HAS_ALPHA;
    Hit hit = hit_nothing(0);
    for (uint32_t attempt = 0; attempt < 3; attempt++) {
        hit = curve_intersect(geometry->curves, piece, local.origin, local.direction, hit.distance);
        hit.primitive = primitive;
        hit.instance = instance;
        if (!(hit.distance <= ray->reach && hit.distance < INFINITY)) {
            break;
        }
        if (!has_alpha || alpha_keeps(scene, ray, hit, attempt)) {
            return hit;
        }
    }
    hit.distance = NAN;
    return hit;
}

// Or a piece of a curve.
KERNEL Hit quadric_hit(const SceneTables *scene, const Ray *ray, uint32_t primitive, uint32_t instance) {
    if (primitive_is_curve(&scene->geometry, primitive)) {
        return curve_hit(scene, ray, primitive, instance);
    }
    const Quadric *quadric = primitive_quadric(&scene->geometry, primitive);
    const Ray local = ray_in_instance(&scene->geometry, instance, ray);
    Hit hit = {0, {0, 0}, primitive, instance};
    for (int attempt = 0; attempt < 2; attempt++) {
        hit.distance = quadric_intersect(quadric, local.origin, local.direction, hit.distance);
        hit.weights = make_vec2(hit.distance, 0);
        if (!(hit.distance <= ray->reach)) {
            break;
        }
        if (!HAS(FEATURE_ALPHA) ||
            alpha_keeps(scene, ray, hit, quadric_is_entered(quadric, &local, hit.distance))) {
            return hit;
        }
    }
    hit.distance = NAN;
    return hit;
}

#endif
