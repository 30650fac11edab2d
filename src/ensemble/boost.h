// Second-order gradient boosting.
#ifndef DTREE_ENSEMBLE_BOOST_H
#define DTREE_ENSEMBLE_BOOST_H

#include "ensemble/draw.h"
#include "ensemble/loss.h"
#include "ensemble/member.h"
#include "grow/plan.h"

typedef struct {
  const Plan *plan; // its response is replaced by each round's steps
  Response response;
  Loss loss;
  double learn_rate;
  const Bagging *bagging; // NULL: every row
  Random random;
  size_t rounds; // at most

  // Optional. Stops after `patience` rounds with no new least loss on these.
  const Frame *validation;
  Response validation_response;
  size_t patience;
} Boosting;

typedef struct {
  size_t rounds, best_round;
  double *base;
  double *margins; // of the training rows, after the last round
  double *training_loss, *validation_loss; // by round
  double *importance;                      // by predictor, to the best round
} Boosted;

Boosted boost_grow(Worker *worker, const Boosting *boosting, Harvest harvest);

#endif
