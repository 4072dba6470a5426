// Collapses a binary tree into 8-wide nodes.
#ifndef COMPILE_COLLAPSE_H
#define COMPILE_COLLAPSE_H

#include "compile/binary_tree.h"

enum {
    SLOT_COUNT = 8,
};

// A subtree with few enough items is a leaf. Costs are in tests of a node.
typedef struct {
    uint32_t most_items;
    float cost_per_leaf, cost_per_item;
    const Scene *scene;
    bool (*stands_alone)(const Scene *scene, uint32_t item); // or NULL if every item may share a leaf
} LeafRule;

typedef struct {
    Branch items[SLOT_COUNT];
    int count;
} Children;

// Decides which branches of a tree, which is not empty, become the nodes and leaves of an 8-wide one.
void collapse_plan(BinaryTree *tree, const LeafRule *rule);

// What the plan puts in the slots of a branch's node.
Children collapse_children(const BinaryNode *nodes, Branch branch);

typedef struct {
    ARRAY(WideNode) nodes;
    ARRAY(uint32_t) items; // of the leaves, in order
} WideForest;

// Appends the tree, root first. `depth` gets its number of levels.
bool collapse_tree(BinaryTree *tree, WideForest *forest, uint32_t *depth, Error *error);

#endif
