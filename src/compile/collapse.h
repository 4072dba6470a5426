// Collapses a binary tree into 8-wide nodes.
#ifndef COMPILE_COLLAPSE_H
#define COMPILE_COLLAPSE_H

#include "compile/binary_tree.h"

typedef struct {
    ARRAY(WideNode) nodes;
    ARRAY(uint32_t) items; // of the leaves, in order
} WideForest;

// Appends the tree, root first. `depth` gets its number of levels.
bool collapse_tree(BinaryTree *tree, WideForest *forest, uint32_t *depth, Error *error);

#endif
