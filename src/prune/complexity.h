// Exact weakest-link pruning.
#ifndef DTREE_PRUNE_COMPLEXITY_H
#define DTREE_PRUNE_COMPLEXITY_H

#include "prune/score.h"

// A node's training risk: misclassification under the error and cost metrics,
// and otherwise impurity.
double node_risk(const Tree *tree, const Node *node, Yardstick yardstick);

// By node, the least penalty per leaf at which it is a leaf or gone. It is 0 in
// a leaf, and never more than its parent's.
double *complexity_by_node(Worker *worker, const Tree *tree,
                           Yardstick yardstick);

// The best subtrees, from the root up, each with the least penalty that
// chooses it.
typedef struct {
  size_t size;
  double *penalty, *leaves, *risk;
} Path;

// Also makes equal the complexities that differ only by rounding.
Path complexity_path(Worker *worker, const Tree *tree, Yardstick yardstick,
                     double *complexity);

void prune_at_penalty(Worker *worker, Tree *tree, const double *complexity,
                      double penalty);

#endif
