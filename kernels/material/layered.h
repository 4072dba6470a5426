// A dielectric coat over a slab over a diffuse or metal base, by a random walk between them: Guo, Hasan and
// Zhao 2018, "Position-Free Monte Carlo Simulation for Arbitrary Layered BSDFs". Values and weights are
// random, and right in expectation. The density is a fixed estimate, which is all that MIS needs.
#ifndef KERNELS_MATERIAL_LAYERED_H
#define KERNELS_MATERIAL_LAYERED_H

#include "kernels/material/conductor.h"
#include "kernels/material/dielectric.h"
#include "kernels/material/diffuse.h"
#include "kernels/medium/phase.h"

typedef struct {
    BasicLobes base;
    float index;
    Vec2 alpha;      // of the coat
    float thickness; // an optical depth
    Vec3 albedo;     // of the slab
    float asymmetry;
    uint32_t step_limit;
    uint32_t hash;
} Layered;

// A walk needs two steps a bounce on the base: down, and up.
KERNEL uint32_t coat_bounce_limit(const Coat *coat) {
    const uint32_t greatest_step_limit = 1024;
    return ((coat->step_limit < greatest_step_limit ? coat->step_limit : greatest_step_limit) + 1) / 2;
}

KERNEL float coat_usable_thickness(float thickness) {
    return clamp(thickness, 1e-12F, 1e6F);
}

KERNEL bool layered_transmits(const Material *material) {
    (void)material;
    return false;
}

KERNEL Layered layered_at(const MaterialQuery *query) {
    const Material *material = query->material;
    const Coat *coat = &material->coat;
    Layered layers;
    layers.index = usable_index(query_index(query, coat->index));
    layers.base = material->kind == MATERIAL_COATED_CONDUCTOR
                      ? conductor_at(query, layers.index)
                      : diffuse_lobes(query_color(query, material->color));
    layers.alpha = alpha_for_index(query_alpha(query, coat->roughness), layers.index);
    layers.thickness = coat_usable_thickness(query_number(query, coat->thickness));
    layers.albedo = query_reflectance(query, coat->albedo);
    layers.asymmetry = clamp(query_number(query, coat->asymmetry), -0.99F, 0.99F);
    layers.step_limit = 2 * coat_bounce_limit(coat);
    layers.hash = query->hash;
    return layers;
}

// One way on from a dielectric boundary, whatever Fresnel's chances are.
typedef struct {
    Vec3 direction;
    float weight;  // of flux; zero on failure
    float density; // infinite for a smooth boundary
} Turn;

KERNEL_RARE Turn dielectric_turn(Vec2 alpha, float index, Vec3 outgoing, Vec2 sample, bool refracts) {
    const Vec3 normal = microfacet_sample_normal(alpha, outgoing, sample);
    const float fresnel = fresnel_dielectric(clamp(dot(outgoing, normal), 0, 1), index);
    Turn turn = {refracts ? refract(outgoing, normal, index) : reflect(outgoing, normal),
                 refracts ? 1 - fresnel : fresnel, INFINITY};
    if (!((refracts ? -turn.direction.z : turn.direction.z) >= LEAST_COSINE)) {
        turn.weight = 0;
    } else if (!is_smooth(alpha)) {
        const MicrofacetPath path = microfacet_path(alpha, outgoing, turn.direction, normal, index);
        turn.weight *= path.unshadowed;
        turn.density = path.density;
    }
    return turn;
}

typedef enum {
    WALK_IN_SLAB,
    WALK_AT_BASE,
    WALK_AT_COAT,
} WalkPlace;

// It starts at the viewer.
typedef struct {
    Vec3 direction;
    Vec3 weight;
    float depth;   // below the coat
    float density; // with which `direction` was drawn; infinite if by a specular lobe
    RandomStream stream;
} CoatWalk;

KERNEL bool coat_walk_goes_on(CoatWalk *walk, uint32_t step) {
    const uint32_t first_roulette_step = 4;
    const float roulette_weight = 0.25F;
    const float survival = largest_component(walk->weight) / roulette_weight;
    if (step >= first_roulette_step && survival < 1) {
        if (!(random_next(&walk->stream) < survival)) {
            return false;
        }
        walk->weight = scaled(walk->weight, 1 / survival);
    }
    return survival > 0 && fabsf(walk->direction.z) >= LEAST_COSINE;
}

KERNEL WalkPlace coat_walk_travel(const Layered *layers, CoatWalk *walk) {
    if (is_zero(layers->albedo)) {
        walk->weight = scaled(walk->weight, expf(-layers->thickness / fabsf(walk->direction.z)));
    } else {
        const float depth = walk->depth + walk->direction.z * logf(1 - random_next(&walk->stream));
        if (depth > 0 && depth < layers->thickness) {
            walk->depth = depth;
            walk->weight = multiply(walk->weight, layers->albedo);
            return WALK_IN_SLAB;
        }
    }
    walk->depth = walk->direction.z < 0 ? layers->thickness : 0;
    return walk->direction.z < 0 ? WALK_AT_BASE : WALK_AT_COAT;
}

