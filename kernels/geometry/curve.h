// pbrt's flat and cylinder curves: strips that turn to face each ray. A ray meets one where it passes nearest
// to its axis.
#ifndef KERNELS_GEOMETRY_CURVE_H
#define KERNELS_GEOMETRY_CURVE_H

#include "kernels/geometry/ray.h"
#include "kernels/geometry/tables.h"

#include <evenray/trig.h>

typedef struct {
    Vec3 position;
    Vec3 rate; // along u
} AxisPoint;

// De Casteljau's construction. Where control points coincide, the rate falls back on the chord.
KERNEL AxisPoint curve_axis(const CurveSegment *curve, float u) {
    const Vec3 middle = blend_vectors(curve->after_start, curve->before_end, u);
    const Vec3 before = blend_vectors(blend_vectors(curve->start, curve->after_start, u), middle, u);
    const Vec3 after = blend_vectors(middle, blend_vectors(curve->before_end, curve->end, u), u);
    const Vec3 rate = scaled(subtract(after, before), 3);
    const AxisPoint point = {blend_vectors(before, after, u),
                             is_zero(rate) ? subtract(curve->end, curve->start) : rate};
    return point;
}

KERNEL float curve_radius(const CurveSegment *curve, float u) {
    return blend(curve->start_radius, curve->end_radius, u);
}

// With the ray as its z axis.
KERNEL CurveSegment curve_seen_from(CurveSegment curve, Vec3 origin, Vec3 heading) {
    const Frame frame = frame_around(heading);
    curve.start = frame_to_local(&frame, subtract(curve.start, origin));
    curve.after_start = frame_to_local(&frame, subtract(curve.after_start, origin));
    curve.before_end = frame_to_local(&frame, subtract(curve.before_end, origin));
    curve.end = frame_to_local(&frame, subtract(curve.end, origin));
    return curve;
}

// Negative while the axis comes nearer to the ray.
KERNEL float axis_retreat(AxisPoint point) {
    return point.position.x * point.rate.x + point.position.y * point.rate.y;
}

// Between two places on either side of the nearest approach, by the secant and then by Gauss and Newton.
KERNEL float curve_approach(const CurveSegment *seen, Vec2 ends, Vec2 retreats) {
    float u = blend(ends.x, ends.y, clamp(retreats.x / (retreats.x - retreats.y), 0, 1));
    for (int step = 0; step < 2; step++) {
        const AxisPoint point = curve_axis(seen, u);
        const float speed_squared = square(point.rate.x) + square(point.rate.y);
        u = clamp(u - axis_retreat(point) / maximum(speed_squared, 1e-30F), ends.x, ends.y);
    }
    return u;
}

// Makes it the hit's place if the ray is within the strip there, and it is the nearest so far.
KERNEL void curve_consider(const CurveSegment *seen, float u, float least_distance, Hit *hit) {
    const AxisPoint point = curve_axis(seen, u);
    const float share = sqrtf(square(point.position.x) + square(point.position.y)) / curve_radius(seen, u);
    if (share <= 1 && point.position.z > least_distance && point.position.z < hit->distance) {
        const float side =
            (point.position.x * point.rate.y - point.position.y * point.rate.x) * seen->handedness;
        hit->distance = point.position.z;
        hit->weights = make_vec2(u, 0.5F + copysignf(share / 2, side));
    }
}

// The nearest place of a piece beyond `least_distance`; the distance is infinite if there is none. The hit
// has no primitive.
KERNEL_RARE Hit curve_intersect(const CurveSegment *segments, Primitive piece, Vec3 origin, Vec3 direction,
                                float least_distance) {
    const float speed = length(direction);
    const CurveSegment seen =
        curve_seen_from(segments[piece.corners[0]], origin, scaled(direction, 1 / speed));
    const uint32_t stretches = (seen.stretches + piece.corners[2] - 1) / piece.corners[2];
    const float stretch = 1 / (float)(stretches * piece.corners[2]);
    Hit hit = hit_nothing(INFINITY);
    Vec2 retreats = {1, 1};
    for (uint32_t end = piece.corners[1] * stretches; end <= (piece.corners[1] + 1) * stretches; end++) {
        const Vec2 ends = make_vec2((float)end * stretch - stretch, (float)end * stretch);
        retreats = make_vec2(retreats.y, axis_retreat(curve_axis(&seen, ends.y)));
        if (retreats.x <= 0 && retreats.y >= 0) {
            curve_consider(&seen, curve_approach(&seen, ends, retreats),
                           least_distance * speed * (1 + 0x1p-20F), &hit);
        }
    }
    hit.distance /= speed;
    return hit;
}

// All but its mesh, hit and time. `direction` is the ray's, in the curve's space, and `flags` are the mesh's.
KERNEL_RARE Surface surface_of_curve(const CurveSegment *curve, uint32_t flags, Vec2 uv, Vec3 direction) {
    const AxisPoint axis = curve_axis(curve, uv.x);
    const Vec3 tangent = normalize_or(axis.rate, make_vec3(1, 0, 0));
    const Vec3 across = normalize_or(cross(direction, tangent), frame_around(tangent).x);
    const float offset = (2 * uv.y - 1) * curve->handedness;
    const float radius = curve_radius(curve, uv.x);

    // pbrt's normal points away from the viewer. A cylinder's turns evenly from edge to edge, as a groove's
    // would.
    float sine;
    float cosine;
    evr_sincospif(flags & MESH_ROUND_STRIP ? offset / 2 : 0, &sine, &cosine);
    const Vec3 normal = add_scaled(scaled(cross(tangent, across), cosine), across, sine);
    Surface surface;
    memset(&surface, 0, sizeof surface);
    surface.position = add_scaled(axis.position, across, offset * radius);
    surface.geometric_normal = scaled(normal, flags & MESH_FLIPPED ? -curve->handedness : curve->handedness);
    surface.shading_normal = surface.geometric_normal;
    surface.uv = uv;
    // As in pbrt, a ray leaves from a whole width away, and so does not meet this part of the curve again.
    surface.clearance =
        2 * radius * dot(absolute(normal), splat(1)) + 0x1p-20F * largest_component(absolute(axis.position));
    return surface;
}

// The normal is in the curve's space.
KERNEL_RARE SurfaceTangents curve_tangents(const CurveSegment *curve, float u, Vec3 normal) {
    const Vec3 along = curve_axis(curve, u).rate;
    const Vec3 across = scaled(normalize_or(cross(normal, along), splat(0)), 2 * curve_radius(curve, u));
    const SurfaceTangents tangents = {along, across, along, across, {0, 0, 0}, {0, 0, 0}};
    return tangents;
}

#endif
