// What boosting minimises. Margins are stored by output, then row.
#ifndef DTREE_ENSEMBLE_LOSS_H
#define DTREE_ENSEMBLE_LOSS_H

#include "base/context.h"
#include "data/frame.h"

// R/boost.R lists these in order.
typedef enum { LOSS_SQUARED, LOSS_ABSOLUTE, LOSS_LOGISTIC, LOSS_SOFTMAX } Loss;

// Some rows and the model's margins for them.
typedef struct {
  Loss loss;
  size_t rows, outputs;
  const Response *response;
  double *margins;
  // If not NULL, these get each margin's Newton step, -gradient / hessian, and
  // for classes its weighted hessian.
  double *steps, *hessians;
} Standing;

INLINE size_t loss_outputs(Loss loss, int classes) {
  return loss == LOSS_SOFTMAX ? (size_t)classes : 1;
}

// Writes the constant margins with the least loss.
void loss_base(Worker *worker, Loss loss, const Response *response, size_t rows,
               double *base);

// Returns the mean loss, and updates the steps and hessians.
double loss_assess(Worker *worker, const Standing *standing);

#endif
