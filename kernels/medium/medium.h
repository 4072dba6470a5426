// Travel through participating media. Absorption lowers a path's weight, and never ends it by chance alone.
#ifndef KERNELS_MEDIUM_MEDIUM_H
#define KERNELS_MEDIUM_MEDIUM_H

#include "kernels/medium/grid.h"
#include "kernels/medium/phase.h"

// A stated limit: a ray that meets this many tentative collisions in one grid counts as absorbed.
enum {
    COLLISION_LIMIT = 1 << 16
};

// Below this weight, a walk through a grid goes on only by Russian roulette.
#define FAINT_WEIGHT 0.05F

typedef struct {
    bool scattered;
    float distance;   // to the event, or else the ray's reach
    Spectrum weight;  // a factor on the throughput
    Spectrum emitted; // along the way, to be weighted by the throughput before it
} MediumEvent;

// Beer's law. A channel with no extinction passes whole even over an infinite distance.
KERNEL Vec3 attenuation_over(Vec3 extinction, float distance) {
    return make_vec3(extinction.x > 0 ? expf(-extinction.x * distance) : 1,
                     extinction.y > 0 ? expf(-extinction.y * distance) : 1,
                     extinction.z > 0 ? expf(-extinction.z * distance) : 1);
}

// The integral of absorption times transmittance.
KERNEL float absorbed_share(float absorption, float extinction, float distance) {
    return absorption > 0 ? -expm1f(-extinction * distance) * absorption / extinction : 0;
}

// How much each channel matters to the path. They sum to 1.
KERNEL Vec3 channel_shares(Vec3 throughput) {
    const Vec3 size = absolute(throughput);
    const float sum = size.x + size.y + size.z;
    return sum > 0 ? scaled(size, 1 / sum) : splat(1.0F / 3);
}

// One channel's scattering draws the distance, and the balance heuristic weighs it against the other two.
KERNEL MediumEvent homogeneous_travel(const MediumCell *medium, float reach, Vec3 throughput,
                                      RandomStream *stream) {
    const Vec3 absorption = medium->absorption;
    const Vec3 scattering = medium->scattering;
    const Vec3 shares = channel_shares(throughput);
    const float choice = random_next(stream);
    const float rate = component(scattering, choice < shares.x ? 0 : choice < shares.x + shares.y ? 1 : 2);
    const float free_path = rate > 0 ? random_optical_depth(stream) / rate : INFINITY;

    MediumEvent event = {free_path < reach, minimum(free_path, reach), {0, 0, 0}, {0, 0, 0}};
    const Vec3 densities =
        multiply(attenuation_over(scattering, event.distance), event.scattered ? scattering : splat(1));
    const float density = dot(shares, densities);
    if (density > 0) {
        event.weight = multiply(scaled(densities, 1 / density), attenuation_over(absorption, event.distance));
    }
    if (!is_zero(medium->emission)) {
        const Vec3 extinction = add(absorption, scattering);
        event.emitted =
            multiply(medium->emission, make_vec3(absorbed_share(absorption.x, extinction.x, reach),
                                                 absorbed_share(absorption.y, extinction.y, reach),
                                                 absorbed_share(absorption.z, extinction.z, reach)));
    }
    return event;
}

// Plays Russian roulette with a faint weight.
KERNEL Vec3 weight_after_roulette(Vec3 weight, RandomStream *stream) {
    const float survival = largest_component(weight) / FAINT_WEIGHT;
    if (survival >= 1) {
        return weight;
    }
    return random_next(stream) < survival ? scaled(weight, 1 / survival) : splat(0);
}

KERNEL Vec3 null_coefficient(const MediumCell *here, float majorant) {
    return maximum_each(subtract(splat(majorant), add(here->absorption, here->scattering)), splat(0));
}

