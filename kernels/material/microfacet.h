// Single scattering from GGX microfacets (Walter et al. 2007), with height-correlated masking (Heitz 2014).
// `alpha` holds the roughness along x and y, and is zero for a perfectly smooth surface.
#ifndef KERNELS_MATERIAL_MICROFACET_H
#define KERNELS_MATERIAL_MICROFACET_H

#include "kernels/material/fresnel.h"
#include "kernels/material/scattering.h"
#include "kernels/material/tables.h"
#include "kernels/math/warp.h"

#define SMOOTH_ALPHA 1e-3F // a surface with both alphas below this is smooth
#define LEAST_ALPHA 1e-4F
#define GREATEST_ALPHA 1e2F
#define WIDE_ALPHA 0.3F // from here on, a lobe counts as diffuse and is not regularised

KERNEL bool is_smooth(Vec2 alpha) {
    return alpha.x == 0;
}

KERNEL bool is_wide(Vec2 alpha) {
    return minimum(alpha.x, alpha.y) >= WIDE_ALPHA;
}

KERNEL float alpha_by_rule(RoughnessRule rule, float roughness) {
    switch (rule) {
    case ROUGHNESS_PBRT_V4:
        return safe_sqrt(roughness);
    case ROUGHNESS_PBRT_V3: {
        const float x = logf(maximum(roughness, 1e-3F));
        return 1.62142F + x * (0.819955F + x * (0.1734F + x * (0.0171201F + x * 0.000640711F)));
    }
    case ROUGHNESS_GLTF:
        return square(clamp(roughness, 0, 1));
    default:
        return maximum(roughness, 0);
    }
}

KERNEL Vec2 alpha_from_roughness(RoughnessRule rule, float along_u, float along_v) {
    const float x = alpha_by_rule(rule, along_u);
    const float y = alpha_by_rule(rule, along_v);
    if (maximum(x, y) < SMOOTH_ALPHA) {
        return make_vec2(0, 0);
    }
    return make_vec2(clamp(x, LEAST_ALPHA, GREATEST_ALPHA), clamp(y, LEAST_ALPHA, GREATEST_ALPHA));
}

// For models that have no smooth form.
KERNEL Vec2 alpha_never_smooth(Vec2 alpha) {
    return is_smooth(alpha) ? make_vec2(SMOOTH_ALPHA, SMOOTH_ALPHA) : alpha;
}

// pbrt's `regularize`: alphas below 0.3 become clamp(2 alpha, 0.1, 0.3).
KERNEL Vec2 alpha_regularized(Vec2 alpha) {
    const float least = 0.1F;
    return make_vec2(maximum(alpha.x, clamp(2 * alpha.x, least, WIDE_ALPHA)),
                     maximum(alpha.y, clamp(2 * alpha.y, least, WIDE_ALPHA)));
}

// A boundary that barely bends light is smooth at any roughness; float could not resolve its lobe.
KERNEL Vec2 alpha_for_index(Vec2 alpha, float index) {
    return fabsf(index - 1) < 1e-3F ? make_vec2(0, 0) : alpha;
}

KERNEL float microfacet_distribution(Vec2 alpha, Vec3 normal) {
    const float spread = square(normal.x / alpha.x) + square(normal.y / alpha.y) + square(normal.z);
    return INVERSE_PI / (alpha.x * alpha.y * square(spread));
}

// |z| (1 + 2 Lambda), which unlike Smith's Lambda is finite at the horizon.
KERNEL float microfacet_extent(Vec2 alpha, Vec3 direction) {
    return sqrtf(square(alpha.x * direction.x) + square(alpha.y * direction.y) + square(direction.z));
}

KERNEL Vec3 microfacet_sample_normal(Vec2 alpha, Vec3 outgoing, Vec2 sample) {
    return is_smooth(alpha) ? make_vec3(0, 0, 1) : warp_ggx_visible(sample, outgoing, alpha.x, alpha.y);
}

// A direction reflected by a microfacet with `glossy_chance`, and else one with the cosine's density.
KERNEL Vec3 microfacet_or_lambert_direction(Vec2 alpha, float glossy_chance, Vec3 outgoing, Vec2 sample) {
    if (choose(glossy_chance, &sample.x)) {
        return reflect(outgoing, microfacet_sample_normal(alpha, outgoing, sample));
    }
    return warp_cosine_hemisphere(sample);
}

// The normal that turns one direction into the other; `index` counts only if they are on opposite sides.
KERNEL Vec3 microfacet_normal_between(Vec3 outgoing, Vec3 incoming, float index) {
    const Vec3 sum = add_scaled(outgoing, incoming, incoming.z > 0 ? 1 : index);
    return scaled(sum, copysignf(1 / sqrtf(maximum(length_squared(sum), 1e-30F)), sum.z));
}

// f |cos| is density x unshadowed x the Fresnel factor. Both are zero where no microfacet joins the
// directions.
typedef struct {
    float density;    // of `incoming`, when visible normals are sampled and all turn light this way
    float unshadowed; // G2 / G1
} MicrofacetPath;

KERNEL float microfacet_unshadowed(Vec2 alpha, Vec3 outgoing, Vec3 incoming) {
    const float outgoing_extent = microfacet_extent(alpha, outgoing);
    const float height = fabsf(incoming.z);
    return (outgoing_extent + outgoing.z) * height /
           (outgoing_extent * height + microfacet_extent(alpha, incoming) * outgoing.z);
}

// For a rough surface only.
KERNEL MicrofacetPath microfacet_path(Vec2 alpha, Vec3 outgoing, Vec3 incoming, Vec3 normal, float index) {
    MicrofacetPath path = {0, 0};
    const float near_cosine = dot(outgoing, normal);
    const float far_cosine = dot(incoming, normal);
    if (near_cosine > 0 && far_cosine * incoming.z > 0) {
        const float gap_squared = maximum(square(far_cosine + near_cosine / index), 1e-8F);
        const float turning = incoming.z > 0 ? 0.25F : -near_cosine * far_cosine / gap_squared;
        path.density = 2 * microfacet_distribution(alpha, normal) * turning /
                       (outgoing.z + microfacet_extent(alpha, outgoing));
        path.unshadowed = microfacet_unshadowed(alpha, outgoing, incoming);
    }
    return path;
}

#endif
