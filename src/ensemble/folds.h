// Which copies of which rows each fold holds out.
//
// The copies are lined up by response and dealt evenly, which stratifies them.
// Those with equal responses are shuffled: otherwise sorted rows, or a table of
// counts, would make every fold a miniature of the rest.
#ifndef DTREE_ENSEMBLE_FOLDS_H
#define DTREE_ENSEMBLE_FOLDS_H

#include "base/context.h"
#include "base/random.h"
#include "data/frame.h"

typedef struct {
  int count;
  const int *ids;  // by copy, from 1
  uint32_t *start; // by row, its first copy in `ids`; NULL: `ids` is by row
  uint32_t *held;  // instead, for many copies: by row, then fold
} Folds;

// With `wanted` above 0 there must be two folds, and the first has that many.
Folds folds_stratified(Worker *worker, const Response *response, size_t rows,
                       int count, size_t wanted, Random random);

// `fold` counts from 0.
double folds_held_out(const Folds *folds, size_t row, double copies, int fold);

#endif
