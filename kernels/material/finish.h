// A material as it is at one point of a surface: its mixes resolved, its textures read, its maps applied.
#ifndef KERNELS_MATERIAL_FINISH_H
#define KERNELS_MATERIAL_FINISH_H

#include "kernels/material/coated_diffuse.h"
#include "kernels/material/conductor.h"
#include "kernels/material/principled.h"
#include "kernels/material/subsurface.h"
#include "kernels/texture/bump.h"

typedef struct {
    MaterialRecord record; // its colour's texture has been read
    Vec3 tangent;          // along u, if it is anisotropic
    uint32_t material;
    // These are set only for glTF's material.
    PrincipledRecord principled;
    Vec3 coat_normal; // or zero, for the shading normal
    Band band;
} Finish;

KERNEL Flag record_is_rare(const MaterialRecord *record) {
    return HAS(FEATURE_RARE_MATERIALS) && (record->flags & RECORD_IS_RARE) != 0;
}

KERNEL Flag record_is_principled(const MaterialRecord *record) {
    return HAS(FEATURE_PRINCIPLED) && record->kind == MATERIAL_PRINCIPLED;
}

KERNEL Flag finish_transmits(const Finish *finish) {
    return (finish->record.flags & RECORD_TRANSMITS) != 0;
}

KERNEL Flag finish_needs_maps(const Finish *finish) {
    return (finish->record.flags & (RECORD_HAS_BUMP | RECORD_IS_ANISOTROPIC)) != 0;
}

// A plain mirror or clear glass, for which no light need be sampled.
KERNEL Flag finish_is_specular(const Finish *finish) {
    const MaterialRecord *record = &finish->record;
    const Flag is_bare = record->kind == MATERIAL_CONDUCTOR || record->kind == MATERIAL_DIELECTRIC;
    return is_bare && is_smooth(record->alpha) && !record_is_rare(record);
}

// For one whose records hold its roughness.
KERNEL void finish_regularize(Finish *finish, Flag regularize) {
    MaterialRecord *record = &finish->record;
    record->alpha = regularize ? alpha_regularized(record->alpha) : record->alpha;
    record->coat_table += regularize ? 1 : 0;
    record->flags |= regularize ? RECORD_IS_REGULARIZED : 0;
    if (HAS(FEATURE_PRINCIPLED)) {
        Vec2 *coat_alpha = &finish->principled.coat_alpha;
        *coat_alpha = regularize ? alpha_regularized(*coat_alpha) : *coat_alpha;
    }
}

// Follows mixes down to a material that is none. Parts come before their mix, so this ends.
KERNEL uint32_t material_choose_part(const SceneTables *scene, uint32_t material, const Surface *surface,
                                     uint32_t hash) {
    while (scene->materials.records[material].kind == MATERIAL_MIX) {
        const Material *mix = &scene->materials.materials[material];
        const float noise = unit_float(hash_pair(hash_for(hash, HASH_FOR_MIX), material));
        material = mix->parts[noise < float_slot_value(scene, mix->amount, surface) ? 1 : 0];
    }
    return material;
}

// What a record holds as colours, beside its main one.
KERNEL void finish_take_band(const SceneTables *scene, Finish *finish) {
    MaterialRecord *record = &finish->record;
    const bool is_principled = record_is_principled(record);
    if (is_principled) {
        finish->principled.sheen =
            reflectance_spectrum(&scene->spectra, finish->principled.sheen, finish->band);
    }
    record->eta = uplifted(&scene->spectra, record->eta,
                           is_principled ? largest_component(record->eta) : 0.5F, finish->band);
    if (record->flags & RECORD_DISPERSES) {
        const Material *material = &scene->materials.materials[finish->material];
        record->eta = splat(usable_index(material_index(scene, material, material->index, finish->band)));
    }
}

KERNEL void finish_read_color(const SceneTables *scene, const Surface *surface, Finish *finish) {
    MaterialRecord *record = &finish->record;
    const bool is_k = record->kind == MATERIAL_CONDUCTOR && !(record->flags & RECORD_COLOR_GIVES_K);
    record->color.value = color_slot_spectrum(scene, record->color, surface, finish->band, is_k);
    if (band_is_spectral(finish->band)) {
        finish_take_band(scene, finish);
    }
    if (HAS(FEATURE_IMAGE_TEXTURES) && (record->flags & RECORD_COLOR_GIVES_K)) {
        record->color.value = conductor_k_from_reflectance(record->color.value);
    }
}

