// C4.5's pruning, by an upper confidence limit on each leaf's errors.
#ifndef DTREE_PRUNE_PESSIMISTIC_H
#define DTREE_PRUNE_PESSIMISTIC_H

#include "data/frame.h"
#include "model/tree.h"

typedef struct {
  double confidence;
  double z; // the normal quantile at 1 - confidence
} Pessimism;

void prune_pessimistic(Worker *worker, Tree *tree, Pessimism pessimism);

// Also lets a node's heaviest child take its place, which needs the training
// data. The tree must have been grown on entropy.
void prune_with_raising(Worker *worker, Tree *tree, Pessimism pessimism,
                        const Frame *frame, const Response *response);

#endif
