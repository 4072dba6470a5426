// The queues through which a wave of paths goes from stage to stage. Each field is an array of 16-byte
// records, so that neighbouring lanes read neighbouring memory and a stage reads only the fields that it
// needs.
#ifndef KERNELS_PATH_QUEUES_H
#define KERNELS_PATH_QUEUES_H

#include "kernels/math/vector.h"

typedef struct {
    ALIGNED(16) Vec3 vector;
    uint32_t bits;
} Record;

typedef struct {
    Record *origins;     // and the slot
    Record *directions;  // and the counts, flags and medium
    Record *throughputs; // and the density
    Record *normals;     // and the roulette's scale
} PathQueue;

typedef struct {
    Record *origins;
    Record *directions; // and the reach
    Record *radiances;  // and the slot
} ShadowQueue;

enum {
    // Arrays that a wave needs: two path queues, the hits, and the shadow queue.
    WAVE_ARRAY_COUNT = 2 * 4 + 1 + 3,
    MOST_WAVE_ROUNDS = 32,
    MOST_WAVE_MEDIA = 0xffff,
};

// How full the queues are for one round of the stages, and how far the tracing stages have got in them.
typedef struct {
    ALIGNED(16) uint32_t paths;
    uint32_t shadows; // from the round before
    uint32_t paths_taken;
    uint32_t shadows_taken;
} RoundCounts;

// One round: trace `paths` into `hits`, then shade them into `next_paths` and `shadows`.
typedef struct {
    PathQueue paths, next_paths;
    Record *hits;
    ShadowQueue shadows;
    RoundCounts *counts; // this round's; the next round's follow
    uint32_t first_slot;
} Wave;

#endif
