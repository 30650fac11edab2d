// Pruning by the loss on rows that the tree did not grow on. Both kinds keep a
// split only for a strict improvement.
#ifndef DTREE_PRUNE_HOLDOUT_H
#define DTREE_PRUNE_HOLDOUT_H

#include "prune/score.h"

// From the leaves up, sets each node against its already pruned subtree.
void prune_reduced_error(Worker *worker, Tree *tree, Scorer *scorer);

// From the root down, sets each node against its children as leaves: the tree
// that stopping early would have grown.
void prune_early(Worker *worker, Tree *tree, Scorer *scorer);

#endif
