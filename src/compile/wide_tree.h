// The 8-wide tree that a card, or its emulation, traverses: one for the world and one for each object.
#ifndef COMPILE_WIDE_TREE_H
#define COMPILE_WIDE_TREE_H

#include "compile/compiled.h"

// Adds the nodes and leaves to the tables, unless they are there already.
bool compile_wide_tree(CompiledScene *compiled, int thread_count, Error *error);

#endif
