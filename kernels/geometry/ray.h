// Rays, their hits, and the surface at a hit.
#ifndef KERNELS_GEOMETRY_RAY_H
#define KERNELS_GEOMETRY_RAY_H

#include "kernels/math/vector.h"

// The points origin + t direction, for 0 < t <= reach.
typedef struct {
    Vec3 origin;
    float time;
    Vec3 direction;
    float reach;
    uint32_t hash; // decides where it passes through surfaces that are partly there
} Ray;

// At time 0.
KERNEL Ray make_ray(Vec3 origin, Vec3 direction, float reach) {
    const Ray ray = {origin, 0, direction, reach, 0};
    return ray;
}

// The same points, with a unit direction.
KERNEL Ray ray_normalized(Ray ray) {
    const float size = length(ray.direction);
    ray.direction = scaled(ray.direction, 1 / size);
    ray.reach *= size;
    return ray;
}

typedef struct {
    float distance;
    Vec2 weights;       // of a triangle's second and third corners; for a quadric, x is the distance again;
                        // for a curve, u and v
    uint32_t primitive; // NONE for a miss
    uint32_t instance;  // or NONE
} Hit;

KERNEL Hit hit_nothing(float reach) {
    const Hit miss = {reach, {0, 0}, NONE, NONE};
    return miss;
}

// Equal distances are settled by number, so that two surfaces in one place never show through each other.
KERNEL Flag hit_precedes(const Hit *hit, const Hit *other) {
    return (Flag)(hit->distance < other->distance) |
           ((Flag)(hit->distance == other->distance) & (Flag)(hit->primitive < other->primitive));
}

// In world space. Both normals are unit vectors on the surface's outside, whichever side the ray came from.
typedef struct {
    Vec3 position;
    float clearance; // how far along the normal a ray must start to be sure of missing this surface
    Vec3 geometric_normal;
    Vec3 shading_normal;
    Vec2 uv;
    uint32_t mesh;
    Hit hit;
    float time;
} Surface;

// How the surface changes with u and v. Only bump maps, normal maps and anisotropy pay for these.
typedef struct {
    Vec3 along_u, along_v;
    Vec3 shading_along_u, shading_along_v; // perpendicular to the shading normal, as pbrt makes them
    Vec3 normal_along_u, normal_along_v;
} SurfaceTangents;

// Where a ray that leaves the surface towards `direction` starts.
KERNEL Vec3 surface_departure(const Surface *surface, Vec3 direction) {
    const float side = copysignf(surface->clearance, dot(direction, surface->geometric_normal));
    return add_scaled(surface->position, surface->geometric_normal, side);
}

#endif
