// A smooth pane so thin that light passes it undeflected.
#ifndef KERNELS_MATERIAL_THIN_DIELECTRIC_H
#define KERNELS_MATERIAL_THIN_DIELECTRIC_H

#include "kernels/material/query.h"

typedef struct {
    float reflectance;
} ThinDielectric;

KERNEL ThinDielectric thin_dielectric_at(const MaterialQuery *query) {
    const float once = fresnel_dielectric(query->outgoing.z, usable_index(query->material->index));
    // With every bounce between the two faces: R + (1 - R)^2 R / (1 - R^2).
    const ThinDielectric pane = {2 * once / (1 + once)};
    return pane;
}

KERNEL BsdfSample thin_dielectric_sample(const ThinDielectric *pane, Vec3 outgoing, Vec2 sample) {
    const bool reflects = sample.x < pane->reflectance;
    const float chance = reflects ? pane->reflectance : 1 - pane->reflectance;
    return specular_sample(reflects ? mirror_direction(outgoing) : negated(outgoing), splat(chance), chance,
                           1);
}

KERNEL BsdfTraits thin_dielectric_traits(void) {
    return make_bsdf_traits(splat(1), 0, true, true);
}

#endif
