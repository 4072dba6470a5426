// pbrt's flat and cylinder curves are strips that turn to face each ray. A tube has nearly the same outline
// from every side, so rays are traced against tubes, and each hit is then moved onto the strip.
#ifndef KERNELS_GEOMETRY_STRIP_H
#define KERNELS_GEOMETRY_STRIP_H

#include "kernels/geometry/ray.h"
#include "kernels/geometry/tables.h"

#include <evenray/trig.h>

// A tube's vertices run ring by ring, from u = 0 to u = 1, with v once around each.
typedef struct {
    Vec3 centre;
    Vec3 axis; // of either sense
    float radius;
    float u;
} TubeRing;

// From two neighbours on it.
KERNEL TubeRing tube_ring(const Vertex *vertices, uint32_t first) {
    const Vertex a = vertices[first];
    const Vertex b = vertices[first + 1];
    const Vec3 side = subtract(b.position, a.position);
    const Vec3 turn = subtract(b.normal, a.normal);
    const TubeRing ring = {
        add_scaled(a.position, a.normal, -dot(side, turn) / maximum(length_squared(turn), 1e-6F)),
        normalize_or(cross(a.normal, b.normal), splat(0)), length(side) / (2 * PI * (b.v - a.v)), a.u};
    return ring;
}

// How far the point is past the ring, as seen along `direction`.
KERNEL float tube_ring_lead(const TubeRing *ring, Vec3 along, Vec3 point, Vec3 direction) {
    const Vec3 axis = facing(ring->axis, along);
    return dot(subtract(point, ring->centre), add_scaled(axis, direction, -dot(axis, direction)));
}

// The place on the axis that is nearest to the point, as seen along `direction`. For a slanting ray it may be
// several rings from the one that was hit.
KERNEL TubeRing tube_ring_abreast(const GeometryTables *geometry, uint32_t primitive, Vec3 point,
                                  Vec3 direction) {
    // A cell's triangles both start at its first vertex, and one of their other corners is its last.
    const Primitive triangle = geometry->primitives[primitive];
    const uint32_t last =
        triangle.corners[1] > triangle.corners[2] ? triangle.corners[1] : triangle.corners[2];
    const uint32_t ring_size = last - triangle.corners[0] - 1;
    uint32_t first = triangle.corners[0];
    for (int heading = 0;;) {
        const TubeRing start = tube_ring(geometry->vertices, first);
        const TubeRing end = tube_ring(geometry->vertices, first + ring_size);
        const Vec3 along = subtract(end.centre, start.centre);
        const float past_start = tube_ring_lead(&start, along, point, direction);
        const float past_end = tube_ring_lead(&end, along, point, direction);
        if (heading <= 0 && past_start < 0 && start.u > 0) {
            heading = -1;
            first -= ring_size;
        } else if (heading >= 0 && past_end > 0 && end.u < 1) {
            heading = 1;
            first += ring_size;
        } else {
            const float share = clamp(past_start / (past_start - past_end), 0, 1);
            const TubeRing ring = {blend_vectors(start.centre, end.centre, share),
                                   blend_vectors(facing(start.axis, along), facing(end.axis, along), share),
                                   blend(start.radius, end.radius, share), blend(start.u, end.u, share)};
            return ring;
        }
    }
}

// `direction` is the ray's, of any length, in the space of the tube's object.
KERNEL_RARE Surface surface_on_strip(const GeometryTables *geometry, Surface surface, Vec3 direction) {
    direction = normalize_or(direction, surface.geometric_normal);
    const TubeRing ring = tube_ring_abreast(geometry, surface.hit.primitive, surface.position, direction);
    const Vec3 across = normalize_or(cross(direction, ring.axis), frame_around(direction).x);
    const Vec3 front = normalize_or(cross(across, ring.axis), negated(direction));
    const Vec3 to_axis = subtract(ring.centre, surface.position);
    const float offset = clamp(-dot(to_axis, across) / ring.radius, -1, 1);

    // pbrt turns a cylinder's normal evenly from edge to edge, and towards the axis: it shades as a groove.
    const float half_turns = geometry->meshes[surface.mesh].flags & MESH_ROUND_STRIP ? offset / 2 : 0;
    float sine;
    float cosine;
    evr_sincospif(half_turns, &sine, &cosine);
    const Vec3 normal = add_scaled(scaled(front, cosine), across, -sine);
    surface.position = add_scaled(surface.position, direction, dot(to_axis, direction));
    surface.geometric_normal = surface.shading_normal = normal;
    surface.uv = make_vec2(ring.u, (1 + offset) / 2);
    // As in pbrt, a ray leaves from a whole width away, which also clears the tube.
    surface.clearance += 2 * ring.radius * dot(absolute(normal), splat(1));
    return surface;
}

#endif
