// Cross-validation of a pruning path.
#ifndef DTREE_ENSEMBLE_CROSSVAL_H
#define DTREE_ENSEMBLE_CROSSVAL_H

#include "ensemble/folds.h"
#include "grow/plan.h"
#include "prune/complexity.h"

typedef struct {
  const Plan *plan;
  const Tree *stump; // the root of the tree grown on all the rows
  Path path;
  Folds folds;
  Yardstick yardstick;
  const double *shrinks;
  size_t shrink_count;
  Random random;
} CrossValidation;

// Writes the held-out loss and its standard error for each step of the path and
// each shrinkage, steps first, relative to the root's loss in training.
void cross_validate(Worker *worker, const CrossValidation *design, double *loss,
                    double *standard_error);

#endif
