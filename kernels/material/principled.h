// glTF's material, by the formulas of the specification's appendix B and of the extensions KHR_materials_ior,
// _specular, _transmission, _volume, _clearcoat and _sheen. From the top: a clear coat, sheen, a GGX boundary
// that reflects and transmits, and a Lambertian base.
#ifndef KERNELS_MATERIAL_PRINCIPLED_H
#define KERNELS_MATERIAL_PRINCIPLED_H

#include "kernels/material/query.h"
#include "kernels/material/sheen.h"

#define CLEARCOAT_HEAD_ON_REFLECTANCE 0.04F

typedef struct {
    Vec3 color;
    Vec3 head_on; // the dielectric's reflectance at normal incidence
    float metallic, specular_weight, transmission;
    float index; // far side over near side; exactly 1 if it is thin-walled
    Vec2 alpha;
    Vec3 sheen;
    float sheen_roughness;
    Vec3 coat_normal;
    Vec2 coat_alpha;
    float coat_weight; // with its Fresnel factor
    float coat_chance;
    float boundary_share; // of the samples that pass the coat
} Principled;

// Where light that meets a microfacet goes.
typedef struct {
    Vec3 reflected, transmitted, diffused;
} PrincipledSplit;

KERNEL PrincipledSplit principled_split(const Principled *model, float cosine) {
    // Schlick's formula wants the angle in the thinner medium.
    const float far_squared = refracted_cosine_squared(cosine, model->index);
    const bool is_leaving = model->index < 1;
    const Vec3 fresnel = fresnel_schlick(is_leaving ? safe_sqrt(far_squared) : cosine, model->head_on);
    const Vec3 dielectric =
        is_leaving && far_squared <= 0 ? splat(1) : scaled(fresnel, model->specular_weight);
    const float passed = (1 - model->metallic) * maximum(1 - largest_component(dielectric), 0);
    const PrincipledSplit split = {
        blend_vectors(dielectric, fresnel_schlick(cosine, model->color), model->metallic),
        scaled(model->color, passed * model->transmission),
        scaled(model->color, passed * (1 - model->transmission))};
    return split;
}

KERNEL float principled_reflection_share(const PrincipledSplit *split) {
    return 1 - share_of(mean_component(split->transmitted), mean_component(split->reflected));
}

// Sets the chances of the lobes by estimates of their albedos.
KERNEL void principled_weigh_lobes(const MaterialTables *tables, Principled *model, Vec3 outgoing) {
    // Rough microfacets may reflect where the mean plane does not.
    const float least_boundary = is_smooth(model->alpha) ? 0 : 0.02F;
    const PrincipledSplit split = principled_split(model, outgoing.z);
    const float boundary = maximum(mean_component(add(split.reflected, split.transmitted)), least_boundary);
    float diffuse = mean_component(principled_split(model, 1).diffused);
    if (!is_zero(model->sheen)) {
        const float least_sheen = 0.1F;
        diffuse += mean_component(model->sheen) *
                   maximum(sheen_albedo(tables, model->sheen_roughness, outgoing.z), least_sheen);
    }
    model->boundary_share = share_of(boundary, diffuse);
    model->coat_chance = share_of(model->coat_weight, (1 - model->coat_weight) * (boundary + diffuse));
}

// `coat_normal` is in the model's frame.
KERNEL Principled principled_at(const MaterialQuery *query, Vec3 coat_normal) {
    const Material *material = query->material;
    Principled model;
    model.color = query_reflectance(query, material->color);
    // An index of 0 stands for infinity, and this formula then gives 1.
    const float index = clamp(material->index, 0, 1e3F);
    const float head_on = fresnel_head_on(index, 0);
    model.head_on = clamp_each(scaled(query_color(query, material->specular), head_on), 0, 1);
    model.metallic = query_fraction(query, material->metallic);
    model.specular_weight = query_fraction(query, material->specular_weight);
    model.transmission = query_fraction(query, material->transmission);
    const float solid_index = maximum(index, 1.001F);
    const bool refracts = material->is_solid && model.transmission > 0;
    model.index = refracts ? (query->is_inside ? 1 / solid_index : solid_index) : 1;
    model.alpha = query_alpha(query, material->roughness);
    model.sheen = query_reflectance(query, material->sheen);
    model.sheen_roughness = query_fraction(query, material->sheen_roughness);

    const bool faces_viewer = dot(coat_normal, query->outgoing) > LEAST_COSINE;
    model.coat_normal = faces_viewer ? coat_normal : make_vec3(0, 0, 1);
    model.coat_alpha = query_alpha(query, material->coat.roughness);
    model.coat_weight =
        query_fraction(query, material->coat.weight) *
        fresnel_schlick(dot(model.coat_normal, query->outgoing), splat(CLEARCOAT_HEAD_ON_REFLECTANCE)).x;
    principled_weigh_lobes(&query->scene->materials, &model, query->outgoing);
    return model;
}

