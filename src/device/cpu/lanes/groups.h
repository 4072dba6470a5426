// A list of paths, taken a vector at a time.
#ifndef DEVICE_CPU_LANES_GROUPS_H
#define DEVICE_CPU_LANES_GROUPS_H

#include "device/cpu/batch.h"
#include "device/cpu/lanes/lanes.h"

// A function of its own, with all that it calls inlined.
#define LANE_STAGE static __attribute__((noinline, flatten))

#define EACH_GROUP(first, list) for (size_t first = 0; (first) < (list)->count; (first) += LANE_COUNT)

// Lanes past the count repeat the first item. So they read only what exists, and a step that reads nothing
// else may store them like the others.
typedef struct {
    Lanes items; // paths, as a rule
    uint32_t count;
} Group;

// `items` is read for a whole vector, however few are left.
LANE_STEP Group group_of(const uint32_t *items, uint32_t left) {
    Group group;
    group.count = left < LANE_COUNT ? left : LANE_COUNT;
    const uint32_t first_item = items[0];
    EACH_LANE (lane) {
        const uint32_t item = items[lane];
        group.items.of[lane] = lane < group.count ? item : first_item;
    }
    return group;
}

// For a group of this many, whose lanes past the count repeat the first.
LANE_STEP Lanes lane_numbers(uint32_t count) {
    Lanes numbers;
    EACH_LANE (lane) {
        numbers.of[lane] = lane < count ? lane : 0;
    }
    return numbers;
}

LANE_STEP Group group_at(const PathList *list, uint32_t first) {
    return group_of(list->paths + first, list->count - first);
}

// A bit for each of this many lanes, or for all.
LANE_STEP uint32_t first_lanes(size_t count) {
    return (1U << (count < LANE_COUNT ? count : LANE_COUNT)) - 1;
}

// Adds the group's paths that have any of these flags.
LANE_STEP void list_add(PathList *list, const Group *group, const Lanes *lanes, uint32_t flags) {
    const uint32_t chosen = lanes_with(lanes, flags) & first_lanes(group->count);
    lanes_pack(list->paths + list->count, &group->items, chosen);
    list->count += count_bits(chosen);
}

// Adds the numbers from `first` on whose lanes are in the set.
LANE_STEP void list_add_entries(PathList *list, size_t first, uint32_t set) {
    Lanes entries;
    EACH_LANE (lane) {
        entries.of[lane] = (uint32_t)first + lane;
    }
    lanes_pack(list->paths + list->count, &entries, set);
    list->count += count_bits(set);
}

// Adds each path to the lists whose bits it has.
LANE_STEP void lists_add(PathList *lists, uint32_t list_count, const Group *group, const Lanes *bits) {
    UNROLLED
    for (uint32_t list = 0; list < list_count; list++) {
        list_add(&lists[list], group, bits, 1U << list);
    }
}

LANE_STEP void lists_empty(PathList *lists, uint32_t list_count) {
    for (uint32_t list = 0; list < list_count; list++) {
        lists[list].count = 0;
    }
}

#endif
