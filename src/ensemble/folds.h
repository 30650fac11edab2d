// Which copies of which rows each fold holds out.
#ifndef DTREE_ENSEMBLE_FOLDS_H
#define DTREE_ENSEMBLE_FOLDS_H

#include "base/context.h"
#include "base/random.h"
#include "data/frame.h"

typedef struct {
  int count;
  const int *ids;  // by row, from 1; or NULL if a row's copies may be apart
  uint64_t *start; // then, by row: its first copy's place in the deal
  Random random;
} Folds;

// Deals the copies, in order of response, in rounds of one to each fold. Each
// round starts at a random fold, so that a pattern in the rows makes no odds.
Folds folds_stratified(Worker *worker, const Response *response, size_t rows,
                       int count, Random random);

// `fold` counts from 0.
double folds_held_out(const Folds *folds, size_t row, double copies, int fold);

#endif
