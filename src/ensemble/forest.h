// Random forests. A tree's rows and predictors depend only on the seed and its
// number, so any range of trees may be grown anywhere.
#ifndef DTREE_ENSEMBLE_FOREST_H
#define DTREE_ENSEMBLE_FOREST_H

#include "ensemble/draw.h"
#include "ensemble/member.h"
#include "grow/plan.h"

void forest_grow(Worker *worker, const Plan *plan, const Bagging *bagging,
                 Random random, size_t first, size_t count, Harvest harvest);

// Each row's mean prediction from the trees that did not draw it. For a row
// with copies, a tree counts by the share of them that it left out.
typedef struct {
  const Frame *frame;
  Response response;
  Bagging bagging;
  Random random;
  const double *costs;
  double *sums;  // by row, then value
  double *trees; // by row: how many have left it out
  double *miss;  // by row: its loss at present
  double loss, weight;
} OutOfBag;

void out_of_bag_begin(Worker *worker, OutOfBag *out, int width);

// Adds trees `first` onwards, and writes the error after each.
void out_of_bag_add(Worker *worker, OutOfBag *out, Tree *const *trees,
                    size_t count, size_t first, double *errors);

#endif