// What the sheen lets through to the layers below.
KERNEL float principled_under_sheen(const MaterialTables *tables, const Principled *model, Vec3 outgoing,
                                    Vec3 incoming) {
    if (is_zero(model->sheen)) {
        return 1;
    }
    const float albedo = maximum(sheen_albedo(tables, model->sheen_roughness, outgoing.z),
                                 sheen_albedo(tables, model->sheen_roughness, fabsf(incoming.z)));
    return maximum(1 - largest_component(model->sheen) * albedo, 0);
}

// What a microfacet sends to one side, and the chance that sampling goes there.
KERNEL BsdfValue principled_boundary_share(const Principled *model, const PrincipledSplit *split,
                                           bool reflects) {
    const float share = principled_reflection_share(split);
    if (reflects) {
        return make_bsdf_value(split->reflected, model->boundary_share * share);
    }
    return make_bsdf_value(scaled(split->transmitted, 1 / square(model->index)),
                           model->boundary_share * (1 - share));
}

// The boundary and the Lambertian base. A thin wall transmits the mirror image of its reflection lobe.
KERNEL BsdfValue principled_evaluate_body(const Principled *model, Vec3 outgoing, Vec3 incoming) {
    const bool reflects = incoming.z > 0;
    const Vec3 turned = !reflects && model->index == 1 ? across_surface(incoming) : incoming;
    const Vec3 normal = microfacet_normal_between(outgoing, turned, model->index);
    const PrincipledSplit split = principled_split(model, clamp(dot(outgoing, normal), 0, 1));
    const float lambert = maximum(incoming.z, 0) * INVERSE_PI;
    BsdfValue result =
        make_bsdf_value(scaled(split.diffused, lambert), (1 - model->boundary_share) * lambert);
    if (!is_smooth(model->alpha)) {
        const MicrofacetPath path = microfacet_path(model->alpha, outgoing, turned, normal, model->index);
        const BsdfValue share = principled_boundary_share(model, &split, reflects);
        result.value = add_scaled(result.value, share.value, path.density * path.unshadowed);
        result.density += share.density * path.density;
    }
    return result;
}

KERNEL MicrofacetPath principled_coat_path(const Principled *model, Vec3 outgoing, Vec3 incoming) {
    const Frame frame = frame_around(model->coat_normal);
    const Vec3 view = frame_to_local(&frame, outgoing);
    const Vec3 light = frame_to_local(&frame, incoming);
    if (!(light.z > 0)) {
        const MicrofacetPath none = {0, 0};
        return none;
    }
    return microfacet_path(model->coat_alpha, view, light, microfacet_normal_between(view, light, 1), 1);
}

KERNEL_RARE BsdfValue principled_evaluate(const MaterialTables *tables, const Principled *model,
                                          Vec3 outgoing, Vec3 incoming) {
    const BsdfValue body = principled_evaluate_body(model, outgoing, incoming);
    Vec3 value = scaled(body.value, principled_under_sheen(tables, model, outgoing, incoming));
    if (incoming.z > 0 && !is_zero(model->sheen)) {
        value = add_scaled(value, model->sheen, sheen_value(model->sheen_roughness, outgoing, incoming));
    }
    BsdfValue result =
        make_bsdf_value(scaled(value, 1 - model->coat_weight), (1 - model->coat_chance) * body.density);
    if (incoming.z > 0 && model->coat_weight > 0 && !is_smooth(model->coat_alpha)) {
        const MicrofacetPath path = principled_coat_path(model, outgoing, incoming);
        result.value = add(result.value, splat(model->coat_weight * path.density * path.unshadowed));
        result.density += model->coat_chance * path.density;
    }
    return result;
}

