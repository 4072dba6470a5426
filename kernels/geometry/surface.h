// From a hit to the surface there: position, normals, uv and tangents, by pbrt's conventions.
#ifndef KERNELS_GEOMETRY_SURFACE_H
#define KERNELS_GEOMETRY_SURFACE_H

#include "kernels/geometry/curve.h"
#include "kernels/geometry/motion.h"
#include "kernels/geometry/quadric.h"
#include "kernels/geometry/triangle.h"

KERNEL_RARE Placement moving_placement(const Motion *motion, float time) {
    return motion_placement(motion, time);
}

KERNEL Placement instance_placement(const GeometryTables *geometry, uint32_t instance, float time) {
    const Instance *item = &geometry->instances[instance];
    if (HAS(FEATURE_MOTION) && item->motion != NONE) {
        return moving_placement(&geometry->motions[item->motion], time);
    }
    return item->placement;
}

// The direction is not normalised, so distances along the ray stay the same.
KERNEL Ray ray_transformed(Ray ray, const Transform *transform) {
    ray.origin = transform_point(transform, ray.origin);
    ray.direction = transform_vector(transform, ray.direction);
    return ray;
}

// While a passing instance is not there, the ray leads away from beyond the farthest that any shape can be.
KERNEL_RARE Ray ray_in_motion(const Motion *motion, Ray ray) {
    if (!motion_is_there(motion, ray.time)) {
        ray.origin = splat(1e15F);
        ray.direction = make_vec3(1, 2, 3);
        return ray;
    }
    const Placement placement = motion_placement(motion, ray.time);
    return ray_transformed(ray, &placement.from_world);
}

// The world's own ray if `instance` is NONE.
KERNEL Ray ray_in_instance(const GeometryTables *geometry, uint32_t instance, const Ray *ray) {
    if (!HAS(FEATURE_INSTANCES) || instance == NONE) {
        return *ray;
    }
    const Instance *item = &geometry->instances[instance];
    if (HAS(FEATURE_MOTION) && item->motion != NONE) {
        return ray_in_motion(&geometry->motions[item->motion], *ray);
    }
    return ray_transformed(*ray, &item->placement.from_world);
}

// Moves a surface into the enclosing space. Its clearance grows by the rounding of the way out and of a ray's
// way in.
KERNEL void surface_place(Surface *surface, const Placement *placement) {
    const Transform *to_world = &placement->to_world;
    const Transform sizes = {absolute(to_world->x), absolute(to_world->y), absolute(to_world->z),
                             absolute(to_world->origin)};
    const Vec3 magnitude = transform_point(&sizes, absolute(surface->position));
    const Vec3 normal = transform_normal(&placement->from_world, surface->geometric_normal);
    const Vec3 unit_normal = normalize_or(normal, surface->geometric_normal);
    surface->position = transform_point(to_world, surface->position);
    surface->clearance =
        surface->clearance / dot(normal, unit_normal) + 0x1p-20F * largest_component(magnitude);
    surface->geometric_normal = unit_normal;
    surface->shading_normal =
        normalize_or(transform_normal(&placement->from_world, surface->shading_normal), unit_normal);
}

KERNEL Vec3 interpolate(Vec3 a, Vec3 b, Vec3 c, Vec2 weights) {
    return add_scaled(add_scaled(a, subtract(b, a), weights.x), subtract(c, a), weights.y);
}

KERNEL Vec2 uv_between(Vertex a, Vertex b, Vertex c, uint32_t flags, Vec2 weights) {
    const Vec3 uv =
        interpolate(make_vec3(a.u, a.v, 0), make_vec3(b.u, b.v, 0), make_vec3(c.u, c.v, 0), weights);
    return flags & MESH_HAS_UV ? make_vec2(uv.x, uv.y) : make_vec2(weights.x + weights.y, weights.y);
}

// All but its mesh, hit and time. `flags` are the mesh's.
KERNEL Surface surface_between(Vertex a, Vertex b, Vertex c, uint32_t flags, Vec2 weights) {
    const Vec3 winding = cross(subtract(b.position, a.position), subtract(c.position, a.position));
    const Vec3 flat = normalize_or(flags & MESH_FLIPPED ? negated(winding) : winding, make_vec3(0, 0, 1));

    // Where there are no normals they are zero, and the triangle is shaded flat.
    const Vec3 smooth = interpolate(a.normal, b.normal, c.normal, weights);
    Surface surface;
    const Vec3 shading = length_squared(smooth) > 1e-12F ? normalize(smooth) : flat;
    const Flag goes_by_winding = HAS(FEATURE_PRINCIPLED) && (flags & MESH_HIDES_BACK) != 0;
    const float agreement = dot(flat, shading) < 0 ? -1.0F : 1.0F;
    surface.shading_normal = scaled(shading, goes_by_winding ? agreement : 1);
    surface.geometric_normal = scaled(flat, goes_by_winding ? 1 : agreement);
    surface.position = interpolate(a.position, b.position, c.position, weights);
    surface.clearance = triangle_clearance(a.position, b.position, c.position, flat);
    surface.uv = uv_between(a, b, c, flags, weights);
    return surface;
}

