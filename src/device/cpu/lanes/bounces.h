// The bounces of one round that run in lanes. Their structs are kept a word to a column, as lanes want them,
// in the order of their needs.
#ifndef DEVICE_CPU_LANES_BOUNCES_H
#define DEVICE_CPU_LANES_BOUNCES_H

#include "device/cpu/lanes/groups.h"

// A word for each entry of a list. Those past its end are harmless leftovers.
typedef struct {
    ALIGNED(CACHE_LINE_SIZE) uint32_t of[BATCH_SIZE + MOST_LANES];
} Column;

// A bounce needs no more of a Surface than comes before its mesh.
#define SURFACE_PART_SIZE offsetof(Surface, mesh)

typedef struct {
    Column paths[WORDS_IN(Path)]; // each with its surface as the receiver
    Column surfaces[SURFACE_PART_SIZE / sizeof(uint32_t)];
    Column colorings[WORDS_IN(Coloring)];
    Column guide_cells;
    Column draws[WORDS_IN(Draws)];
    Column picks[WORDS_IN(LightPick)];
    Column lights[WORDS_IN(LightSample)];
    PathList list;
    uint32_t starts[NEED_COUNT + 1]; // the first entry with each need
} Bounces;

// The entries from `first` up to `end`.
typedef struct {
    uint32_t first, end;
} Entries;

static inline void bounces_list(Bounces *bounces, const PathList *needing) {
    bounces->list.count = 0;
    bounces->starts[NEED_DIFFUSE] = 0;
    for (int need = NEED_DIFFUSE; need < NEED_COUNT; need++) {
        list_append(&bounces->list, &needing[need]);
        bounces->starts[need + 1] = bounces->list.count;
    }
}

LANE_STEP Entries entries_needing(const Bounces *bounces, Need first, Need last) {
    return (Entries){bounces->starts[first], bounces->starts[last + 1]};
}

LANE_STEP Surface surface_of_entry(const Bounces *bounces, size_t entry) {
    Surface surface = {0};
    lane_get(&surface, SURFACE_PART_SIZE, bounces->surfaces, sizeof(Column), entry);
    return surface;
}

LANE_STEP Receiver receiver_of_entry(const Bounces *bounces, size_t entry) {
    return LANE_GET(Receiver, LANES_OF_MEMBER(bounces->paths, Path, receiver), entry);
}

// Makes it the entry's light sample if `is_meant`.
LANE_STEP void offer_light(Bounces *bounces, size_t entry, Flag is_meant, LightSample sample) {
    const LightSample other = LANE_GET(LightSample, bounces->lights, entry);
    LANE_PUT(bounces->lights, entry, is_meant ? sample : other);
}

// For the lanes of the group at `first` that are in `set`.
static inline void sample_lights_singly(const Batch *batch, Bounces *bounces, size_t first, uint32_t set,
                                        LightStep *step) {
    for (; set != 0; set &= set - 1) {
        const size_t entry = first + __builtin_ctz(set);
        const LightPick pick = LANE_GET(LightPick, bounces->picks, entry);
        LANE_PUT(bounces->lights, entry,
                 step(batch->scene, pick, receiver_of_entry(bounces, entry).position));
    }
}

#endif
