// What a node records of its cases: their size, prediction and impurity.
#ifndef DTREE_GROW_ESTIMATE_H
#define DTREE_GROW_ESTIMATE_H

#include "search/search.h"

// From a summarised search.
void estimate_node(Worker *worker, Tree *tree, const Search *search,
                   Node *node);

// Narrows the children's bounds so that the split keeps a monotone order, and
// clips their predictions to them.
void estimate_bounds(const Node *node, Search *const *children);

// Whether means are read again from the response, free of the grid's rounding:
// by estimate_leaf(), and then for inner nodes by tree_total_up().
bool estimate_rereads(const Objective *objective);
void estimate_leaf(const Search *search, Node *leaf);

#endif
