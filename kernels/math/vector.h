// Points, directions and RGB colours, which are all Vec3.
#ifndef KERNELS_MATH_VECTOR_H
#define KERNELS_MATH_VECTOR_H

#include "kernels/math/scalar.h"

typedef struct {
    float x, y;
} Vec2;

typedef struct {
    float x, y, z;
} Vec3;

// An amount of light, or a factor on one, as paths carry it: linear sRGB, or its values at a band's three
// wavelengths. See kernels/spectrum/tables.h.
typedef Vec3 Spectrum;

KERNEL Vec2 make_vec2(float x, float y) {
    const Vec2 vector = {x, y};
    return vector;
}

KERNEL Vec3 make_vec3(float x, float y, float z) {
    const Vec3 vector = {x, y, z};
    return vector;
}

KERNEL Vec3 splat(float value) {
    return make_vec3(value, value, value);
}

KERNEL float component(Vec3 vector, int axis) {
    return axis == 0 ? vector.x : axis == 1 ? vector.y : vector.z;
}

KERNEL Vec3 add(Vec3 a, Vec3 b) {
    return make_vec3(a.x + b.x, a.y + b.y, a.z + b.z);
}

KERNEL Vec3 subtract(Vec3 a, Vec3 b) {
    return make_vec3(a.x - b.x, a.y - b.y, a.z - b.z);
}

KERNEL Vec3 multiply(Vec3 a, Vec3 b) {
    return make_vec3(a.x * b.x, a.y * b.y, a.z * b.z);
}

KERNEL Vec3 scaled(Vec3 vector, float factor) {
    return make_vec3(vector.x * factor, vector.y * factor, vector.z * factor);
}

KERNEL Vec3 negated(Vec3 vector) {
    return make_vec3(-vector.x, -vector.y, -vector.z);
}

// base + vector * factor
KERNEL Vec3 add_scaled(Vec3 base, Vec3 vector, float factor) {
    return make_vec3(fmaf(vector.x, factor, base.x), fmaf(vector.y, factor, base.y),
                     fmaf(vector.z, factor, base.z));
}

KERNEL Vec3 blend_vectors(Vec3 from, Vec3 to, float amount) {
    return add_scaled(from, subtract(to, from), amount);
}

KERNEL Vec3 absolute(Vec3 vector) {
    return make_vec3(fabsf(vector.x), fabsf(vector.y), fabsf(vector.z));
}

KERNEL Vec3 minimum_each(Vec3 a, Vec3 b) {
    return make_vec3(minimum(a.x, b.x), minimum(a.y, b.y), minimum(a.z, b.z));
}

KERNEL Vec3 maximum_each(Vec3 a, Vec3 b) {
    return make_vec3(maximum(a.x, b.x), maximum(a.y, b.y), maximum(a.z, b.z));
}

KERNEL float largest_component(Vec3 vector) {
    return maximum(vector.x, maximum(vector.y, vector.z));
}

KERNEL float mean_component(Vec3 vector) {
    return (vector.x + vector.y + vector.z) * (1.0F / 3);
}

// Of linear sRGB.
KERNEL float luminance(Vec3 color) {
    return 0.2126F * color.x + 0.7152F * color.y + 0.0722F * color.z;
}

KERNEL bool is_zero(Vec3 vector) {
    return vector.x == 0 && vector.y == 0 && vector.z == 0;
}

KERNEL bool is_same_point(Vec3 a, Vec3 b) {
    return is_zero(subtract(a, b));
}

KERNEL Flag is_finite(Vec3 vector) {
    return isfinite(vector.x) && isfinite(vector.y) && isfinite(vector.z);
}

KERNEL float dot(Vec3 a, Vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

KERNEL Vec3 cross(Vec3 a, Vec3 b) {
    return make_vec3(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

KERNEL float length_squared(Vec3 vector) {
    return dot(vector, vector);
}

KERNEL float length(Vec3 vector) {
    return sqrtf(length_squared(vector));
}

KERNEL Vec3 normalize(Vec3 vector) {
    return scaled(vector, 1 / length(vector));
}

// For vectors of any size, even one whose square would leave float's range. Zero and NaN give `fallback`.
KERNEL Vec3 normalize_or(Vec3 vector, Vec3 fallback) {
    const Vec3 near_unit = scaled(vector, 1 / largest_component(absolute(vector)));
    const float size = length_squared(near_unit);
    return size > 0.5F && size < 4 ? scaled(near_unit, 1 / sqrtf(size)) : fallback;
}

// `vector` or its opposite, whichever is on the side of `reference`.
KERNEL Vec3 facing(Vec3 vector, Vec3 reference) {
    return dot(vector, reference) < 0 ? negated(vector) : vector;
}

// Three perpendicular unit vectors.
typedef struct {
    Vec3 x, y, z;
} Frame;

// Duff et al. 2017, "Building an Orthonormal Basis, Revisited".
KERNEL Frame frame_around(Vec3 z) {
    const float sign = copysignf(1, z.z);
    const float a = -1 / (sign + z.z);
    const float b = z.x * z.y * a;
    const Frame frame = {make_vec3(1 + sign * z.x * z.x * a, sign * b, -sign * z.x),
                         make_vec3(b, sign + z.y * z.y * a, -z.y), z};
    return frame;
}

KERNEL Vec3 frame_to_local(const Frame *frame, Vec3 world) {
    return make_vec3(dot(world, frame->x), dot(world, frame->y), dot(world, frame->z));
}

KERNEL Vec3 frame_to_world(const Frame *frame, Vec3 local) {
    return add_scaled(add_scaled(scaled(frame->x, local.x), frame->y, local.y), frame->z, local.z);
}

#endif
