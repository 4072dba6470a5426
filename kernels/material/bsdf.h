// How a surface scatters light: from a finish to its model, and between world space and the model's.
#ifndef KERNELS_MATERIAL_BSDF_H
#define KERNELS_MATERIAL_BSDF_H

#include "kernels/material/finish.h"
#include "kernels/material/rare.h"

typedef enum {
    FAMILY_BASIC,
    FAMILY_PRINCIPLED,
    FAMILY_RARE,
} BsdfFamily;

// Where the family is a constant, the other families' lobes take no registers.
typedef struct {
    BsdfFamily family;
    Frame frame;   // z is the shading normal, on the viewer's side
    Vec3 outgoing; // in the frame
    BsdfTraits traits;
    BasicLobes basic;
    Principled principled;
    RareLobes rare;
} Bsdf;

KERNEL BsdfFamily bsdf_family(const MaterialRecord *record) {
    if (record_is_principled(record)) {
        return FAMILY_PRINCIPLED;
    }
    return record_is_rare(record) ? FAMILY_RARE : FAMILY_BASIC;
}

KERNEL float least_reflection_height(Vec3 plane, Vec3 outgoing) {
    return minimum(0.9F * dot(outgoing, plane), 0.02F);
}

KERNEL Flag reflection_is_too_low(Vec3 normal, Vec3 plane, Vec3 outgoing) {
    return dot(reflect(outgoing, normal), plane) < least_reflection_height(plane, outgoing);
}

// `normal`, or the nearest one towards `plane` that reflects `outgoing` to just above the true surface. Both
// are on the viewer's side. A normal at the angle a from `plane` reflects to the height
// across sin(2 a) + above cos(2 a), and this solves that for a.
KERNEL Vec3 reflecting_normal(Vec3 normal, Vec3 plane, Vec3 outgoing) {
    const float above = dot(outgoing, plane);
    const float least_height = least_reflection_height(plane, outgoing);
    const Vec3 lean = normalize_or(add_scaled(normal, plane, -dot(normal, plane)), splat(0));
    const float across = dot(outgoing, lean);
    const float size = square(across) + square(above);
    const float root = safe_sqrt(size - square(least_height));
    const Vec3 raised = add_scaled(scaled(plane, size + above * least_height - across * root), lean,
                                   across * least_height + above * root);
    return reflection_is_too_low(normal, plane, outgoing) ? normalize_or(raised, plane) : normal;
}

// The frame's x follows u only where that matters.
KERNEL Frame bsdf_frame(const Finish *finish, Vec3 normal) {
    Frame frame = frame_around(normal);
    if (HAS(FEATURE_ANISOTROPY) && (finish->record.flags & RECORD_IS_ANISOTROPIC)) {
        frame.y = normalize_or(cross(frame.z, finish->tangent), frame.y);
        frame.x = cross(frame.y, frame.z);
    }
    return frame;
}

KERNEL BasicLobes basic_lobes(const MaterialTables *tables, const MaterialRecord *record, Vec3 outgoing,
                              Flag is_inside, float noise) {
    const Vec3 color = record->color.value;
    if (record->kind == MATERIAL_CONDUCTOR) {
        return conductor_lobes(record->eta, color, record->alpha);
    }
    if (record->kind == MATERIAL_DIELECTRIC) {
        return dielectric_lobes(is_inside ? 1 / record->eta.x : record->eta.x, record->alpha, outgoing,
                                noise);
    }
    if (HAS(FEATURE_COATED_DIFFUSE) && record->kind == MATERIAL_COATED_DIFFUSE) {
        return coated_diffuse_lobes(tables, record->coat_table, color, record->eta.x, record->alpha,
                                    outgoing);
    }
    return diffuse_lobes(color);
}

KERNEL void bsdf_set_frame(Bsdf *bsdf, Frame frame, Vec3 outgoing) {
    bsdf->frame = frame;
    bsdf->outgoing = frame_to_local(&frame, outgoing);
    bsdf->outgoing.z = clamp(bsdf->outgoing.z, LEAST_COSINE, 1);
}

KERNEL MaterialQuery bsdf_query(const SceneTables *scene, const Finish *finish, const Surface *surface,
                                Vec3 local_outgoing, Flag is_inside, uint32_t hash) {
    const MaterialQuery query = {
        scene,          &scene->materials.materials[finish->material],       *surface, local_outgoing,
        is_inside != 0, (finish->record.flags & RECORD_IS_REGULARIZED) != 0, hash,     finish->band};
    return query;
}

