// A tree for a CPU's vector lanes: eight boxes a node and eight triangles a leaf, each tested at once. It
// holds the world's triangles and quadrics, and knows nothing of instances or alpha.
#ifndef DEVICE_CPU_LANE_TREE_H
#define DEVICE_CPU_LANE_TREE_H

#include "compile/binary_tree.h"
#include "compile/compiled.h"

enum {
    TREE_WIDTH = 8,
    CACHE_LINE_SIZE = 64,
    DEEPEST_LANE_TREE = DEEPEST_BINARY_TREE, // which it is made from
};

// A child is named by the number of its block, above these bits.
enum {
    CHILD_NONE = 0,
    CHILD_NODE = 1,
    CHILD_LEAF = 2,
    CHILD_QUADRIC = CHILD_NODE | CHILD_LEAF,
    CHILD_KIND_BITS = 2,
};

typedef struct {
    ALIGNED(CACHE_LINE_SIZE) float planes[3][2][TREE_WIDTH]; // by axis, the low and the high ones
    uint32_t children[TREE_WIDTH];
    // For each octant of directions, the lanes from the farthest to the nearest, in four bits each. Bit a of
    // the octant is set for rays that go down axis a.
    uint32_t orders[8];
} LaneNode;

// The triangles are in the order of their numbers. Unused lanes have corners of NaN.
typedef struct {
    ALIGNED(CACHE_LINE_SIZE) float corners[3][3][TREE_WIDTH]; // by axis, then by corner
    uint32_t primitives[TREE_WIDTH];
} LaneLeaf;

typedef struct {
    Quadric quadric;
    uint32_t primitive;
} LaneQuadric;

typedef union {
    LaneNode node;
    LaneLeaf leaf;
    LaneQuadric quadric;
} LaneBlock;

typedef struct {
    LaneBlock *blocks; // the root is the first
    uint32_t block_count;
    uint32_t child_mask;    // the low bits of a word, which are enough for any child
    uint32_t deepest_stack; // the most children that a ray can have before it
    void *memory;
    // For each set of lanes, its members in ascending order.
    uint8_t members[1 << TREE_WIDTH][TREE_WIDTH];
} LaneTree;

// Free it also if this fails.
bool lane_tree_build(LaneTree *tree, const CompiledScene *compiled, int thread_count, Error *error);
void lane_tree_free(LaneTree *tree);

#endif
