// The inputs of glTF's material at a hit.
#ifndef KERNELS_MATERIAL_PRINCIPLED_INPUTS_H
#define KERNELS_MATERIAL_PRINCIPLED_INPUTS_H

#include "kernels/material/iridescence.h"
#include "kernels/material/query.h"

// The inputs that only a material with RECORD_IS_RARE has. They are zero for any other.
typedef struct {
    Film film;
    float diffuse_transmission;
    Vec3 diffuse_transmission_color;
    Flag is_anisotropic;
    Flag is_rough_solid;
} PrincipledExtras;

// KHR_materials_anisotropy roughens the direction of the tangent, by the square of its strength.
KERNEL Vec2 principled_alpha(const MaterialQuery *query) {
    const Vec2 alpha = query_alpha(query, query->material->roughness);
    const FloatSlot strength = query->material->anisotropy.strength;
    if (!HAS(FEATURE_RARE_MATERIALS) || strength.value == 0) {
        return alpha;
    }
    return alpha_from_roughness(ROUGHNESS_IS_ALPHA,
                                blend(alpha.x, 1, square(query_fraction(query, strength))),
                                maximum(alpha.y, SMOOTH_ALPHA / 2));
}

// Fills both records, with the material's textures.
KERNEL void principled_read(const MaterialQuery *query, MaterialRecord *record, PrincipledRecord *rest) {
    const Material *material = query->material;
    record->color = constant_color(query_color(query, material->color));
    record->alpha = principled_alpha(query);
    // An index of 0 stands for infinity, and this formula then gives 1.
    const float index = clamp(query_index(query, material->index), 0, 1e3F);
    record->eta = clamp_each(scaled(query_color(query, material->specular), fresnel_head_on(index, 0)), 0, 1);
    rest->metallic = query_fraction(query, material->metallic);
    rest->specular_weight = query_fraction(query, material->specular_weight);
    rest->transmission = query_fraction(query, material->transmission);
    rest->solid_index = material->is_solid && rest->transmission > 0 ? maximum(index, LEAST_SOLID_INDEX) : 1;
    rest->sheen = query_reflectance(query, material->sheen);
    rest->sheen_roughness = query_fraction(query, material->sheen_roughness);
    rest->coat_alpha = query_alpha(query, material->coat.roughness);
    rest->coat_weight = query_fraction(query, material->coat.weight);
}

// Below this alpha, a solid's boundary loses less than a thousandth of the light.
#define ROUGH_SOLID_ALPHA 0.01F

KERNEL bool material_is_rough_solid(const Material *material) {
    return material->is_solid && material->transmission.value > 0 &&
           (alpha_by_rule(material->roughness_rule, material->roughness.u.value) > ROUGH_SOLID_ALPHA ||
            material->anisotropy.strength.value > 0);
}

KERNEL_RARE PrincipledExtras principled_read_extras(MaterialQuery query) {
    const Material *material = query.material;
    const Iridescence *iridescence = &material->iridescence;
    const float thickness =
        blend(iridescence->thinnest, iridescence->thickest, query_fraction(&query, iridescence->thickness));
    const PrincipledExtras extras = {
        {thickness > 0 ? query_fraction(&query, iridescence->weight) : 0, iridescence->index, thickness,
         band_is_spectral(query.band) ? band_nanometres(&query.scene->spectra, query.band) : splat(0)},
        query_fraction(&query, material->diffuse_transmission),
        query_reflectance(&query, material->transmittance),
        material->anisotropy.strength.value > 0,
        material_is_rough_solid(material)};
    return extras;
}

// The inputs of a material without RECORD_IS_LAYERED, with constants that a compiler can make use of.
KERNEL PrincipledRecord principled_without_layers(PrincipledRecord rest) {
    const PrincipledRecord bare = {splat(0), 0, {0, 0}, 0, rest.metallic, rest.specular_weight, 0, 1, 0};
    return bare;
}

#endif
