// How a surface scatters light: from a material at a hit to its model, and between world space and the
// model's.
#ifndef KERNELS_MATERIAL_BSDF_H
#define KERNELS_MATERIAL_BSDF_H

#include "kernels/material/coated_diffuse.h"
#include "kernels/material/rare.h"
#include "kernels/texture/bump.h"

// Without FEATURE_RARE_MATERIALS, nothing touches the last member, and it takes no registers.
typedef struct {
    Frame frame;   // z is the shading normal, on the viewer's side
    Vec3 outgoing; // in the frame
    bool is_rare;
    BasicLobes basic;
    RareLobes rare;
} Bsdf;

KERNEL bool bsdf_is_rare(const Bsdf *bsdf) {
    return HAS(FEATURE_RARE_MATERIALS) && bsdf->is_rare;
}

KERNEL bool material_is_interface(const SceneTables *scene, uint32_t material) {
    return HAS(FEATURE_INTERFACES) && scene->materials.records[material].kind == MATERIAL_INTERFACE;
}

// Follows mixes down to a material that is none. Parts come before their mix, so this ends.
KERNEL uint32_t material_choose_part(const SceneTables *scene, uint32_t material, const Surface *surface,
                                     uint32_t hash) {
    while (scene->materials.records[material].kind == MATERIAL_MIX) {
        const Material *mix = &scene->materials.materials[material];
        const bool is_second =
            unit_float(hash_pair(hash, material)) < float_slot_value(scene, mix->amount, surface);
        material = mix->parts[is_second ? 1 : 0];
    }
    return material;
}

// Applies the material's bump or normal map to the surface, and gives its tangent along u.
KERNEL Vec3 surface_perturb_by(const SceneTables *scene, const Camera *camera, uint32_t material,
                               Surface *surface) {
    const Material *source = &scene->materials.materials[material];
    return surface_perturb(scene, camera, source->bump, source->normal_map, source->normal_scale,
                           source->normal_map_follows_uv, surface);
}

// After the material's maps. The frame's x follows u only where that matters.
KERNEL Frame bsdf_frame(const SceneTables *scene, const Camera *camera, uint32_t material, uint32_t flags,
                        Surface *surface, Vec3 outgoing) {
    Vec3 tangent = splat(0);
    if (HAS(FEATURE_BUMP) && (flags & (RECORD_HAS_BUMP | RECORD_IS_ANISOTROPIC))) {
        tangent = surface_perturb_by(scene, camera, material, surface);
    }
    Frame frame = frame_around(facing(surface->shading_normal, outgoing));
    if (HAS(FEATURE_BUMP) && (flags & RECORD_IS_ANISOTROPIC)) {
        frame.y = normalize_or(cross(frame.z, tangent), frame.y);
        frame.x = cross(frame.y, frame.z);
    }
    return frame;
}

KERNEL BasicLobes bsdf_lobes_of_record(const SceneTables *scene, const MaterialRecord *record,
                                       const Surface *surface, Vec3 outgoing, bool is_inside,
                                       bool regularize) {
    const Vec3 color = color_slot_value(scene, record->color, surface);
    // Anisotropy comes with FEATURE_BUMP. Without it, the compiler may know that the alphas are equal.
    const Vec2 given = make_vec2(record->alpha.x, HAS(FEATURE_BUMP) ? record->alpha.y : record->alpha.x);
    const Vec2 alpha = regularize ? alpha_regularized(given) : given;
    if (record->kind == MATERIAL_CONDUCTOR) {
        const bool gives_k = (record->flags & RECORD_COLOR_GIVES_K) != 0;
        return conductor_lobes(record->eta, gives_k ? conductor_k_from_reflectance(color) : color, alpha);
    }
    if (record->kind == MATERIAL_DIELECTRIC) {
        return dielectric_lobes(is_inside ? 1 / record->eta.x : record->eta.x, alpha, outgoing);
    }
    if (HAS(FEATURE_COATED_DIFFUSE) && record->kind == MATERIAL_COATED_DIFFUSE) {
        return coated_diffuse_lobes(&scene->materials, record->coat_table + (regularize ? 1 : 0), color,
                                    record->eta.x, alpha, outgoing);
    }
    return diffuse_lobes(color);
}

// glTF's clear coat ignores the material's normal map, and may have its own.
KERNEL Vec3 bsdf_coat_normal(const MaterialQuery *query, const Camera *camera, const Frame *frame) {
    Surface surface = query->surface;
    const Coat *coat = &query->material->coat;
    if (HAS(FEATURE_BUMP) && coat->normal_map != NONE) {
        surface_perturb(query->scene, camera, constant_float(0), coat->normal_map, coat->normal_scale, true,
                        &surface);
    }
    return frame_to_local(frame, facing(surface.shading_normal, frame->z));
}

