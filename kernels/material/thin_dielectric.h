// A smooth pane so thin that light passes it undeflected.
#ifndef KERNELS_MATERIAL_THIN_DIELECTRIC_H
#define KERNELS_MATERIAL_THIN_DIELECTRIC_H

#include "kernels/material/query.h"

typedef struct {
    float reflectance;
} ThinDielectric;

KERNEL bool thin_dielectric_transmits(const Material *material) {
    (void)material;
    return true;
}

KERNEL ThinDielectric thin_dielectric_at(const MaterialQuery *query) {
    const float once =
        fresnel_dielectric(query->outgoing.z, usable_index(query_index(query, query->material->index)));
    // With every bounce between the two faces: R + (1 - R)^2 R / (1 - R^2).
    const ThinDielectric pane = {2 * once / (1 + once)};
    return pane;
}

KERNEL BsdfValue thin_dielectric_evaluate(const ThinDielectric *pane, Vec3 outgoing, Vec3 incoming) {
    (void)pane;
    (void)outgoing;
    (void)incoming;
    return make_bsdf_value(splat(0), 0);
}

KERNEL BsdfSample thin_dielectric_sample(const ThinDielectric *pane, Vec3 outgoing, Vec2 sample) {
    const bool reflects = sample.x < pane->reflectance;
    const float chance = reflects ? pane->reflectance : 1 - pane->reflectance;
    return specular_sample(reflects ? mirror_direction(outgoing) : negated(outgoing), splat(chance), chance,
                           1);
}

KERNEL BsdfTraits thin_dielectric_traits(const ThinDielectric *pane, Vec3 outgoing) {
    (void)pane;
    (void)outgoing;
    return make_bsdf_traits(splat(1), 0, true);
}

#endif
