// How a smooth boundary splits and bends unpolarised light. Cosines are those of the arriving side, in [0,
// 1].
#ifndef KERNELS_MATERIAL_FRESNEL_H
#define KERNELS_MATERIAL_FRESNEL_H

#include "kernels/math/vector.h"

// The square of the refracted cosine, which is not positive under total reflection. `index` is that of the
// far side over that of the near side.
KERNEL float refracted_cosine_squared(float cosine, float index) {
    return (square(cosine) + (index - 1) * (index + 1)) / square(index);
}

KERNEL float fresnel_dielectric(float cosine, float index) {
    const float far_squared = refracted_cosine_squared(cosine, index);
    if (!(far_squared > 0)) {
        return 1;
    }
    const float far_cosine = sqrtf(far_squared);
    const float parallel = (index * cosine - far_cosine) / (index * cosine + far_cosine);
    const float perpendicular = (cosine - index * far_cosine) / (cosine + index * far_cosine);
    return minimum(0.5F * (square(parallel) + square(perpendicular)), 1);
}

// Exact for the complex index eta + i k, in real arithmetic.
KERNEL float fresnel_complex(float cosine, float eta, float k) {
    const float tiny = 1e-30F;
    const float cosine_squared = square(cosine);
    const float sine_squared = 1 - cosine_squared;
    const float real = (square(eta) - 1) - square(k) + cosine_squared;
    const float modulus = sqrtf(square(real) + square(2 * eta * k));
    const float cross_term = cosine * safe_sqrt(2 * (modulus + real));
    const float first = modulus + cosine_squared + tiny;
    const float perpendicular = (first - cross_term) / (first + cross_term);
    // The mean of the two polarisations, as a multiple of the perpendicular one.
    const float second = cosine_squared * modulus + square(sine_squared) + tiny;
    return clamp(perpendicular * second / (second + cross_term * sine_squared), 0, 1);
}

KERNEL Vec3 fresnel_conductor(float cosine, Vec3 eta, Vec3 k) {
    return make_vec3(fresnel_complex(cosine, eta.x, k.x), fresnel_complex(cosine, eta.y, k.y),
                     fresnel_complex(cosine, eta.z, k.z));
}

KERNEL float fresnel_head_on(float eta, float k) {
    return (square(eta - 1) + square(k)) / (square(eta + 1) + square(k));
}

KERNEL float fifth_power(float value) {
    return square(square(value)) * value;
}

// Schlick 1994, from the reflectance at normal incidence.
KERNEL Vec3 fresnel_schlick(float cosine, Vec3 head_on) {
    return blend_vectors(head_on, splat(1), fifth_power(clamp(1 - cosine, 0, 1)));
}

KERNEL Vec3 reflect(Vec3 outgoing, Vec3 normal) {
    return add_scaled(negated(outgoing), normal, 2 * dot(outgoing, normal));
}

KERNEL Vec3 refract(Vec3 outgoing, Vec3 normal, float index) {
    const float cosine = dot(outgoing, normal);
    const float far_cosine = safe_sqrt(refracted_cosine_squared(cosine, index));
    return add_scaled(scaled(outgoing, -1 / index), normal, cosine / index - far_cosine);
}

// As in pbrt, 0 reads as 1. The bounds keep squares and reciprocals well inside float's range.
KERNEL float usable_index(float index) {
    return index > 0 ? clamp(index, 1e-3F, 1e3F) : 1;
}

#endif
