// A tree for a CPU's vector lanes: eight boxes a node and eight triangles a leaf, each tested at once. It
// holds the world's triangles and quadrics, and knows nothing of instances or alpha.
#ifndef DEVICE_CPU_LANE_TREE_H
#define DEVICE_CPU_LANE_TREE_H

#include "compile/compiled.h"

enum {
    LANE_COUNT = 8,
    CACHE_LINE_SIZE = 64,
    // The binary tree that it is made from is no deeper.
    DEEPEST_LANE_TREE = 96,
};

// A child is named by its offset in bytes from the root, with LANE_LEAF set for a leaf. The root is no one's
// child.
#define LANE_LEAF 1U
#define LANE_NO_CHILD 0U

typedef struct {
    ALIGNED(CACHE_LINE_SIZE) float planes[3][2][LANE_COUNT]; // by axis, the low and the high ones
    uint32_t children[LANE_COUNT];
    // For each octant of directions, the lanes from the farthest to the nearest, in four bits each. Bit a of
    // the octant is set for rays that go down axis a.
    uint32_t orders[8];
} LaneNode;

// Triangles come first, in the order of their numbers, and quadrics last. Only triangles' corners are not
// NaN.
typedef struct {
    ALIGNED(CACHE_LINE_SIZE) float corners[3][3][LANE_COUNT]; // by axis, then by corner
    uint32_t primitives[LANE_COUNT];
} LaneLeaf;

// Set on a quadric's number in a leaf.
#define LANE_QUADRIC 0x80000000U

typedef struct {
    const SceneTables *scene;
    char *root;
    void *memory;
    // For each set of lanes, its members in ascending order.
    uint8_t members[1 << LANE_COUNT][LANE_COUNT];
} LaneTree;

// Free it also if this fails.
bool lane_tree_build(LaneTree *tree, const CompiledScene *compiled, int thread_count, Error *error);
void lane_tree_free(LaneTree *tree);

#endif
