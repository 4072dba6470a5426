// A fibre of hair: Chiang, Bitterli, Tappan and Burley 2016, "A Practical and Controllable Hair and Fur Model
// for Production Path Tracing". The frame's x runs along it. Lobe p has crossed its inside p times, and the
// last stands for all the further ones.
#ifndef KERNELS_MATERIAL_HAIR_H
#define KERNELS_MATERIAL_HAIR_H

#include "kernels/material/query.h"

enum {
    HAIR_LOBES = 4
};

typedef struct {
    Spectrum energies[HAIR_LOBES];
    float entry_angle, inner_angle; // of the viewer's ray to the normal, seen along the fibre
    float tilt;                     // in half turns
    float variance;                 // of the first lobe's elevation
    float spread;                   // of the azimuth
} Hair;

KERNEL bool hair_transmits(const Material *material) {
    (void)material;
    return true;
}

// Equation 9: the absorption with which many fibres together have this colour.
KERNEL float hair_absorption_for(float color, float roughness) {
    const float high = -10.73F + roughness * (5.574F + roughness * 0.245F);
    const float divisor = 5.969F + roughness * (-0.215F + roughness * (2.532F + roughness * high));
    return square(logf(clamp(color, 1e-30F, 1)) / divisor);
}

KERNEL Spectrum hair_absorption(const MaterialQuery *query, float roughness) {
    const Fibre *fibre = &query->material->fibre;
    if (query->material->is_given_by_color) {
        const Spectrum color = query_color(query, query->material->color);
        return make_vec3(hair_absorption_for(color.x, roughness), hair_absorption_for(color.y, roughness),
                         hair_absorption_for(color.z, roughness));
    }
    const Vec3 pigments =
        add(scaled(make_vec3(0.419F, 0.697F, 1.37F), query_number(query, fibre->eumelanin)),
            scaled(make_vec3(0.187F, 0.4F, 1.05F), query_number(query, fibre->pheomelanin)));
    return add(query_amount(query, constant_color(maximum_each(pigments, splat(0)))),
               query_amount(query, fibre->absorption));
}

KERNEL void hair_share_energy(Hair *hair, float fresnel, Spectrum passage) {
    const Spectrum echo = scaled(passage, fresnel);
    const Spectrum lost = maximum_each(subtract(splat(1), echo), splat(1e-6F));
    hair->energies[0] = splat(fresnel);
    hair->energies[1] = scaled(passage, square(1 - fresnel));
    hair->energies[2] = multiply(hair->energies[1], echo);
    hair->energies[3] =
        multiply(hair->energies[2], make_vec3(echo.x / lost.x, echo.y / lost.y, echo.z / lost.z));
}

KERNEL Hair hair_at(const MaterialQuery *query) {
    const Material *material = query->material;
    const float along = clamp(query_number(query, material->roughness.u), 0.01F, 1);
    const float around = clamp(query_number(query, material->roughness.v), 0.01F, 1);
    const float index = maximum(material->index, 1);
    const float offset = clamp(2 * query->surface.uv.y - 1, -1, 1);
    const float sine = query->outgoing.x;
    const float cosine = safe_sqrt(1 - square(sine));
    const float inner_cosine = maximum(safe_sqrt(1 - square(sine / index)), LEAST_COSINE);
    const float inner_sine = clamp(offset * cosine / (index * inner_cosine), -1, 1);
    const Spectrum depth =
        scaled(hair_absorption(query, around), 2 * safe_sqrt(1 - square(inner_sine)) / inner_cosine);

    Hair hair;
    hair_share_energy(&hair, fresnel_dielectric(cosine * safe_sqrt(1 - square(offset)), index),
                      make_vec3(expf(-depth.x), expf(-depth.y), expf(-depth.z)));
    hair.entry_angle = asinf(offset);
    hair.inner_angle = asinf(inner_sine);
    hair.tilt = query_number(query, material->fibre.tilt) / 180;
    hair.variance = square(0.726F * along + 0.812F * square(along) + 3.7F * powf(along, 20));
    hair.spread = sqrtf(PI / 8) * (0.265F * around + 1.194F * square(around) + 5.372F * powf(around, 22));
    return hair;
}

KERNEL Spectrum hair_albedo(const Hair *hair) {
    return add(add(hair->energies[0], hair->energies[1]), add(hair->energies[2], hair->energies[3]));
}

KERNEL float hair_chance(const Hair *hair, int lobe) {
    return mean_component(hair->energies[lobe]) / maximum(mean_component(hair_albedo(hair)), 1e-30F);
}

KERNEL float hair_variance(const Hair *hair, int lobe) {
    return hair->variance * (lobe == 0 ? 1 : lobe == 1 ? 0.25F : 4);
}

// The sine and cosine of the elevation that the lobe is centred on.
KERNEL Vec2 hair_elevation(const Hair *hair, int lobe, Vec3 outgoing) {
    const float cosine = safe_sqrt(1 - square(outgoing.x));
    Vec2 turn;
    evr_sincospif(hair->tilt * (lobe < 3 ? (float)(3 * lobe - 2) : 0), &turn.x, &turn.y);
    return make_vec2(-(outgoing.x * turn.y + cosine * turn.x), fabsf(cosine * turn.y - outgoing.x * turn.x));
}

