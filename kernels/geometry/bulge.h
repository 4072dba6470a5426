// How far the smooth surface that a mesh's normals stand for lies above its flat triangles. Rays that start
// from there are not shadowed by the facets: Hanika 2021, "Hacking the Shadow Terminator".
#ifndef KERNELS_GEOMETRY_BULGE_H
#define KERNELS_GEOMETRY_BULGE_H

#include "kernels/geometry/surface.h"

// Normals that lean further than this from their face, as a smoothed cube's do, describe no curve.
#define LEAST_CURVE_COSINE 0.7F

// How far the point is under a corner's tangent plane.
KERNEL float depth_under(Vertex corner, Vec3 point) {
    return dot(subtract(corner.position, point), corner.normal);
}

typedef struct {
    float height; // along the geometric normal, so it is negative where the outside is hollow
    Vec3 normal;  // of that curve, before any map and at any length
} Bulge;

KERNEL_RARE Bulge surface_bulge(const GeometryTables *geometry, Surface surface) {
    Bulge bulge = {0, surface.geometric_normal};
    if (geometry->meshes[surface.mesh].flags & MESH_LACKS_TRIANGLES) {
        return bulge;
    }
    const Primitive triangle = geometry->primitives[surface.hit.primitive];
    const Vertex a = geometry->vertices[triangle.corners[0]];
    const Vertex b = geometry->vertices[triangle.corners[1]];
    const Vertex c = geometry->vertices[triangle.corners[2]];
    const Vec2 weights = surface.hit.weights;
    const Vec3 point = interpolate(a.position, b.position, c.position, weights);
    const Vec3 winding = cross(subtract(b.position, a.position), subtract(c.position, a.position));
    const Vec3 flat = facing(normalize_or(winding, splat(0)), a.normal);
    if (minimum(dot(flat, a.normal), minimum(dot(flat, b.normal), dot(flat, c.normal))) <
        LEAST_CURVE_COSINE) {
        return bulge;
    }
    bulge.normal = interpolate(a.normal, b.normal, c.normal, weights);
    Vec3 rise = scaled(flat, (1 - weights.x - weights.y) * depth_under(a, point) +
                                 weights.x * depth_under(b, point) + weights.y * depth_under(c, point));
    if (HAS(FEATURE_INSTANCES) && surface.hit.instance != NONE) {
        const Placement placement = instance_placement(geometry, surface.hit.instance, surface.time);
        rise = transform_vector(&placement.to_world, rise);
        bulge.normal = transform_normal(&placement.from_world, bulge.normal);
    }
    bulge.height = dot(rise, surface.geometric_normal);
    return bulge;
}

#endif
