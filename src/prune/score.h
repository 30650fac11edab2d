// The loss, on some scored rows, of any subtree of one tree.
//
// A row that is divided among branches counts as that many separate pieces.
#ifndef DTREE_PRUNE_SCORE_H
#define DTREE_PRUNE_SCORE_H

#include "model/route.h"

// R/settings.R lists these in order.
typedef enum {
  METRIC_BRIER,
  METRIC_ERROR,
  METRIC_LOG_LOSS,
  METRIC_AUC,
  METRIC_COST,
  METRIC_MSE,
  METRIC_MAE
} Metric;

typedef struct {
  Metric metric;
  const double *costs; // for decide_class(); NULL if there are none
} Yardstick;

// Where some rows end up. A visit's share includes its row's weight.
Stack arrivals_of(Worker *worker, const Tree *tree, const Frame *frame,
                  const Response *response, const Sample *sample);

typedef struct Ranks Ranks;

// Starts with no leaves. Callers enter and remove nodes so that the entered
// ones are a subtree's leaves.
typedef struct {
  const Tree *tree;
  double weight;         // of all the arrivals
  double *loss, *square; // by node, were it a leaf
  double total_loss, total_square;
  double *seen; // by node and class
  Ranks *ranks; // by class, for the area under the curve
} Scorer;

// `values` has each node's prediction, by id.
Scorer scorer_make(Worker *worker, const Tree *tree, const double *values,
                   Yardstick yardstick, const Response *response,
                   const Stack *arrivals);
void scorer_release(Worker *worker, Scorer *scorer);

// `sign` is 1 to enter a node, and -1 to remove it.
void scorer_enter(Scorer *scorer, const Node *node, double sign);

// Replaces a node by its children or, with a `sign` of -1, the reverse.
void scorer_split(Scorer *scorer, const Node *node, double sign);

// The weighted total of the loss, and of its square.
double scorer_loss(const Scorer *scorer);
double scorer_square(const Scorer *scorer);

#endif