// In its object's space.
KERNEL Surface surface_of_triangle(const GeometryTables *geometry, uint32_t primitive, Vec2 weights) {
    const Primitive triangle = geometry->primitives[primitive];
    const Vertex *vertices = geometry->vertices;
    Surface surface =
        surface_between(vertices[triangle.corners[0]], vertices[triangle.corners[1]],
                        vertices[triangle.corners[2]], geometry->meshes[triangle.mesh].flags, weights);
    const Hit hit = {0, weights, primitive, NONE};
    surface.mesh = triangle.mesh;
    surface.hit = hit;
    surface.time = 0;
    return surface;
}

// In its object's space, from a point in the quadric's own.
KERNEL Surface surface_of_quadric(const GeometryTables *geometry, uint32_t primitive, Vec3 local_point) {
    const Primitive item = geometry->primitives[primitive];
    const Quadric *quadric = &geometry->quadrics[item.corners[0]];
    const Vec3 outward = quadric_normal(quadric, local_point);
    const Hit hit = {0, {0, 0}, primitive, NONE};
    Surface surface;
    surface.position = quadric_project(quadric, local_point, outward);
    surface.clearance = 0x1p-21F * quadric->radius;
    surface.geometric_normal = geometry->meshes[item.mesh].flags & MESH_FLIPPED ? negated(outward) : outward;
    surface.shading_normal = surface.geometric_normal;
    surface.uv = quadric_uv(quadric, surface.position);
    surface.mesh = item.mesh;
    surface.hit = hit;
    surface.time = 0;
    surface_place(&surface, &quadric->placement);
    return surface;
}

KERNEL Route primitive_route(const GeometryTables *geometry, uint32_t primitive) {
    return geometry->routes[geometry->primitives[primitive].mesh];
}

KERNEL bool primitive_is_quadric(const GeometryTables *geometry, uint32_t primitive) {
    return HAS(FEATURE_QUADRICS) &&
           (geometry->meshes[geometry->primitives[primitive].mesh].flags & MESH_QUADRIC);
}

KERNEL bool primitive_is_curve(const GeometryTables *geometry, uint32_t primitive) {
    return HAS(FEATURE_CURVES) && (geometry->meshes[geometry->primitives[primitive].mesh].flags & MESH_CURVE);
}

KERNEL const CurveSegment *primitive_curve(const GeometryTables *geometry, uint32_t primitive) {
    return &geometry->curves[geometry->primitives[primitive].corners[0]];
}

KERNEL const Quadric *primitive_quadric(const GeometryTables *geometry, uint32_t primitive) {
    return &geometry->quadrics[geometry->primitives[primitive].corners[0]];
}

KERNEL Surface surface_at(const GeometryTables *geometry, const Ray *ray, Hit hit) {
    const bool is_instanced = HAS(FEATURE_INSTANCES) && hit.instance != NONE;
    Surface surface;
    if (primitive_is_quadric(geometry, hit.primitive)) {
        const Ray local = ray_in_instance(geometry, hit.instance, ray);
        const Vec3 point = add_scaled(local.origin, local.direction, hit.weights.x);
        const Transform *to_quadric = &primitive_quadric(geometry, hit.primitive)->placement.from_world;
        surface = surface_of_quadric(geometry, hit.primitive, transform_point(to_quadric, point));
    } else if (primitive_is_curve(geometry, hit.primitive)) {
        const uint32_t mesh = geometry->primitives[hit.primitive].mesh;
        surface = surface_of_curve(primitive_curve(geometry, hit.primitive), geometry->meshes[mesh].flags,
                                   hit.weights, ray_in_instance(geometry, hit.instance, ray).direction);
        surface.mesh = mesh;
    } else {
        surface = surface_of_triangle(geometry, hit.primitive, hit.weights);
    }
    if (is_instanced) {
        const Placement placement = instance_placement(geometry, hit.instance, ray->time);
        surface_place(&surface, &placement);
    }
    surface.hit = hit;
    surface.time = ray->time;
    return surface;
}