// Likewise its azimuth, in half turns.
KERNEL float hair_azimuth(const Hair *hair, int lobe, Vec3 outgoing) {
    return evr_atan2pif(outgoing.z, outgoing.y) + (float)lobe +
           2 * INVERSE_PI * ((float)lobe * hair->inner_angle - hair->entry_angle);
}

// I0(x) exp(-x): Abramowitz and Stegun, 9.8.1 and 9.8.2.
KERNEL float scaled_bessel(float x) {
    if (x < 3.75F) {
        const float t = square(x / 3.75F);
        const float tail = 0.2659732F + t * (0.0360768F + t * 0.0045813F);
        return expf(-x) * (1 + t * (3.5156229F + t * (3.0899424F + t * (1.2067492F + t * tail))));
    }
    const float t = 3.75F / x;
    const float far_tail = -0.02057706F + t * (0.02635537F + t * (-0.01647633F + t * 0.00392377F));
    const float tail = 0.00225319F + t * (-0.00157565F + t * (0.00916281F + t * far_tail));
    return (0.39894228F + t * (0.01328592F + t * tail)) / sqrtf(x);
}

// The longitudinal function of d'Eon et al. 2011, in a form that neither overflows nor cancels.
KERNEL float hair_elevation_density(Vec2 centre, Vec2 elevation, float variance) {
    const float apart = square(centre.x - elevation.x) + square(centre.y - elevation.y);
    return expf(-apart / (2 * variance)) * scaled_bessel(centre.y * elevation.y / variance) /
           (variance * -expm1f(-2 / variance));
}

// A logistic distribution, trimmed to one turn.
KERNEL float hair_azimuth_density(float half_turns, float spread) {
    const float angle = PI * fabsf(half_turns - 2 * rintf(half_turns / 2));
    const float falloff = expf(-angle / spread);
    return falloff / (spread * square(1 + falloff) * tanhf(PI / (2 * spread)));
}

KERNEL BsdfValue hair_evaluate(const Hair *hair, Vec3 outgoing, Vec3 incoming) {
    const Vec2 elevation = make_vec2(incoming.x, sqrtf(square(incoming.y) + square(incoming.z)));
    const float azimuth = evr_atan2pif(incoming.z, incoming.y);
    BsdfValue sum = make_bsdf_value(splat(0), 0);
    for (int lobe = 0; lobe < HAIR_LOBES; lobe++) {
        const float around =
            lobe + 1 < HAIR_LOBES
                ? hair_azimuth_density(azimuth - hair_azimuth(hair, lobe, outgoing), hair->spread)
                : 0.5F * INVERSE_PI;
        const float density = around * hair_elevation_density(hair_elevation(hair, lobe, outgoing), elevation,
                                                              hair_variance(hair, lobe));
        sum.value = add_scaled(sum.value, hair->energies[lobe], density);
        sum.density += hair_chance(hair, lobe) * density;
    }
    return sum;
}

// The sine of an elevation: d'Eon, Marschner and Hanika 2013.
KERNEL float hair_sample_elevation(Vec2 centre, float variance, Vec2 sample) {
    const float drop = minimum(-variance * log1pf(sample.x * expm1f(-2 / variance)), 2);
    const float sideways = safe_sqrt(drop * (2 - drop)) * cosine_of_half_turns(2 * sample.y);
    return clamp((1 - drop) * centre.x + sideways * centre.y, -1, 1);
}

// A direction takes three numbers, so the third is hashed from the second, which no device has rounded.
KERNEL BsdfSample hair_sample(const Hair *hair, Vec3 outgoing, Vec2 sample) {
    const float noise = unit_float(hash_bits(float_bits(sample.y)));
    int lobe = 0;
    for (; lobe + 1 < HAIR_LOBES && sample.x >= hair_chance(hair, lobe); lobe++) {
        sample.x -= hair_chance(hair, lobe);
    }
    const float even = clamp(2 * sample.x / hair_chance(hair, lobe) - 1, -ALMOST_ONE, ALMOST_ONE);
    const float logistic = 2 * INVERSE_PI * hair->spread * atanhf(even * tanhf(PI / (2 * hair->spread)));
    const float sine = hair_sample_elevation(hair_elevation(hair, lobe, outgoing), hair_variance(hair, lobe),
                                             make_vec2(sample.y, noise));
    Vec2 around;
    evr_sincospif(lobe + 1 < HAIR_LOBES ? hair_azimuth(hair, lobe, outgoing) + logistic : even, &around.y,
                  &around.x);
    const float cosine = safe_sqrt(1 - square(sine));
    const Vec3 incoming = make_vec3(sine, cosine * around.x, cosine * around.y);
    return sample_of_value(incoming, hair_evaluate(hair, outgoing, incoming), 1);
}

KERNEL BsdfTraits hair_traits(const Hair *hair, Vec3 outgoing) {
    (void)outgoing;
    return make_bsdf_traits(hair_albedo(hair), 0, false);
}

#endif
