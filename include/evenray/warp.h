/* Warps from sample values in [0, 1) to common shapes, with their densities, for C99, C++ and CUDA.
 * Each is continuous, so it keeps the strata of a low-discrepancy sequence; gives a point of positive density
 * even at 0 and just under 1; and has the same bits on host and device. Directions are about +z. */
#ifndef EVR_WARP_H
#define EVR_WARP_H

#include "trig_float.h"

#define EVR_DETAIL_INVERSE_PI 0.318309873F

typedef struct {
    float x, y;
} evr_vector2;

typedef struct {
    float x, y, z;
} evr_vector3;

EVR_MATH evr_vector3 evr_detail_vector3(float x, float y, float z) {
    const evr_vector3 vector = {x, y, z};
    return vector;
}

EVR_MATH float evr_detail_length(float x, float y, float z) {
    return evr_detail_sqrtf(fmaf(x, x, fmaf(y, y, z * z)));
}

EVR_MATH evr_vector3 evr_detail_unit_vector(float x, float y, float z) {
    const float scale = evr_detail_dividef(1.0F, evr_detail_length(x, y, z));
    return evr_detail_vector3(x * scale, y * scale, z * scale);
}

/* From [0, 1) to (-1, 1), symmetrically for the multiples of 2^-24. */
EVR_MATH float evr_detail_centered(float u) {
    return fmaf(u, 2.0F, -0.99999994F);
}

/* Shirley and Chiu 1997, "A Low Distortion Map Between Disk and Square". z is the radius, with a sign. */
EVR_MATH evr_vector3 evr_detail_concentric(float u, float v) {
    const float a = evr_detail_centered(u);
    const float b = evr_detail_centered(v);
    const int wide = fabsf(a) > fabsf(b);
    const float radius = wide ? a : b;
    const float slope = radius == 0 ? 0.0F : evr_detail_dividef(wide ? b : a, radius);
    float sine;
    float cosine;
    evr_detail_small_sincospif(0.25F * slope, &sine, &cosine);
    return evr_detail_vector3(radius * (wide ? cosine : sine), radius * (wide ? sine : cosine), radius);
}

/* A point of the unit disk. */
EVR_MATH evr_vector2 evr_warp_disk(float u, float v) {
    const evr_vector3 disk = evr_detail_concentric(u, v);
    const evr_vector2 point = {disk.x, disk.y};
    return point;
}

EVR_MATH float evr_warp_disk_density(void) {
    return EVR_DETAIL_INVERSE_PI;
}

/* A direction within an angle of +z. `height` is 1 - cos(angle), in (0, 2]: the cosine itself would round to
 * 1 for a narrow cone. */
EVR_MATH evr_vector3 evr_warp_cone(float u, float v, float height) {
    const evr_vector3 disk = evr_detail_concentric(u, v);
    const float z = fmaf(disk.z * disk.z, -height, 1.0F);
    const float stretch = evr_detail_sqrtf(fmaf(z, height, height));
    return evr_detail_vector3(disk.x * stretch, disk.y * stretch, z);
}

EVR_MATH float evr_warp_cone_density(float height) {
    return evr_detail_dividef(0.5F * EVR_DETAIL_INVERSE_PI, height);
}

/* u sets the height and v the longitude. */
EVR_MATH evr_vector3 evr_warp_sphere(float u, float v) {
    const float z = -evr_detail_centered(u);
    const float radius = evr_detail_sqrtf(fmaf(z, -z, 1.0F));
    float sine;
    float cosine;
    evr_sincospif(2.0F * v, &sine, &cosine);
    return evr_detail_vector3(radius * cosine, radius * sine, z);
}

EVR_MATH float evr_warp_sphere_density(void) {
    return 0.25F * EVR_DETAIL_INVERSE_PI;
}

EVR_MATH evr_vector3 evr_warp_hemisphere(float u, float v) {
    return evr_warp_cone(u, v, 1.0F);
}

EVR_MATH float evr_warp_hemisphere_density(void) {
    return 0.5F * EVR_DETAIL_INVERSE_PI;
}

EVR_MATH evr_vector3 evr_warp_cosine_hemisphere(float u, float v) {
    const evr_vector3 disk = evr_detail_concentric(u, v);
    return evr_detail_vector3(disk.x, disk.y, evr_detail_sqrtf(fmaf(disk.z, -disk.z, 1.0F)));
}

EVR_MATH float evr_warp_cosine_hemisphere_density(float z) {
    return z > 0 ? z * EVR_DETAIL_INVERSE_PI : 0.0F;
}

/* The weights of a triangle's second and third corners; the first has 1 - x - y.
 * Heitz 2019, "A Low-Distortion Map Between Triangle and Square". */