// Unlike pbrt's models, glTF's tells its sides apart by the true surface.
KERNEL void bsdf_prepare_principled(const SceneTables *scene, const Finish *finish,
                                    const MaterialRecord *record, const Surface *surface, Vec3 outgoing,
                                    uint32_t hash, Bsdf *bsdf) {
    const Flag is_inside = dot(surface->geometric_normal, outgoing) < 0;
    const Vec3 plane = facing(surface->geometric_normal, outgoing);
    const Vec3 base = facing(surface->shading_normal, plane);
    const Frame frame = bsdf_frame(finish, reflecting_normal(base, plane, outgoing));
    const Vec3 coat = is_zero(finish->coat_normal)
                          ? frame.z
                          : reflecting_normal(facing(finish->coat_normal, plane), plane, outgoing);
    const PrincipledNormals normals = {frame_to_local(&frame, plane), frame_to_local(&frame, base),
                                       frame_to_local(&frame, coat), !finish_transmits(finish)};
    bsdf_set_frame(bsdf, frame, outgoing);
    Principled *model = &bsdf->principled;
    model->normals = normals;
    model->noise = unit_float(hash_for(hash, HASH_FOR_LOBE));
    if (record_is_rare(record)) {
        model->extras =
            principled_read_extras(bsdf_query(scene, finish, surface, bsdf->outgoing, is_inside, hash));
    }
    principled_set_lobes(&scene->materials, record, &finish->principled, bsdf->outgoing, is_inside, model);
    bsdf->traits = principled_traits(model);
}

// `family` is the finish's. `outgoing` points back along the ray, and `hash` is the path's.
KERNEL void bsdf_prepare(const SceneTables *scene, BsdfFamily family, const Finish *finish,
                         const Surface *surface, Vec3 outgoing, uint32_t hash, Bsdf *bsdf) {
    MaterialRecord record = finish->record;
    // Without anisotropy, the compiler may know that the alphas are equal.
    record.alpha.y = HAS(FEATURE_ANISOTROPY) ? record.alpha.y : record.alpha.x;
    const Flag is_inside = dot(surface->shading_normal, outgoing) < 0;
    memset(bsdf, 0, sizeof *bsdf);
    bsdf->family = family;
    if (family == FAMILY_PRINCIPLED) {
        bsdf_prepare_principled(scene, finish, &record, surface, outgoing, hash, bsdf);
    } else {
        bsdf_set_frame(bsdf, bsdf_frame(finish, facing(surface->shading_normal, outgoing)), outgoing);
    }
    if (family == FAMILY_BASIC) {
        const float noise = unit_float(hash_for(hash, HASH_FOR_LOBE));
        bsdf->basic = basic_lobes(&scene->materials, &record, bsdf->outgoing, is_inside, noise);
        bsdf->traits = basic_traits(&bsdf->basic, bsdf->outgoing);
        return;
    }
    if (family == FAMILY_RARE) {
        bsdf->rare = rare_prepare(bsdf_query(scene, finish, surface, bsdf->outgoing, is_inside, hash));
        bsdf->traits = bsdf->rare.traits;
    }
    bsdf->traits.albedo = clamp_each(bsdf->traits.albedo, 0, 1);
}

KERNEL BsdfValue bsdf_evaluate(const SceneTables *scene, const Bsdf *bsdf, Vec3 incoming) {
    const Vec3 local = frame_to_local(&bsdf->frame, incoming);
    if (bsdf->family == FAMILY_BASIC) {
        return basic_evaluate(&scene->materials, &bsdf->basic, bsdf->outgoing, local);
    }
    if (bsdf->family == FAMILY_PRINCIPLED) {
        return principled_evaluate(&scene->materials, &bsdf->principled, bsdf->outgoing, local);
    }
    return rare_evaluate(bsdf->rare, bsdf->outgoing, local);
}

// The choice of lobe reuses the pair.
KERNEL BsdfSample bsdf_sample(const SceneTables *scene, const Bsdf *bsdf, Vec2 sample) {
    BsdfSample result;
    if (bsdf->family == FAMILY_BASIC) {
        result = basic_sample(&scene->materials, &bsdf->basic, bsdf->outgoing, sample);
    } else if (bsdf->family == FAMILY_PRINCIPLED) {
        result = principled_sample(&scene->materials, &bsdf->principled, bsdf->outgoing, sample);
    } else {
        result = rare_sample(bsdf->rare, bsdf->outgoing, sample);
    }
    // Normalised, so that rounding does not build up along a chain of mirrors.
    result.incoming = normalize(frame_to_world(&bsdf->frame, result.incoming));
    return result;
}

#endif