KERNEL void finish_read_all(const MaterialQuery *query, Finish *finish) {
    if (record_is_principled(&finish->record)) {
        principled_read(query, &finish->record, &finish->principled);
    } else if (finish->record.kind == MATERIAL_CONDUCTOR) {
        conductor_read(query, &finish->record);
    } else if (record_has_subsurface(&finish->record)) {
        subsurface_read_boundary(query, &finish->record);
    } else {
        coated_diffuse_read(query, &finish->record);
    }
}

// For a solid of glTF's material that has something other than air outside it. In its like, it is unseen.
KERNEL void finish_immerse(const SceneTables *scene, const Surface *surface, float outer_index,
                           Finish *finish) {
    PrincipledRecord *rest = &finish->principled;
    if (rest->solid_index == 1 || outer_index == 1) {
        return;
    }
    const float index = rest->solid_index / outer_index;
    const bool is_unseen = fabsf(index - 1) < 0.5F * (LEAST_SOLID_INDEX - 1);
    const Vec3 tint = any_slot_spectrum(scene, scene->materials.materials[finish->material].specular,
                                        *surface, finish->band, false);
    finish->record.eta = clamp_each(scaled(tint, fresnel_head_on(index, 0)), 0, 1);
    finish->record.alpha = is_unseen ? make_vec2(0, 0) : finish->record.alpha;
    rest->specular_weight = is_unseen ? 0 : rest->specular_weight;
    rest->solid_index = is_unseen ? 1 : index;
}

// The normal of the side that light can come from, or zero if it can come from any. glTF's material has the
// side of the true surface, and its clear coat may lean another way than its base.
KERNEL Vec3 finish_lit_normal(const Finish *finish, const Surface *surface, Vec3 outgoing) {
    const Flag is_principled = record_is_principled(&finish->record);
    const Flag has_two_normals = is_principled & (Flag)(finish->principled.coat_weight > 0) &
                                 (Flag)((finish->record.flags & RECORD_HAS_BUMP) != 0);
    const float side = dot(is_principled ? surface->geometric_normal : surface->shading_normal, outgoing);
    return scaled(surface->shading_normal, finish_transmits(finish) | has_two_normals ? 0
                                           : side < 0                                 ? -1.0F
                                                                                      : 1.0F);
}

// glTF's clear coat keeps the normal that the surface had.
KERNEL void finish_take_axes(Finish *finish, Surface *surface, ShadingAxes axes) {
    finish->coat_normal = surface->shading_normal;
    finish->tangent = axes.tangent;
    surface->shading_normal = axes.normal;
}

// Tilts the surface's shading normal. A clear coat may have a normal map of its own.
KERNEL void finish_apply_maps(const SceneTables *scene, const Camera *camera, Surface *surface,
                              Finish *finish) {
    const Material *source = &scene->materials.materials[finish->material];
    const Coat *coat = &source->coat;
    const Surface unbent = *surface;
    finish_take_axes(finish, surface,
                     perturbed_axes(scene, camera, source->bump, source->normal_map, source->normal_scale,
                                    source->normal_map_follows_uv, unbent));
    if (record_is_principled(&finish->record) && coat->normal_map != NONE) {
        finish->coat_normal = perturbed_axes(scene, camera, constant_float(0), coat->normal_map,
                                             coat->normal_scale, true, unbent)
                                  .normal;
    }
    const Anisotropy *anisotropy = &source->anisotropy;
    if (record_is_rare(&finish->record) && anisotropy->strength.value > 0) {
        const uint32_t space_map =
            source->normal_map != NONE ? source->normal_map : anisotropy->direction_map;
        finish->tangent =
            mapped_direction(scene, anisotropy->direction_map, space_map, anisotropy->turn, unbent);
    }
}

// Before its maps. `hash` is the path's.
KERNEL Finish finish_at(const SceneTables *scene, uint32_t material, const Surface *surface, bool regularize,
                        uint32_t hash, Band band) {
    Finish finish;
    memset(&finish, 0, sizeof finish);
    finish.band = band;
    finish.material =
        HAS(FEATURE_VARYING_MATERIALS) ? material_choose_part(scene, material, surface, hash) : material;
    finish.record = scene->materials.records[finish.material];
    if (HAS(FEATURE_VARYING_MATERIALS) && (finish.record.flags & RECORD_VARIES)) {
        const MaterialQuery query = {
            scene, &scene->materials.materials[finish.material], *surface, {0, 0, 1}, false, regularize, hash,
            band};
        finish_read_all(&query, &finish);
    } else {
        if (record_is_principled(&finish.record)) {
            finish.principled = scene->materials.principled_records[finish.material];
        }
        if (!record_is_rare(&finish.record)) {
            finish_read_color(scene, surface, &finish);
        }
        finish_regularize(&finish, regularize);
    }
    return finish;
}

#endif