EVR_MATH evr_vector2 evr_warp_triangle(float u, float v) {
    evr_vector2 weights;
    weights.x = v > u ? 0.5F * u : fmaf(v, -0.5F, u);
    weights.y = v > u ? fmaf(u, -0.5F, v) : 0.5F * v;
    return weights;
}

EVR_MATH float evr_warp_triangle_density(float area) {
    return evr_detail_dividef(1.0F, area);
}

/* A GGX microfacet normal as seen from the unit vector `view`, whose z is not negative. Both alphas are at
 * least 1e-6. Dupuy and Benyoub 2023, "Sampling Visible GGX Normals with Spherical Caps". */
EVR_MATH evr_vector3 evr_warp_ggx_visible(float u, float v, evr_vector3 view, float alpha_x, float alpha_y) {
    const float x = view.x * alpha_x;
    const float y = view.y * alpha_y;
    const float scale = evr_detail_dividef(1.0F, evr_detail_length(x, y, view.z));
    const float height = fmaf(view.z, scale, 1.0F);
    const evr_vector3 disk = evr_detail_concentric(u, v);
    /* The height over the cap's rim, in a form that stays positive. */
    const float rise = fmaf(disk.z, -disk.z, 1.0F) * height;
    const float stretch = evr_detail_sqrtf(height * fmaf(disk.z * disk.z, -height, 2.0F));
    return evr_detail_unit_vector(fmaf(disk.x, stretch, x * scale) * alpha_x,
                                  fmaf(disk.y, stretch, y * scale) * alpha_y, rise);
}

/* By solid angle of the unit vector `normal`: G1(view) D(normal) max(0, view . normal) / view.z. */
EVR_MATH float evr_warp_ggx_visible_density(evr_vector3 normal, evr_vector3 view, float alpha_x,
                                            float alpha_y) {
    const float facing = fmaf(view.x, normal.x, fmaf(view.y, normal.y, view.z * normal.z));
    const float x = evr_detail_dividef(normal.x, alpha_x);
    const float y = evr_detail_dividef(normal.y, alpha_y);
    const float spread = fmaf(x, x, fmaf(y, y, normal.z * normal.z));
    const float shadow = view.z + evr_detail_length(view.x * alpha_x, view.y * alpha_y, view.z);
    if (normal.z <= 0 || facing <= 0) {
        return 0.0F;
    }
    return evr_detail_dividef(2.0F * EVR_DETAIL_INVERSE_PI * facing,
                              (alpha_x * spread) * (alpha_y * spread) * shadow);
}

/* The logarithm of a positive normal float, as 2 atanh((m - 1) / (m + 1)) for a mantissa m about 1. */
EVR_MATH float evr_detail_logf(float value) {
    const unsigned root_half = 0x3f3504f3U;
    const unsigned one = 0x3f800000U;
    const unsigned shifted = evr_detail_bitsf(value) + (one - root_half);
    const float exponent = (float)(shifted >> 23) - 127.0F;
    const float mantissa = evr_detail_from_bitsf((shifted & 0x7fffffU) + root_half);
    const float x = evr_detail_dividef(mantissa - 1.0F, mantissa + 1.0F);
    const float s = x * x;
    return fmaf(exponent, 0.693147182F, 2.0F * fmaf(evr_detail_atanh_polynomialf(s) * s, x, x));
}

/* erfinv(x) / x, from w = -log(1 - x^2). Giles 2011, "Approximating the erfinv Function". */
EVR_MATH float evr_detail_erfinv_ratio(float w) {
    const int central = w < 5.0F;
    const float t = central ? w - 2.5F : evr_detail_sqrtf(w) - 3.0F;
    float sum = central ? 2.81022636e-08F : -0.000200214257F;
    sum = fmaf(sum, t, central ? 3.43273939e-07F : 0.000100950558F);
    sum = fmaf(sum, t, central ? -3.5233877e-06F : 0.00134934322F);
    sum = fmaf(sum, t, central ? -4.39150654e-06F : -0.00367342844F);
    sum = fmaf(sum, t, central ? 0.00021858087F : 0.00573950773F);
    sum = fmaf(sum, t, central ? -0.00125372503F : -0.0076224613F);
    sum = fmaf(sum, t, central ? -0.00417768164F : 0.00943887047F);
    sum = fmaf(sum, t, central ? 0.246640727F : 1.00167406F);
    return fmaf(sum, t, central ? 1.50140941F : 2.83297682F);
}

/* A standard normal value, within 5.42 of zero: the quantile of u + 2^-25. */
EVR_MATH float evr_warp_normal(float u) {
    const float x = evr_detail_centered(u);
    return 1.41421354F * x * evr_detail_erfinv_ratio(-evr_detail_logf(fmaf(x, -x, 1.0F)));
}

/* This alone calls the platform's expf, so its last bits differ between platforms. */
EVR_MATH float evr_warp_normal_density(float x) {
    return 0.398942292F * expf(-0.5F * x * x);
}

#endif
