// How a material reads its inputs at a hit, where its record is not enough.
#ifndef KERNELS_MATERIAL_QUERY_H
#define KERNELS_MATERIAL_QUERY_H

#include "kernels/material/microfacet.h"
#include "kernels/texture/texture.h"

typedef struct {
    const SceneTables *scene;
    const Material *material;
    Surface surface;
    Vec3 outgoing;  // in the model's frame
    bool is_inside; // the viewer is behind the shading normal
    bool regularize;
    uint32_t hash;
    Band band;
} MaterialQuery;

KERNEL_RARE Spectrum any_slot_spectrum(const SceneTables *scene, ColorSlot slot, Surface surface, Band band,
                                       bool is_amount) {
    return color_slot_spectrum(scene, slot, &surface, band, is_amount);
}

KERNEL Spectrum query_spectrum(const MaterialQuery *query, ColorSlot slot, bool is_amount) {
    return band_is_spectral(query->band)
               ? any_slot_spectrum(query->scene, slot, query->surface, query->band, is_amount)
               : color_slot_value(query->scene, slot, &query->surface);
}

KERNEL Spectrum query_color(const MaterialQuery *query, ColorSlot slot) {
    return query_spectrum(query, slot, false);
}

KERNEL Spectrum query_amount(const MaterialQuery *query, ColorSlot slot) {
    return query_spectrum(query, slot, true);
}

KERNEL float query_number(const MaterialQuery *query, FloatSlot slot) {
    const ColorSlot grey = {splat(slot.value), slot.texture};
    return slot.texture == NONE ? slot.value : color_slot_value(query->scene, grey, &query->surface).x;
}

// `index` is the material's, or its coat's.
KERNEL float material_index(const SceneTables *scene, const Material *material, float index, Band band) {
    return band_is_spectral(band) && material->index_spectrum != NO_SPECTRUM
               ? tabulated_spectrum(&scene->spectra, material->index_spectrum, band).x
               : index;
}

KERNEL float query_index(const MaterialQuery *query, float index) {
    return material_index(query->scene, query->material, index, query->band);
}

KERNEL Vec3 query_reflectance(const MaterialQuery *query, ColorSlot slot) {
    return clamp_each(query_color(query, slot), 0, 1);
}

KERNEL float query_fraction(const MaterialQuery *query, FloatSlot slot) {
    return clamp(query_number(query, slot), 0, 1);
}

KERNEL bool slot_is_grey(ColorSlot slot, float grey) {
    return slot.texture == NONE && is_same_point(slot.value, splat(grey));
}

KERNEL bool roughness_is_isotropic(Roughness roughness) {
    return roughness.u.value == roughness.v.value && roughness.u.texture == roughness.v.texture;
}

KERNEL Vec2 query_alpha(const MaterialQuery *query, Roughness roughness) {
    const float along_u = query_number(query, roughness.u);
    const float along_v = roughness_is_isotropic(roughness) ? along_u : query_number(query, roughness.v);
    const Vec2 alpha = alpha_from_roughness(query->material->roughness_rule, along_u, along_v);
    return query->regularize ? alpha_regularized(alpha) : alpha;
}

// The index of the far side over that of the viewer's.
KERNEL float query_relative_index(const MaterialQuery *query) {
    const float index = usable_index(query_index(query, query->material->index));
    return query->is_inside ? 1 / index : index;
}

#endif
