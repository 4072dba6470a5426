// A random walk inside a solid, a ray at a time. The whole of it counts as part of the bounce that began it.
#ifndef KERNELS_PATH_WALKS_H
#define KERNELS_PATH_WALKS_H

#include "kernels/path/transport.h"

// A walk counts its rays in the path's crossings, from a number that leaves them hashes of their own.
//
// Some walks would go on for ever. After the exact steps they lengthen, with the distance that light spreads
// kept the same, and the few that still do not end are absorbed.
enum {
    WALK_FIRST_STEP = 0x8000,
    WALK_EXACT_STEPS = 256,
    WALK_STEPS_PER_DOUBLING = 32,
    WALK_STEP_LIMIT = 1024,
};

// Paths whose throughput falls below this play Russian roulette.
#define WALK_ROULETTE_THRESHOLD 0.1F

// For a path that has just been refracted into the solid. It carries what a path outside would.
KERNEL void walk_begin(const SceneTables *scene, Bounce *bounce, Walk *walk) {
    Path *path = &bounce->path;
    const MaterialQuery query = bsdf_query(scene, &bounce->finish, &bounce->surface, splat(0), false, 0);
    const MediumCell inside = subsurface_coefficients(query);
    const Walk begun = {inside.absorption, bounce->route.material, inside.scattering,
                        bounce->finish.material};
    *walk = begun;
    const float squeeze = square(usable_index(query.material->index));
    path->throughput = scaled(path->throughput, squeeze);
    path_set_roulette_scale(path, path_roulette_scale(path) / squeeze);
    path->crossings = WALK_FIRST_STEP;
    path->history |= PATH_IS_WALKING;
}

// As far as `reach`, or until it scatters.
KERNEL_RARE MediumEvent walk_travel(Walk walk, uint32_t crossings, float reach, Spectrum throughput,
                                    float roulette_scale, uint32_t hash) {
    const float late_steps = maximum((float)(crossings - WALK_FIRST_STEP) - WALK_EXACT_STEPS, 0);
    const float stride = exp2f(late_steps / WALK_STEPS_PER_DOUBLING);
    const MediumCell inside = {
        scaled(walk.absorption, stride), scaled(walk.scattering, 1 / stride), {0, 0, 0}};
    RandomStream stream = {hash};
    MediumEvent event = homogeneous_travel(&inside, reach, throughput, &stream);
    const float worth = largest_component(absolute(multiply(throughput, event.weight))) * roulette_scale;
    const float survival = minimum(worth / WALK_ROULETTE_THRESHOLD, 1);
    event.weight = random_next(&stream) < survival ? scaled(event.weight, 1 / survival) : splat(0);
    return event;
}

KERNEL void walk_on(Path *path, Vec3 origin, Vec3 direction) {
    path->origin = origin;
    path->direction = direction;
    const bool goes_on =
        ++path->crossings < WALK_FIRST_STEP + WALK_STEP_LIMIT && is_finite(add(origin, direction));
    path->history += goes_on ? PATH_ONE_RAY : PATH_HAS_ENDED;
}

// Makes the bounce that of a path which sees the solid's way out from straight outside.
KERNEL void walk_end(const SceneTables *scene, const Walk *walk, Band band, Bounce *bounce) {
    Path *path = &bounce->path;
    const Vec3 outwards = facing(bounce->surface.geometric_normal, path->direction);
    path->direction = negated(facing(bounce->surface.shading_normal, outwards));
    path->history = (path->history & ~(uint32_t)PATH_IS_WALKING) - PATH_ONE_BOUNCE;
    Finish *finish = &bounce->finish;
    memset(finish, 0, sizeof *finish);
    finish->record.kind = MATERIAL_SUBSURFACE;
    finish->record.flags = RECORD_IS_RARE | (scene->materials.records[walk->part].flags & RECORD_HAS_BUMP);
    finish->material = walk->part;
    finish->band = band;
}

#endif
