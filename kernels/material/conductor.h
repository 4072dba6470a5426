// Metal: a GGX boundary with a complex index of refraction.
#ifndef KERNELS_MATERIAL_CONDUCTOR_H
#define KERNELS_MATERIAL_CONDUCTOR_H

#include "kernels/material/basic.h"
#include "kernels/material/query.h"

// Keeps the fourth powers in the Fresnel formula finite.
#define GREATEST_CONDUCTOR_INDEX 1e5F

// The k that, with eta 1, reflects this much at normal incidence.
KERNEL Vec3 conductor_k_from_reflectance(Vec3 reflectance) {
    const Vec3 usable = clamp_each(reflectance, 0, 0.9999F);
    return make_vec3(2 * sqrtf(usable.x / (1 - usable.x)), 2 * sqrtf(usable.y / (1 - usable.y)),
                     2 * sqrtf(usable.z / (1 - usable.z)));
}

KERNEL Vec3 conductor_usable_index(Vec3 eta_or_k) {
    return clamp_each(eta_or_k, 0, GREATEST_CONDUCTOR_INDEX);
}

KERNEL BasicLobes conductor_lobes(Vec3 eta, Vec3 k, Vec2 alpha) {
    return make_basic_lobes(MATERIAL_CONDUCTOR, alpha, k, eta, 1);
}

// Under a medium of index `outer_index`.
KERNEL BasicLobes conductor_at(const MaterialQuery *query, float outer_index) {
    const Material *material = query->material;
    const bool by_color = material->is_given_by_color;
    const Vec3 eta = by_color ? splat(1) : query_amount(query, material->eta);
    const Vec3 given = query_spectrum(query, by_color ? material->color : material->k, !by_color);
    const Vec3 k = by_color ? conductor_k_from_reflectance(given) : given;
    return conductor_lobes(conductor_usable_index(scaled(eta, 1 / outer_index)),
                           conductor_usable_index(scaled(k, 1 / outer_index)),
                           query_alpha(query, material->roughness));
}

// With a textured roughness or index.
KERNEL void conductor_read(const MaterialQuery *query, MaterialRecord *record) {
    const BasicLobes lobes = conductor_at(query, 1);
    record->color = constant_color(lobes.color);
    record->eta = lobes.eta;
    record->alpha = lobes.alpha;
}

#endif
