// The public numerical functions by number, with their true values, for tests on host and device.
#ifndef TESTS_SUPPORT_NUMERICS_CASES_H
#define TESTS_SUPPORT_NUMERICS_CASES_H

#include "evenray/moments.h"
#include "evenray/trig.h"
#include "evenray/warp.h"

#include <stdint.h>

// Each function comes in radians and then in half-turns.
enum {
    SIN,
    SINPI,
    COS,
    COSPI,
    ASIN,
    ASINPI,
    ACOS,
    ACOSPI,
    ATAN,
    ATANPI,
    ATAN2,
    ATAN2PI,
    TRIG_FUNCTIONS
};

#define TRUE_PI 3.14159265358979323846
#define SMALLEST_UNFLUSHED 0x1p-90F

EVR_MATH float trig_float_limit(int function) {
    if (function <= COSPI) {
        return function % 2 == 0 ? 0x1p15F : 0x1p21F;
    }
    return function <= ACOSPI ? 1.0F : INFINITY;
}

// Only atan2 reads `second`.
EVR_MATH float trig_float(int function, float x, float second) {
    const int half_turns = function % 2;
    if (function <= COSPI) {
        float sine;
        float cosine;
        if (half_turns) {
            evr_sincospif(x, &sine, &cosine);
        } else {
            evr_sincosf(x, &sine, &cosine);
        }
        return function < COS ? sine : cosine;
    }
    switch (function - half_turns) {
    case ASIN:
        return half_turns ? evr_asinpif(x) : evr_asinf(x);
    case ACOS:
        return half_turns ? evr_acospif(x) : evr_acosf(x);
    case ATAN:
        return half_turns ? evr_atanpif(x) : evr_atanf(x);
    default:
        return half_turns ? evr_atan2pif(x, second) : evr_atan2f(x, second);
    }
}

EVR_MATH double trig_double(int function, double x, double second) {
    const int half_turns = function % 2;
    if (function <= COSPI) {
        double pair[2];
        if (half_turns) {
            evr_sincospi(x, &pair[0], &pair[1]);
        } else {
            evr_sincos(x, &pair[0], &pair[1]);
        }
        return pair[function / 2];
    }
    const double values[] = {evr_asin(x), evr_asinpi(x), evr_acos(x),          evr_acospi(x),
                             evr_atan(x), evr_atanpi(x), evr_atan2(x, second), evr_atan2pi(x, second)};
    return values[function - ASIN];
}

// From the platform's doubles. Half-turns are first reduced exactly, to keep the zeros.
EVR_MATH double trig_truth(int function, double x, double second) {
    const double unit = function % 2 == 0 ? 1 : TRUE_PI;
    const double whole = rint(x);
    const double sign = fmod(whole, 2.0) == 0 ? 1 : -1;
    switch (function) {
    case SIN:
        return sin(x);
    case COS:
        return cos(x);
    case SINPI:
        return sign * sin(TRUE_PI * (x - whole));
    case COSPI:
        return sign * sin(TRUE_PI * (0.5 - fabs(x - whole)));
    case ASIN:
    case ASINPI:
        return asin(x) / unit;
    case ACOS:
    case ACOSPI:
        return acos(x) / unit;
    default:
        return atan2(x, function < ATAN2 ? 1.0 : second) / unit;
    }
}

// NaN counts as an infinite error.
EVR_MATH double float_ulps(float value, double truth) {
    int exponent;
    frexp(fmax(fabs(truth), 0x1p-126), &exponent);
    const double error = ldexp(fabs(value - truth), 24 - exponent);
    return error >= 0 ? error : INFINITY;
}

EVR_MATH uint64_t mixed(uint64_t hash, uint64_t bits) {
    hash = (hash ^ bits) * 0x9e3779b97f4a7c15ULL;
    return hash ^ (hash >> 29);
}

// A second argument for atan2, of either sign and within a factor of 16 or so of the first.
EVR_MATH float partner_of(float x) {
    const uint32_t changes = (uint32_t)(mixed(1, evr_detail_bitsf(x)) >> 16) & 0x81ffffffU;
    const float partner = evr_detail_from_bitsf(evr_detail_bitsf(x) ^ changes);
    return fabsf(partner) < INFINITY ? partner : x;
}

EVR_MATH uint64_t mixed_vector(uint64_t hash, evr_vector3 vector) {
    hash = mixed(mixed(hash, evr_detail_bitsf(vector.x)), evr_detail_bitsf(vector.y));
    return mixed(hash, evr_detail_bitsf(vector.z));
}

EVR_MATH uint64_t warps_fingerprint(float u, float v, float w) {
    const evr_vector2 disk = evr_warp_disk(u, v);
    const evr_vector2 triangle = evr_warp_triangle(u, v);
    const evr_vector3 view = evr_warp_cosine_hemisphere(v, w);
    const evr_vector3 normal = evr_warp_ggx_visible(u, v, view, w + 0.001F, 0.3F);
    const evr_vector3 results[] = {
        {disk.x, disk.y, evr_warp_normal(u)},
        {triangle.x, triangle.y, evr_warp_ggx_visible_density(normal, view, w + 0.001F, 0.3F)},
        view,
        normal,
        evr_warp_sphere(u, v),
        evr_warp_hemisphere(u, v),
        evr_warp_cone(u, v, 2 - w)};
    uint64_t hash = 0;
    for (unsigned i = 0; i < sizeof results / sizeof results[0]; i++) {
        hash = mixed_vector(hash, results[i]);
    }
    return hash;
}

// A hash of the bits that every function gives for one set of arguments.
EVR_MATH uint64_t numerics_fingerprint(uint32_t index) {
    const uint64_t bits = mixed(mixed(7, index), 11);
    const float u = (float)(bits & 0xffffffU) * 0x1p-24F;
    const float v = (float)((bits >> 24) & 0xffffffU) * 0x1p-24F;
    const float w = (float)(bits >> 48) * 0x1p-16F;
    const float x = (u - v) * evr_detail_from_bitsf((127U - (index % 4 == 0 ? index / 4 % 60 : 0)) << 23);
    uint64_t hash = warps_fingerprint(u, v, w);
    for (int function = 0; function < TRIG_FUNCTIONS; function++) {
        const float argument = function <= COSPI || function >= ATAN ? x * 37 : x;
        hash = mixed(hash, evr_detail_bitsf(trig_float(function, argument, w - 0.5F)));
        hash = mixed(hash, evr_detail_bits(trig_double(function, argument, w - 0.5)));
    }
    const evr_moments moments = evr_moments_add(evr_moments_add(evr_moments_of(u), v), x);
    return mixed(mixed(hash, evr_detail_bits(moments.mean)), evr_detail_bits(evr_moments_variance(moments)));
}

#endif