// Spectral tracking: Kutz, Habel, Li and Novak 2017.
KERNEL_RARE MediumEvent grid_travel(const SceneTables *scene, uint32_t medium, Ray ray, Vec3 throughput,
                                    RandomStream stream, Band band) {
    const MediumTables *tables = &scene->media;
    const MediumCell own = medium_coefficients(scene, &tables->media[medium], band);
    MediumEvent event = {false, ray.reach, {1, 1, 1}, {0, 0, 0}};
    GridWalk walk = grid_walk_start(tables, medium, &ray);
    for (int collision = 0; collision < COLLISION_LIMIT && !is_zero(event.weight); collision++) {
        if (!grid_walk_advance(&walk, &stream)) {
            return event;
        }
        const MediumCell here =
            grid_coefficients(scene, &tables->media[medium], &own, grid_walk_point(&walk), band);
        const Vec3 per_collision = scaled(event.weight, 1 / walk.majorant);
        event.emitted = add(event.emitted, multiply(per_collision, multiply(here.absorption, here.emission)));

        const Vec3 if_scattered = multiply(per_collision, here.scattering);
        const Vec3 if_passed = multiply(per_collision, null_coefficient(&here, walk.majorant));
        const float scattered_worth = dot(absolute(throughput), if_scattered);
        const float passed_worth = dot(absolute(throughput), if_passed);
        const float worth = scattered_worth + passed_worth;
        if (random_next(&stream) * worth < scattered_worth) {
            event.scattered = true;
            event.distance = walk.entry + walk.distance;
            event.weight = scaled(if_scattered, worth / scattered_worth);
            return event;
        }
        event.weight = passed_worth > 0
                           ? weight_after_roulette(scaled(if_passed, worth / passed_worth), &stream)
                           : splat(0);
    }
    event.weight = splat(0);
    return event;
}

// Ratio tracking: Novak, Selle and Jarosz 2014.
KERNEL_RARE Vec3 grid_transmittance(const SceneTables *scene, uint32_t medium, Ray ray, RandomStream stream,
                                    Band band) {
    const MediumTables *tables = &scene->media;
    MediumCell own = medium_coefficients(scene, &tables->media[medium], band);
    own.emission = splat(0);
    Vec3 weight = splat(1);
    GridWalk walk = grid_walk_start(tables, medium, &ray);
    for (int collision = 0; collision < COLLISION_LIMIT && !is_zero(weight); collision++) {
        if (!grid_walk_advance(&walk, &stream)) {
            return weight;
        }
        const MediumCell here =
            grid_coefficients(scene, &tables->media[medium], &own, grid_walk_point(&walk), band);
        const Vec3 passing = scaled(null_coefficient(&here, walk.majorant), 1 / walk.majorant);
        weight = weight_after_roulette(multiply(weight, passing), &stream);
    }
    return splat(0);
}

// A stream of its own for a walk, so that the caller's can stay in registers.
KERNEL RandomStream random_branch(RandomStream *stream) {
    (void)random_next(stream);
    const RandomStream branch = {hash_bits(~stream->state)};
    return branch;
}

// In both, the ray's direction is a unit vector and its reach may be infinite.
KERNEL MediumEvent medium_travel(const SceneTables *scene, uint32_t medium, const Ray *ray, Vec3 throughput,
                                 RandomStream *stream, Band band) {
    const Medium *found = &scene->media.media[medium];
    if (found->size[0] == 0) {
        const MediumCell own = medium_coefficients(scene, found, band);
        return homogeneous_travel(&own, ray->reach, throughput, stream);
    }
    return grid_travel(scene, medium, *ray, throughput, random_branch(stream), band);
}

KERNEL Vec3 medium_transmittance(const SceneTables *scene, uint32_t medium, const Ray *ray,
                                 RandomStream *stream, Band band) {
    const Medium *found = &scene->media.media[medium];
    if (found->size[0] == 0) {
        const MediumCell own = medium_coefficients(scene, found, band);
        return attenuation_over(add(own.absorption, own.scattering), ray->reach);
    }
    return grid_transmittance(scene, medium, *ray, random_branch(stream), band);
}

#endif
