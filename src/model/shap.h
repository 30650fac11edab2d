// Exact path-dependent SHAP values for sums of trees.
#ifndef DTREE_MODEL_SHAP_H
#define DTREE_MODEL_SHAP_H

#include "data/frame.h"
#include "model/tree.h"

// Totals by output, then line, then row. Line 0 is the baseline, and each
// column that the frame holds has the next.
typedef struct {
  const Frame *frame;
  size_t groups;  // tree t is in group t % groups
  size_t outputs; // one for each value of each group
  size_t lines;
  size_t *line_of; // by predictor
  double *values;
} Attribution;

// Sets everything but `values`, for the caller to allocate.
Attribution shap_layout(Worker *worker, const Frame *frame, size_t groups,
                        int width);

// Adds, in order, the trees that are numbered from `first`.
void shap_add(Worker *worker, Tree *const *trees, size_t count, size_t first,
              const Attribution *attribution);

#endif
