// What a split tries to improve, and the statistics that it takes to say.
//
// The statistics of some rows are a few doubles, called lanes, which add:
//   moments:  weight, sum [, squares, count]    for a number or two classes
//   by class: weight, count, each class's weight
// Two classes are a 0/1 number, whose squared error is half their Gini index.
#ifndef DTREE_SEARCH_OBJECTIVE_H
#define DTREE_SEARCH_OBJECTIVE_H

#include <float.h>
#include <string.h>

#include "base/context.h"

typedef enum {
  CRITERION_SQUARES, // Gini, or squared error
  CRITERION_ENTROPY,
  CRITERION_ABSOLUTE
} Criterion;

enum { WEIGHT = 0, SUM = 1, SQUARES = 2, FIRST_CLASS = 2, WIDE_LANES = 4 };

typedef struct {
  Criterion criterion;
  int classes; // 0 for a number
  bool by_class;
  size_t lanes;
  int count_lane, squares_lane; // may be another lane that holds the same
  double gain_scale;            // from the search's units to the user's

  // Boosting: the response is a Newton step, and a leaf is sum / (weight + l2).
  bool newton;
  double l2;

  // x log2 x for the whole numbers that unweighted counts can reach.
  const double *xlogx;
} Objective;

// `tested`: for significance tests, which need classes apart and sums of
// squares. `exact`: cuts may fall inside bins.
Objective objective_make(Criterion criterion, int classes, bool weighted,
                         bool tested, bool exact);

// Worth it, and done, only for entropy over a modest total count.
void objective_tabulate_logs(Worker *worker, Objective *objective,
                             double total_count);

INLINE double xlogx(double x) { return x > 0 ? x * log2(x) : 0; }

// Adds sign * xlogx(x) for four x at once. With x = m 2^e and m near 1, log(m)
// is 2 atanh(s) for s = (m - 1) / (m + 1), and ten terms of its series are
// exact.
INLINE void add_xlogx4(Double4 *total, const Double4 *x, double sign) {
  const Double4 safe = MAX4(*x, ALL4(DBL_MIN));
  const Bits4 one = (Bits4)ALL4(1);
  const Bits4 biased = ((Bits4)safe + (one - (Bits4)ALL4(M_SQRT1_2))) >> 52;
  const Double4 m = (Double4)((Bits4)safe - (biased << 52) + one);
  const Double4 e = (Double4)(biased | (Bits4)ALL4(0x1p52)) - (0x1p52 + 1023);
  const Double4 s = (m - 1) / (m + 1);
  const Double4 z = s * s;
  const Double4 z2 = z * z;
  const Double4 z4 = z2 * z2;
  const Double4 series =
      (1 + z * (1.0 / 3)) + z2 * (1.0 / 5 + z * (1.0 / 7)) +
      z4 * ((1.0 / 9 + z * (1.0 / 11)) + z2 * (1.0 / 13 + z * (1.0 / 15)) +
            z4 * (1.0 / 17 + z * (1.0 / 19)));
  *total += sign * MAX4(*x, ALL4(0)) * (e + s * series * (2 / M_LN2));
}

// `table` is NULL unless x is known to be a whole number that it covers.
INLINE double xlogx_by(const double *table, double x) {
  return table != NULL ? table[(int64_t)x] : xlogx(x);
}

INLINE double binary_purity(const double *logs, double weight, double sum) {
  return xlogx_by(logs, sum) + xlogx_by(logs, weight - sum) -
         xlogx_by(logs, weight);
}

// A class's term in the purity of its rows, and the purity from those terms.
INLINE double class_term(bool entropy, const double *logs, double weight) {
  return entropy ? xlogx_by(logs, weight) : weight * weight;
}

INLINE double purity_of_terms(bool entropy, const double *logs, double terms,
                              double weight) {
  if (entropy) {
    return terms - xlogx_by(logs, weight);
  }
  return weight > 0 ? terms / weight : 0;
}

INLINE double class_terms(const Objective *objective, const double *logs,
                          const double *stats) {
  double terms = 0;
  for (int k = 0; k < objective->classes; k++) {
    terms += class_term(objective->criterion == CRITERION_ENTROPY, logs,
                        stats[FIRST_CLASS + k]);
  }
  return terms;
}

// Minus weight times impurity, less terms that cancel between a parent and its
// children: a split gains its children's purities less its parent's. Measuring
// sums from a `pivot` near the mean keeps that difference accurate.
INLINE double purity(const Objective *objective, const double *logs,
                     double pivot, const double *stats) {
  const bool entropy = objective->criterion == CRITERION_ENTROPY;
  if (objective->by_class) {
    return purity_of_terms(entropy, logs, class_terms(objective, logs, stats),
                           stats[WEIGHT]);
  }
  if (entropy) {
    return binary_purity(logs, stats[WEIGHT], stats[SUM]);
  }
  const double sum = stats[SUM] - stats[WEIGHT] * pivot;
  return stats[WEIGHT] > 0 ? sum * sum / (stats[WEIGHT] + objective->l2) : 0;
}

// The Gini index, or the entropy in bits, of class shares that sum to 1.
double share_impurity(Criterion criterion, const double *shares, int classes);

INLINE void stats_add(double *to, const double *stats, size_t lanes) {
  for (size_t lane = 0; lane < lanes; lane++) {
    to[lane] += stats[lane];
  }
}

// Moments are too short to be worth a loop or a call.
INLINE void stats_copy(double *to, const double *stats, size_t lanes) {
  if (lanes == 2) {
    AT2(to) = AT2(stats);
  } else if (lanes == WIDE_LANES) {
    AT4(to) = AT4(stats);
  } else {
    memcpy(to, stats, lanes * sizeof(double));
  }
}

INLINE void stats_subtract(double *difference, const double *whole,
                           const double *part, size_t lanes) {
  for (size_t lane = 0; lane < lanes; lane++) {
    difference[lane] = whole[lane] - part[lane];
  }
}

#endif