KERNEL BsdfSample principled_sample_coat(const MaterialTables *tables, const Principled *model, Vec3 outgoing,
                                         Vec2 sample) {
    const Frame frame = frame_around(model->coat_normal);
    const Vec3 view = frame_to_local(&frame, outgoing);
    const Vec3 light = reflect(view, microfacet_sample_normal(model->coat_alpha, view, sample));
    const Vec3 incoming = frame_to_world(&frame, light);
    if (!(light.z > 0 && incoming.z > 0)) {
        return failed_sample();
    }
    if (is_smooth(model->coat_alpha)) {
        return specular_sample(incoming, splat(model->coat_weight), model->coat_chance, 1);
    }
    return sample_of_value(incoming, principled_evaluate(tables, model, outgoing, incoming), 1);
}

KERNEL BsdfSample principled_sample_boundary(const MaterialTables *tables, const Principled *model,
                                             Vec3 outgoing, Vec2 sample) {
    const PrincipledSplit plane = principled_split(model, outgoing.z);
    const float likely_share = principled_reflection_share(&plane);
    const bool likely_reflects = choose(likely_share, &sample.x);
    const Vec3 normal = microfacet_sample_normal(model->alpha, outgoing, sample);
    const PrincipledSplit split = principled_split(model, clamp(dot(outgoing, normal), 0, 1));
    const bool reflects =
        third_number(likely_share, likely_reflects, sample) < principled_reflection_share(&split);

    Vec3 incoming = reflect(outgoing, normal);
    if (!reflects) {
        incoming = model->index == 1 ? across_surface(incoming) : refract(outgoing, normal, model->index);
    }
    if (!(reflects ? incoming.z > 0 : incoming.z < 0)) {
        return failed_sample();
    }
    const float relative_index = reflects ? 1 : model->index;
    if (is_smooth(model->alpha)) {
        const BsdfValue share = principled_boundary_share(model, &split, reflects);
        const float covered =
            (1 - model->coat_weight) * principled_under_sheen(tables, model, outgoing, incoming);
        return specular_sample(incoming, scaled(share.value, covered),
                               (1 - model->coat_chance) * share.density, relative_index);
    }
    return sample_of_value(incoming, principled_evaluate(tables, model, outgoing, incoming), relative_index);
}

KERNEL BsdfSample principled_sample(const MaterialTables *tables, const Principled *model, Vec3 outgoing,
                                    Vec2 sample) {
    if (choose(model->coat_chance, &sample.x)) {
        return principled_sample_coat(tables, model, outgoing, sample);
    }
    if (choose(model->boundary_share, &sample.x)) {
        return principled_sample_boundary(tables, model, outgoing, sample);
    }
    const Vec3 incoming = warp_cosine_hemisphere(sample);
    return sample_of_value(incoming, principled_evaluate(tables, model, outgoing, incoming), 1);
}

KERNEL BsdfTraits principled_traits(const Principled *model, Vec3 outgoing) {
    const PrincipledSplit split = principled_split(model, outgoing.z);
    const bool has_rough_coat = model->coat_weight > 0 && !is_smooth(model->coat_alpha);
    const float wide_share = is_wide(model->alpha) ? 1 : 1 - model->boundary_share;
    const Vec3 body = add(add(split.reflected, split.transmitted), split.diffused);
    const float typical_sheen_albedo = 0.25F;
    const Vec3 under_coat = add_scaled(body, model->sheen, typical_sheen_albedo);
    return make_bsdf_traits(blend_vectors(under_coat, splat(1), model->coat_weight),
                            blend(wide_share, is_wide(model->coat_alpha) ? 1 : 0, model->coat_chance),
                            is_smooth(model->alpha) && model->boundary_share == 1 && !has_rough_coat,
                            model->transmission > 0);
}

#endif
