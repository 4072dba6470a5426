// Many rays' walks through a LaneTree. No ray's answer depends on the others.
#ifndef DEVICE_CPU_LANE_WALK_H
#define DEVICE_CPU_LANE_WALK_H

#include "device/cpu/lane_tree.h"
#include "kernels/geometry/ray.h"

#if defined(__AVX2__) && defined(__FMA__)
#define HAS_LANE_WALK 1
void lanes_find_closest(const LaneTree *tree, const Ray *rays, uint32_t count, Hit *hits);
void lanes_find_clear(const LaneTree *tree, const Ray *rays, uint32_t count, bool *are_clear);
#else
#define HAS_LANE_WALK 0
#endif

#endif