// Solves for the rates along u and v, given a value's changes along two edges and the uv's.
KERNEL void rates_along_uv(Vec3 first, Vec3 second, Vec2 first_uv, Vec2 second_uv, Vec3 *along_u,
                           Vec3 *along_v) {
    const float determinant = edge_function(first_uv, second_uv);
    const float inverse = fabsf(determinant) < 1e-9F ? 0 : 1 / determinant;
    *along_u = scaled(add_scaled(scaled(first, second_uv.y), second, -first_uv.y), inverse);
    *along_v = scaled(add_scaled(scaled(second, first_uv.x), first, -second_uv.x), inverse);
}

// `flags` are the mesh's.
KERNEL SurfaceTangents tangents_between(Vertex a, Vertex b, Vertex c, uint32_t flags, Vec2 weights) {
    const Flag has_uv = flags & MESH_HAS_UV;
    const Vec2 first_uv = has_uv ? make_vec2(b.u - a.u, b.v - a.v) : make_vec2(1, 0);
    const Vec2 second_uv = has_uv ? make_vec2(c.u - a.u, c.v - a.v) : make_vec2(1, 1);
    const Vec3 first = subtract(b.position, a.position);
    const Vec3 second = subtract(c.position, a.position);

    SurfaceTangents tangents;
    rates_along_uv(first, second, first_uv, second_uv, &tangents.along_u, &tangents.along_v);
    rates_along_uv(subtract(b.normal, a.normal), subtract(c.normal, a.normal), first_uv, second_uv,
                   &tangents.normal_along_u, &tangents.normal_along_v);
    if (is_zero(cross(tangents.along_u, tangents.along_v))) {
        const Frame any = frame_around(normalize_or(cross(first, second), make_vec3(0, 0, 1)));
        tangents.along_u = any.x;
        tangents.along_v = any.y;
    }
    const Vec3 normal = normalize_or(interpolate(a.normal, b.normal, c.normal, weights), splat(0));
    const Vec3 across = cross(normal, tangents.along_u);
    tangents.shading_along_u = is_zero(across) ? tangents.along_u : cross(across, normal);
    tangents.shading_along_v = is_zero(across) ? tangents.along_v : across;
    return tangents;
}

KERNEL SurfaceTangents triangle_tangents(const GeometryTables *geometry, uint32_t primitive, Vec2 weights) {
    const Primitive triangle = geometry->primitives[primitive];
    const Vertex *vertices = geometry->vertices;
    return tangents_between(vertices[triangle.corners[0]], vertices[triangle.corners[1]],
                            vertices[triangle.corners[2]], geometry->meshes[triangle.mesh].flags, weights);
}

KERNEL void tangents_place(SurfaceTangents *tangents, const Placement *placement) {
    tangents->along_u = transform_vector(&placement->to_world, tangents->along_u);
    tangents->along_v = transform_vector(&placement->to_world, tangents->along_v);
    tangents->shading_along_u = transform_vector(&placement->to_world, tangents->shading_along_u);
    tangents->shading_along_v = transform_vector(&placement->to_world, tangents->shading_along_v);
    tangents->normal_along_u = transform_normal(&placement->from_world, tangents->normal_along_u);
    tangents->normal_along_v = transform_normal(&placement->from_world, tangents->normal_along_v);
}

KERNEL SurfaceTangents surface_tangents(const GeometryTables *geometry, const Surface *surface) {
    const Hit *hit = &surface->hit;
    const bool is_instanced = HAS(FEATURE_INSTANCES) && hit->instance != NONE;
    Placement placement = {transform_identity(), transform_identity()};
    if (is_instanced) {
        placement = instance_placement(geometry, hit->instance, surface->time);
    }
    SurfaceTangents tangents;
    if (primitive_is_quadric(geometry, hit->primitive)) {
        const Quadric *quadric = primitive_quadric(geometry, hit->primitive);
        const Vec3 point =
            is_instanced ? transform_point(&placement.from_world, surface->position) : surface->position;
        tangents = quadric_tangents(quadric, transform_point(&quadric->placement.from_world, point));
        tangents_place(&tangents, &quadric->placement);
    } else if (primitive_is_curve(geometry, hit->primitive)) {
        tangents = curve_tangents(primitive_curve(geometry, hit->primitive), hit->weights.x,
                                  transform_normal(&placement.to_world, surface->geometric_normal));
    } else {
        tangents = triangle_tangents(geometry, hit->primitive, hit->weights);
    }
    if (is_instanced) {
        tangents_place(&tangents, &placement);
    }
    return tangents;
}

#endif