// At the base or in the slab.
KERNEL void coat_walk_scatter(const Layered *layers, WalkPlace place, Vec2 sample, CoatWalk *walk) {
    const Vec3 back = negated(walk->direction);
    if (place == WALK_IN_SLAB) {
        walk->direction = phase_sample(layers->asymmetry, back, sample);
        walk->density = phase_density(layers->asymmetry, back, walk->direction);
        return;
    }
    const BsdfSample bounce = uncoated_sample(layers->base, back, sample);
    walk->direction = bounce.incoming;
    walk->weight = multiply(walk->weight, bounce.weight);
    walk->density = bounce.is_specular ? INFINITY : bounce.density;
}

// Veach's power heuristic, for densities that may be infinite or zero.
KERNEL float coat_walk_mis_weight(float density, float other) {
    if (density == INFINITY) {
        return 1;
    }
    const float ratio = minimum(other / maximum(density, 1e-20F), 1e15F);
    return 1 / (1 + square(ratio));
}

// Joins a vertex at the base or in the slab to `light`, a direction refracted in from the light's side.
KERNEL Vec3 coat_walk_join_inside(const Layered *layers, WalkPlace place, const CoatWalk *walk,
                                  const Turn *light) {
    if (!(light->weight > 0)) {
        return splat(0);
    }
    const Vec3 back = negated(walk->direction);
    const Vec3 up = negated(light->direction);
    const float phase = phase_density(layers->asymmetry, back, up);
    const BsdfValue vertex = place == WALK_IN_SLAB ? make_bsdf_value(splat(phase), phase)
                                                   : uncoated_evaluate(layers->base, back, up);
    const float arriving = light->weight * expf(-walk->depth / up.z) / up.z;
    return scaled(multiply(walk->weight, vertex.value),
                  arriving * coat_walk_mis_weight(light->density, vertex.density));
}

// Joins a walk that has reached a rough coat to `incoming`, by reciprocity from the light's side.
KERNEL Vec3 coat_walk_join_through_coat(const Layered *layers, const CoatWalk *walk, Vec3 incoming) {
    const Vec3 down = negated(walk->direction);
    const Vec3 normal = microfacet_normal_between(incoming, down, layers->index);
    const MicrofacetPath path = microfacet_path(layers->alpha, incoming, down, normal, layers->index);
    const float passed = 1 - fresnel_dielectric(clamp(dot(incoming, normal), 0, 1), layers->index);
    const float arriving = path.density * path.unshadowed * passed / walk->direction.z;
    return scaled(walk->weight, arriving * coat_walk_mis_weight(walk->density, path.density));
}

// The underside of the coat is a boundary like any other when seen upside down.
KERNEL Vec3 coat_walk_view_of_coat(const CoatWalk *walk) {
    return mirror_direction(walk->direction);
}

// f cos of the light that has been under the coat.
KERNEL Vec3 layered_inner_value(const Layered *layers, Vec3 outgoing, Vec3 incoming) {
    RandomStream stream = {hash_for(layers->hash, HASH_FOR_WALK_IN)};
    const Turn view =
        dielectric_turn(layers->alpha, layers->index, outgoing, random_next_pair(&stream), true);
    const Turn light =
        dielectric_turn(layers->alpha, layers->index, incoming, random_next_pair(&stream), true);
    CoatWalk walk = {view.direction, splat(view.weight), 0, view.density, stream};
    Vec3 sum = splat(0);
    for (uint32_t step = 0; step < layers->step_limit && coat_walk_goes_on(&walk, step); step++) {
        const WalkPlace place = coat_walk_travel(layers, &walk);
        const Vec2 sample = random_next_pair(&walk.stream);
        if (place == WALK_AT_COAT) {
            if (!is_smooth(layers->alpha)) {
                sum = add(sum, coat_walk_join_through_coat(layers, &walk, incoming));
            }
            const Turn turn = dielectric_turn(layers->alpha, 1 / layers->index, coat_walk_view_of_coat(&walk),
                                              sample, false);
            walk.direction = across_surface(turn.direction);
            walk.weight = scaled(walk.weight, turn.weight);
        } else if (step + 1 < layers->step_limit) {
            sum = add(sum, coat_walk_join_inside(layers, place, &walk, &light));
            coat_walk_scatter(layers, place, sample, &walk);
        }
    }
    return scaled(sum, incoming.z / square(layers->index));
}

