// Which way a row goes. Growing, pruning, predicting and explaining all ask
// here.
#ifndef DTREE_MODEL_ROUTE_H
#define DTREE_MODEL_ROUTE_H

#include "base/sort.h"
#include "data/frame.h"
#include "model/tree.h"

// How a row came from the parent; a positive number is that surrogate.
enum { VIA_OBSERVED = 0, VIA_MISSING = -1, VIA_FRACTION = -2 };

// What the split tests: a predictor, or their linear combination.
INLINE double split_value(const Split *split, const Frame *frame, size_t row) {
  if (split->kind != SPLIT_LINEAR) {
    return column_value(&frame->columns[split->variable], row);
  }
  double sum = 0;
  for (int term = 0; term < split->entries; term++) {
    const double x = column_value(&frame->columns[split->targets[term]], row);
    sum += split->keys[term] * (is_nan(x) ? split->fills[term] : x);
  }
  return sum;
}

// NO_BRANCH for a missing value, or a level that the split never saw.
INLINE int split_branch(const Split *split, double x) {
  if (is_nan(x)) {
    return NO_BRANCH;
  }
  if (split->kind == SPLIT_CUT || split->kind == SPLIT_LINEAR) {
    return x > split->cut;
  }
  const size_t entry = count_below(split->keys, (size_t)split->entries, x);
  if (entry == (size_t)split->entries ||
      (split->kind == SPLIT_LEVELS && split->keys[entry] != x)) {
    return NO_BRANCH;
  }
  return split->targets[entry];
}

// Tries the split, then its surrogates, then the missing route. In a
// fractional tree, NO_BRANCH instead of the last.
INLINE int node_branch(const Node *node, bool fractional, const Frame *frame,
                       size_t row, int *via) {
  for (int rank = 0; rank <= node->surrogates; rank++) {
    const Split *split = &node->splits[rank];
    const int branch = split_branch(split, split_value(split, frame, row));
    if (branch != NO_BRANCH) {
      *via = rank;
      return branch;
    }
  }
  *via = fractional ? VIA_FRACTION : VIA_MISSING;
  return fractional ? NO_BRANCH : node->splits->missing;
}

// The leaf below `node` that a row reaches, in a tree that is not fractional.
INLINE const Node *route_whole(const Node *node, const Frame *frame,
                               size_t row) {
  int via = VIA_OBSERVED;
  while (node->branches > 0) {
    node = &node->children[node_branch(node, false, frame, row, &via)];
  }
  return node;
}

// Turns branches' known weights into the shares in which they divide a row
// with no branch. As in C4.5, a share below a millionth is dropped.
void shares_of_weights(double *weights, int branches);

typedef struct {
  const Node *node;
  double share;
  uint32_t row;
  int via;
} Visit;

// Appends to `visits` the leaves that a row reaches, depth first, or with
// `every_node` its whole way there.
void route_row(Worker *worker, const Tree *tree, const Frame *frame, size_t row,
               bool every_node, Stack *visits);

#endif
