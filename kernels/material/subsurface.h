// A solid that light walks about in. It enters through a dielectric boundary, and leaves through a wide lobe,
// at which lights can be sampled. kernels/path/walks.h has the walk between.
#ifndef KERNELS_MATERIAL_SUBSURFACE_H
#define KERNELS_MATERIAL_SUBSURFACE_H

#include "kernels/material/query.h"

KERNEL Flag record_has_subsurface(const MaterialRecord *record) {
    return HAS(FEATURE_SUBSURFACE) && (record->flags & RECORD_HAS_SUBSURFACE) != 0;
}

KERNEL void subsurface_read_boundary(const MaterialQuery *query, MaterialRecord *record) {
    record->alpha = query_alpha(query, query->material->roughness);
    record->color = constant_color(query_reflectance(query, query->material->color));
}

// The share of collisions that scatter, for a place in a table over [0, 1]. Colours change fastest near 1.
KERNEL float subsurface_albedo(float place) {
    return 1 - square(square(1 - place));
}

KERNEL float subsurface_albedo_for(const float *reflectances, float color) {
    int below = 0;
    for (int count = SUBSURFACE_ALBEDOS - 1; count > 1; count -= count / 2) {
        below += reflectances[below + count / 2] <= color ? count / 2 : 0;
    }
    const float share =
        clamp((color - reflectances[below]) / (reflectances[below + 1] - reflectances[below]), 0, 1);
    return subsurface_albedo(((float)below + share) / (SUBSURFACE_ALBEDOS - 1));
}

// Its emission is unused.
KERNEL_RARE MediumCell subsurface_coefficients(MaterialQuery query) {
    const Subsurface *inside = &query.material->subsurface;
    if (!query.material->is_given_by_color) {
        const MediumCell given = {
            query_amount(&query, inside->absorption), query_amount(&query, inside->scattering), {0, 0, 0}};
        return given;
    }
    const float *reflectances = query.scene->materials.values + inside->first_reflectance;
    const Spectrum color = query_color(&query, query.material->color);
    const Spectrum albedo =
        make_vec3(subsurface_albedo_for(reflectances, color.x), subsurface_albedo_for(reflectances, color.y),
                  subsurface_albedo_for(reflectances, color.z));
    const Spectrum path = maximum_each(query_amount(&query, inside->free_path), splat(1e-15F));
    const Spectrum extinction = make_vec3(1 / path.x, 1 / path.y, 1 / path.z);
    const MediumCell derived = {
        multiply(subtract(splat(1), albedo), extinction), multiply(albedo, extinction), {0, 0, 0}};
    return derived;
}

// ---- The way out, as a rare model: a cosine, times what a smooth boundary lets through

typedef struct {
    float index;
    float scale;
} Emergence;

KERNEL bool emergence_transmits(const Material *material) {
    (void)material;
    return false;
}

KERNEL Emergence emergence_at(const MaterialQuery *query) {
    const Emergence lobe = {usable_index(query->material->index),
                            1 / query->material->subsurface.mean_transmittance};
    return lobe;
}

KERNEL BsdfValue emergence_evaluate(const Emergence *lobe, Vec3 outgoing, Vec3 incoming) {
    (void)outgoing;
    const float cosine = clamp(incoming.z, 0, 1);
    const float lambert = cosine * INVERSE_PI;
    return make_bsdf_value(splat(lambert * lobe->scale * (1 - fresnel_dielectric(cosine, lobe->index))),
                           lambert);
}

KERNEL BsdfSample emergence_sample(const Emergence *lobe, Vec3 outgoing, Vec2 sample) {
    const Vec3 incoming = warp_cosine_hemisphere(sample);
    return sample_of_value(incoming, emergence_evaluate(lobe, outgoing, incoming), 1);
}

KERNEL BsdfTraits emergence_traits(const Emergence *lobe, Vec3 outgoing) {
    (void)lobe;
    (void)outgoing;
    return make_bsdf_traits(splat(1), 1, false);
}

#endif