// For materials that a record cannot describe.
KERNEL_RARE void bsdf_read_material(const MaterialQuery *query, const Camera *camera, uint32_t coat_table,
                                    Bsdf *bsdf) {
    if (query->material->kind == MATERIAL_CONDUCTOR) {
        bsdf->basic = conductor_at(query, 1);
    } else if (coat_table != NONE) {
        bsdf->basic = coated_diffuse_at(query, coat_table);
    } else {
        bsdf->is_rare = true;
        rare_prepare(query, bsdf_coat_normal(query, camera, &bsdf->frame), &bsdf->rare);
    }
}

// For a material that is no mix, and its record.
KERNEL Bsdf bsdf_of_record(const SceneTables *scene, const Camera *camera, uint32_t material,
                           const MaterialRecord *record, Surface *surface, Vec3 outgoing, bool regularize,
                           uint32_t hash) {
    const Vec3 unbent_normal = surface->shading_normal;
    Bsdf bsdf;
    bsdf.is_rare = false;
    bsdf.frame = bsdf_frame(scene, camera, material, record->flags, surface, outgoing);
    bsdf.outgoing = frame_to_local(&bsdf.frame, outgoing);
    bsdf.outgoing.z = clamp(bsdf.outgoing.z, LEAST_COSINE, 1);
    const bool is_inside = dot(surface->shading_normal, outgoing) < 0;
    if (HAS(FEATURE_RARE_MATERIALS) && (record->flags & RECORD_IS_RARE)) {
        MaterialQuery query = {
            scene, &scene->materials.materials[material], *surface, bsdf.outgoing, is_inside, regularize,
            hash};
        query.surface.shading_normal = unbent_normal;
        bsdf_read_material(&query, camera, record->coat_table, &bsdf);
    } else {
        bsdf.basic = bsdf_lobes_of_record(scene, record, surface, bsdf.outgoing, is_inside, regularize);
    }
    return bsdf;
}

// Resolves mixes, reads textures, and bends the surface's shading normal by the material's maps. `outgoing`
// points back along the ray, and `hash` is a well-mixed number of this path and bounce.
KERNEL Bsdf bsdf_at(const SceneTables *scene, const Camera *camera, uint32_t material, Surface *surface,
                    Vec3 outgoing, bool regularize, uint32_t hash) {
    if (HAS(FEATURE_RARE_MATERIALS)) {
        material = material_choose_part(scene, material, surface, hash);
    }
    const MaterialRecord record = scene->materials.records[material];
    return bsdf_of_record(scene, camera, material, &record, surface, outgoing, regularize, hash);
}

KERNEL BsdfValue bsdf_evaluate(const SceneTables *scene, const Bsdf *bsdf, Vec3 incoming) {
    const Vec3 local = frame_to_local(&bsdf->frame, incoming);
    return bsdf_is_rare(bsdf) ? rare_evaluate(&scene->materials, &bsdf->rare, bsdf->outgoing, local)
                              : basic_evaluate(&scene->materials, &bsdf->basic, bsdf->outgoing, local);
}

// The choice of lobe reuses the pair.
KERNEL BsdfSample bsdf_sample(const SceneTables *scene, const Bsdf *bsdf, Vec2 sample) {
    BsdfSample result = bsdf_is_rare(bsdf)
                            ? rare_sample(&scene->materials, &bsdf->rare, bsdf->outgoing, sample)
                            : basic_sample(&scene->materials, &bsdf->basic, bsdf->outgoing, sample);
    // Normalised, so that rounding does not build up along a chain of mirrors.
    result.incoming = normalize(frame_to_world(&bsdf->frame, result.incoming));
    return result;
}

// Nothing but specular lobes, or black: light sampling would be wasted.
KERNEL Flag bsdf_is_specular(const Bsdf *bsdf) {
    return bsdf_is_rare(bsdf) ? bsdf->rare.traits.is_specular : basic_is_specular(&bsdf->basic);
}

// Whether light from behind can matter.
KERNEL bool bsdf_transmits(const Bsdf *bsdf) {
    return bsdf_is_rare(bsdf) ? bsdf->rare.traits.transmits : bsdf->basic.kind == MATERIAL_DIELECTRIC;
}

// An estimate in [0, 1], for roulette and the denoiser.
KERNEL Vec3 bsdf_albedo(const Bsdf *bsdf) {
    return bsdf_is_rare(bsdf) ? clamp_each(bsdf->rare.traits.albedo, 0, 1)
                              : basic_albedo(&bsdf->basic, bsdf->outgoing);
}

// The share of the scattered energy that is in wide lobes, for path guiding.
KERNEL float bsdf_diffuse_share(const Bsdf *bsdf) {
    return bsdf_is_rare(bsdf) ? bsdf->rare.traits.diffuse_share : basic_diffuse_share(&bsdf->basic);
}

#endif
