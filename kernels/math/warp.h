// The public warps in the kernels' types, and the equal-area map between square and sphere.
#ifndef KERNELS_MATH_WARP_H
#define KERNELS_MATH_WARP_H

#include "evenray/warp.h"
#include "kernels/math/vector.h"

KERNEL Vec2 vec2_from_public(evr_vector2 vector) {
    return make_vec2(vector.x, vector.y);
}

KERNEL Vec3 vec3_from_public(evr_vector3 vector) {
    return make_vec3(vector.x, vector.y, vector.z);
}

KERNEL float cosine_of_half_turns(float half_turns) {
    float sine;
    float cosine;
    evr_sincospif(half_turns, &sine, &cosine);
    return cosine;
}

KERNEL Vec2 warp_disk(Vec2 sample) {
    return vec2_from_public(evr_warp_disk(sample.x, sample.y));
}

KERNEL Vec3 warp_sphere(Vec2 sample) {
    return vec3_from_public(evr_warp_sphere(sample.x, sample.y));
}

// z is always positive.
KERNEL Vec3 warp_cosine_hemisphere(Vec2 sample) {
    return vec3_from_public(evr_warp_cosine_hemisphere(sample.x, sample.y));
}

// About +z. `height` is 1 - cos(half-angle), and the density is 1 / (2 pi height).
KERNEL Vec3 warp_cone(Vec2 sample, float height) {
    return vec3_from_public(evr_warp_cone(sample.x, sample.y, height));
}

// The weights of the second and third corners.
KERNEL Vec2 warp_triangle(Vec2 sample) {
    return vec2_from_public(evr_warp_triangle(sample.x, sample.y));
}

// `view` is a unit vector with z >= 0.
KERNEL Vec3 warp_ggx_visible(Vec2 sample, Vec3 view, float alpha_x, float alpha_y) {
    const evr_vector3 public_view = {view.x, view.y, view.z};
    return vec3_from_public(evr_warp_ggx_visible(sample.x, sample.y, public_view, alpha_x, alpha_y));
}

// Clarberg 2008, "Fast Equal-Area Mapping of the (Hemi)Sphere using SIMD". +z is the square's centre, -z its
// corners, +x the middle of the edge u = 1 and +y that of v = 1.
KERNEL Vec3 equal_area_to_sphere(Vec2 point) {
    const float a = 2 * point.x - 1;
    const float b = 2 * point.y - 1;
    const float inside = 1 - fabsf(a) - fabsf(b);
    const float radius = 1 - fabsf(inside);
    const float slope = radius > 0 ? clamp((fabsf(b) - fabsf(a)) / radius, -1, 1) : 0;
    // The longitude is measured from the diagonal, where it needs no reduction.
    float sine;
    float cosine;
    evr_detail_small_sincospif(0.25F * slope, &sine, &cosine);
    const float stretch = radius * sqrtf(1 - 0.5F * square(radius));
    return make_vec3(copysignf((cosine - sine) * stretch, a), copysignf((cosine + sine) * stretch, b),
                     copysignf(1 - square(radius), inside));
}

// `direction` is a unit vector. The result is in [0, 1] x [0, 1].
KERNEL Vec2 equal_area_to_square(Vec3 direction) {
    // 1 - |z|, without its cancellation at the poles.
    const float drop = (square(direction.x) + square(direction.y)) / (1 + fabsf(direction.z));
    const float radius = minimum(sqrtf(drop), 1);
    const float along_y = 2 * radius * evr_atan2pif(fabsf(direction.y), fabsf(direction.x));
    const float along_x = radius - along_y;
    const float a = direction.z < 0 ? 1 - along_y : along_x;
    const float b = direction.z < 0 ? 1 - along_x : along_y;
    return make_vec2(0.5F + 0.5F * copysignf(a, direction.x), 0.5F + 0.5F * copysignf(b, direction.y));
}

// Brings any point into the unit square. Beyond each edge the map goes on as the square turned by half a
// turn.
KERNEL Vec2 octahedral_fold(Vec2 point) {
    const float column = floorf(point.x);
    const float row = floorf(point.y);
    const float half_sum = 0.5F * (column + row);
    const Vec2 inside = make_vec2(point.x - column, point.y - row);
    return half_sum == floorf(half_sum) ? inside : make_vec2(1 - inside.x, 1 - inside.y);
}

#endif
