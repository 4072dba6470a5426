// Splitting a path where what follows is worth more than it costs: Rath et al. 2022, "EARS: Efficiency-Aware
// Russian Roulette and Splitting". A path has one fork at a time, so only a last branch splits again.
#ifndef KERNELS_PATH_FORKS_H
#define KERNELS_PATH_FORKS_H

#include "kernels/path/state.h"

// A lineage holds the branch's number, above that the count of branches, and above that the fork's depth.
enum {
    LINEAGE_BITS = 4,
    LINEAGE_MASK = (1 << LINEAGE_BITS) - 1,
    MOST_BRANCHES = 8,
};

KERNEL uint32_t lineage_branch(uint32_t lineage) {
    return lineage & LINEAGE_MASK;
}

KERNEL uint32_t lineage_count(uint32_t lineage) {
    return lineage >> LINEAGE_BITS & LINEAGE_MASK;
}

KERNEL Flag lineage_has_more(uint32_t lineage) {
    return HAS(FEATURE_GUIDING) && lineage_branch(lineage) + 1 < lineage_count(lineage);
}

// The branches are stratified together. Only the default sampler's paths split.
KERNEL Draws branch_draws(const SamplerSetup *setup, SampleAddress sample, uint32_t lineage,
                          uint32_t dimension) {
    const evr_sampler whole = evr_sampler_make(sample.x, sample.y, setup->frame, sample.index, setup->seed);
    const evr_sampler branch =
        evr_sampler_split(whole, lineage >> LINEAGE_BITS, lineage_count(lineage), lineage_branch(lineage));
    evr_sampler stream = whole;
    stream.key = lineage != 0 ? branch.key : whole.key;
    stream.index = lineage != 0 ? branch.index : whole.index;
    return stream_draws(stream, dimension);
}

// Whether it is the next branch that has come back from tracing, in the guise of the one that has ended.
KERNEL Flag path_resumes(const Path *path) {
    return HAS(FEATURE_GUIDING) && (~path->history & (PATH_HAS_FORK | PATH_HAS_ENDED)) == 0;
}

// Makes it the first of its branches.
KERNEL void fork_begin(Fork *fork, Bounce *bounce, uint32_t count) {
    Path *path = &bounce->path;
    path->throughput = scaled(path->throughput, 1 / (float)count);
    path->history |= PATH_HAS_FORK;
    bounce->lineage = (path_depth(path) << LINEAGE_BITS | count) << LINEAGE_BITS;
    Fork begun = {*path, bounce->hit, bounce->lineage};
    begun.path.history &= ~(uint32_t)PATH_IS_LOOKING;
    *fork = begun;
}

// A branch that has ended waits out a round of tracing, on a ray that leads away from beyond the scene.
KERNEL void path_await_branch(Path *path) {
    path->origin = splat(1e15F);
    path->direction = make_vec3(0.36F, 0.48F, 0.8F);
    path->history = PATH_HAS_FORK | PATH_HAS_ENDED | PATH_HAS_TRAVELLED | PATH_HAS_TALLIED;
}

// The next branch takes over the count of rays.
KERNEL void fork_resume(Fork *fork, Bounce *bounce) {
    const uint32_t tally = PATH_RAY_BITS | PATH_HAS_TALLIED;
    const uint32_t history = (fork->path.history & ~tally) | (bounce->path.history & tally);
    bounce->path = fork->path;
    bounce->path.history = history;
    bounce->hit = fork->hit;
    fork->lineage = ++bounce->lineage;
}

// There it has already collected what the surface emits, and has already split.
KERNEL Flag bounce_is_at_fork(const Bounce *bounce) {
    return HAS(FEATURE_GUIDING) &&
           (Flag)(bounce->lineage != 0) &
               (Flag)(bounce->lineage >> 2 * LINEAGE_BITS == path_depth(&bounce->path));
}

#endif
