// Predictions for every row of a frame.
#ifndef DTREE_MODEL_PREDICT_H
#define DTREE_MODEL_PREDICT_H

#include "data/frame.h"
#include "model/tree.h"

// Each sampled row's leaf: in a fractional tree, the first with the largest
// share.
void predict_leaves(Worker *worker, const Tree *tree, const Frame *frame,
                    const Sample *rows, int *leaf_ids);

// Adds the trees' values, in order, to `sums`, which has a column for each
// value of each of `groups` groups. Tree t is in group (first + t) % groups.
void predict_add(Worker *worker, Tree *const *trees, size_t count, size_t first,
                 size_t groups, const Frame *frame, double *sums);

#endif
