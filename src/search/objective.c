#include "search/objective.h"

#include "base/memory.h"

static const double MOST_LOGS = 1 << 21;

Objective objective_make(Criterion criterion, int classes, bool weighted,
                         bool tested, bool exact) {
  Objective objective = {.criterion = criterion,
                         .classes = classes,
                         .by_class = classes > 0 && (classes != 2 || tested),
                         .gain_scale = 1};
  if (objective.by_class) {
    objective.lanes = FIRST_CLASS + (size_t)classes;
    objective.count_lane = 1;
    return objective;
  }
  const bool wide = weighted || (classes == 0 && (tested || exact));
  objective.lanes = wide ? WIDE_LANES : 2;
  objective.count_lane = wide ? WIDE_LANES - 1 : WEIGHT;
  objective.squares_lane = wide ? SQUARES : SUM;
  objective.gain_scale = classes == 2 && criterion == CRITERION_SQUARES ? 2 : 1;
  return objective;
}

void objective_tabulate_logs(Worker *worker, Objective *objective,
                             double total_count) {
  if (objective->criterion != CRITERION_ENTROPY || total_count > MOST_LOGS) {
    return;
  }
  const size_t size = (size_t)total_count + 1;
  double *table = NEW(worker, double, size);
  for (size_t x = 0; x < size; x++) {
    table[x] = xlogx((double)x);
  }
  objective->xlogx = table;
}

double share_impurity(Criterion criterion, const double *shares, int classes) {
  double impurity = 0;
  for (int k = 0; k < classes; k++) {
    impurity += criterion == CRITERION_ENTROPY ? -xlogx(shares[k])
                                               : shares[k] * (1 - shares[k]);
  }
  return impurity;
}
