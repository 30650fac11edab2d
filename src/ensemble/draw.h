// Samples of rows, for folds and for bags.
#ifndef DTREE_ENSEMBLE_DRAW_H
#define DTREE_ENSEMBLE_DRAW_H

#include "base/context.h"
#include "base/random.h"
#include "data/frame.h"

// The rows that have any `copies`.
Sample sample_of_copies(Worker *worker, const double *copies, size_t rows);
void sample_release(Worker *worker, Sample *sample);

INLINE Sample sample_of_all(const Response *response, size_t rows) {
  return (Sample){.size = rows, .counts = response->counts};
}

// Draws are from the rows as their counts repeat them.
typedef struct {
  size_t rows;
  double *through; // by row, the copies up to and including it; NULL: one each
  size_t copies, draws;
  bool replace;
} Bagging;

Bagging bagging_make(Worker *worker, const double *counts, size_t rows,
                     double share, bool replace);

Sample bagging_sample(Worker *worker, const Bagging *bagging, Random random);

// By row, the chance that any one of its copies is left out of that sample.
double *bagging_left_out(Worker *worker, const Bagging *bagging, Random random);

#endif