// Of the light that has been under the coat: one bounce on the base, blurred by the coat, and the rest spread
// by the cosine.
KERNEL float layered_inner_density(const Layered *layers, Vec3 outgoing, Vec3 incoming) {
    const float lambert = incoming.z * INVERSE_PI;
    const Vec3 up = make_vec3(0, 0, 1);
    const Vec3 view = negated(refract(outgoing, up, layers->index));
    const Vec3 light = negated(refract(incoming, up, layers->index));
    const float blur = 0.5F * square(1 - 1 / layers->index);
    const Vec2 base = layers->base.alpha;
    const Vec2 alpha = make_vec2(sqrtf(square(base.x) + blur * square(layers->alpha.x)),
                                 sqrtf(square(base.y) + blur * square(layers->alpha.y)));
    if (layers->base.kind != MATERIAL_CONDUCTOR || is_smooth(alpha) ||
        !(minimum(view.z, light.z) > LEAST_COSINE)) {
        return lambert;
    }
    const MicrofacetPath path =
        microfacet_path(alpha, view, light, microfacet_normal_between(view, light, 1), 1);
    const float spreading = incoming.z / (square(layers->index) * light.z);
    const float spread_share = 0.2F;
    return blend(path.density * spreading, lambert, spread_share);
}

// The coat's own reflection, with the density of the whole.
KERNEL BsdfValue layered_outer_value(const Layered *layers, Vec3 outgoing, Vec3 incoming) {
    const BasicLobes coat = dielectric_lobes(layers->index, layers->alpha, outgoing, 0);
    const float least_entering = 0.05F;
    BsdfValue result = uncoated_evaluate(coat, outgoing, incoming);
    result.density += maximum(1 - coat.reflection_chance, least_entering) *
                      layered_inner_density(layers, outgoing, incoming);
    return result;
}

KERNEL BsdfValue layered_evaluate(const Layered *layers, Vec3 outgoing, Vec3 incoming) {
    if (!(incoming.z >= LEAST_COSINE)) {
        return make_bsdf_value(splat(0), 0);
    }
    BsdfValue result = layered_outer_value(layers, outgoing, incoming);
    result.value = add(result.value, layered_inner_value(layers, outgoing, incoming));
    return result;
}

// Walks until it is above the coat again. `sample` turns it first; a lost walk has no weight.
KERNEL void coat_walk_until_out(const Layered *layers, Vec2 sample, CoatWalk *walk) {
    for (uint32_t step = 0; step < layers->step_limit && coat_walk_goes_on(walk, step); step++) {
        const WalkPlace place = coat_walk_travel(layers, walk);
        if (place == WALK_AT_COAT) {
            const Vec3 view = coat_walk_view_of_coat(walk);
            const BasicLobes underside =
                dielectric_lobes(1 / layers->index, layers->alpha, view, random_next(&walk->stream));
            const BsdfSample turn = uncoated_sample(underside, view, sample);
            walk->direction = across_surface(turn.incoming);
            walk->weight = scaled(walk->weight, turn.weight.x * square(turn.relative_index));
            if (walk->direction.z > 0) {
                return;
            }
        } else {
            coat_walk_scatter(layers, place, sample, walk);
        }
        sample = random_next_pair(&walk->stream);
    }
    walk->weight = splat(0);
}

KERNEL BsdfSample layered_sample(const Layered *layers, Vec3 outgoing, Vec2 sample) {
    RandomStream stream = {hash_for(layers->hash, HASH_FOR_WALK_OUT)};
    const BasicLobes coat = dielectric_lobes(layers->index, layers->alpha, outgoing, random_next(&stream));
    BsdfSample result = uncoated_sample(coat, outgoing, sample);
    if (result.incoming.z < 0) {
        CoatWalk walk = {result.incoming, scaled(result.weight, square(layers->index)), 0, INFINITY, stream};
        // A smooth coat uses the pair only to choose, and leaves its strata to the base.
        choose(coat.reflection_chance, &sample.x);
        coat_walk_until_out(layers, result.is_specular ? sample : random_next_pair(&walk.stream), &walk);
        result.incoming = walk.direction;
        result.weight = walk.weight;
        result.relative_index = 1;
        // Evaluation cannot join light to a mirror under a smooth coat.
        result.is_specular = result.is_specular && walk.density == INFINITY;
    }
    if (is_zero(result.weight) || !(result.incoming.z >= LEAST_COSINE)) {
        return failed_sample();
    }
    if (!result.is_specular) {
        result.density = layered_outer_value(layers, outgoing, result.incoming).density;
    }
    return result;
}

KERNEL BsdfTraits layered_traits(const Layered *layers, Vec3 outgoing) {
    const float fresnel = fresnel_dielectric(outgoing.z, layers->index);
    const bool scatters = !is_zero(layers->albedo);
    const float inner_share = scatters ? 1 : basic_diffuse_share(&layers->base);
    const Vec3 inner =
        blend_vectors(layers->albedo, basic_albedo(&layers->base, outgoing), expf(-layers->thickness));
    return make_bsdf_traits(blend_vectors(inner, splat(1), fresnel),
                            is_wide(layers->alpha) ? 1 : (1 - fresnel) * inner_share,
                            is_smooth(layers->alpha) && basic_is_specular(&layers->base) && !scatters);
}

#endif
