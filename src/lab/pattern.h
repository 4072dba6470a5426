// A race among another renderer's images, named by a pattern such as runs/{sampler}_{spp}_{seed}.exr.
#ifndef LAB_PATTERN_H
#define LAB_PATTERN_H

#include "lab/experiment.h"

typedef struct {
    const char *pattern;
    const char *reference_path;
    const char *samplers; // names with commas between, or NULL for all
    uint32_t top_count;   // 0 for no limit
    uint32_t seed_count;  // likewise
} PatternRace;

// The files that match give the experiment its entrants, counts and seeds.
bool pattern_race(Experiment *experiment, const PatternRace *wanted, Error *error);

#endif
