#include "search/significance.h"

#include <string.h>

#include "base/tails.h"

static Test chi_square(const Search *search, const double *const *groups,
                       size_t count, const double *whole) {
  const bool likelihood_ratio = search->problem->chaid.likelihood_ratio;
  double statistic = 0;
  double classes = 0;
  for (size_t lane = FIRST_CLASS; lane < search->problem->objective.lanes;
       lane++) {
    if (whole[lane] == 0) {
      continue;
    }
    classes++;
    for (size_t g = 0; g < count; g++) {
      const double seen = groups[g][lane];
      const double expected = groups[g][WEIGHT] * whole[lane] / whole[WEIGHT];
      if (!likelihood_ratio) {
        statistic += (seen - expected) * (seen - expected) / expected;
      } else if (seen > 0) {
        statistic += 2 * seen * log(seen / expected);
      }
    }
  }
  const double freedom = (double)(count - 1) * (classes - 1);
  if (freedom < 1 || statistic <= 0) {
    return (Test){0, 0};
  }
  return (Test){statistic, log_chi_square_tail(statistic, freedom)};
}

static Test f_test(const Search *search, const double *const *groups,
                   size_t count, const double *whole) {
  const double mean = whole[SUM] / whole[WEIGHT];
  double between = 0;
  for (size_t g = 0; g < count; g++) {
    const double deviation = groups[g][SUM] - groups[g][WEIGHT] * mean;
    between += deviation * deviation / groups[g][WEIGHT];
  }
  const double within = whole[SQUARES] - whole[SUM] * mean - between;
  const double rounding = 1e-12 * whole[SQUARES];
  const double freedom = search_count(search, whole) - (double)count;
  if (count < 2 || between <= rounding || freedom < COUNT_SLACK) {
    return (Test){0, 0};
  }
  if (within <= rounding) {
    return (Test){INFINITY, -INFINITY};
  }
  const double statistic = between / (double)(count - 1) / (within / freedom);
  return (Test){statistic, log_f_tail(statistic, (double)(count - 1), freedom)};
}

Test test_groups(const Search *search, const double *const *groups,
                 size_t count, double *whole) {
  const Objective *objective = &search->problem->objective;
  memset(whole, 0, objective->lanes * sizeof(double));
  for (size_t g = 0; g < count; g++) {
    stats_add(whole, groups[g], objective->lanes);
  }
  return objective->by_class ? chi_square(search, groups, count, whole)
                             : f_test(search, groups, count, whole);
}

static double log_sum(double a, double b) {
  const double top = larger(a, b);
  return top == -INFINITY ? top : top + log1p(exp(smaller(a, b) - top));
}

// The ways to part `items` into `sets`: S(n, k) = k S(n-1, k) + S(n-1, k-1).
static double log_stirling(Worker *worker, size_t items, size_t sets) {
  double *row = NEW(worker, double, sets + 1);
  for (size_t k = 0; k <= sets; k++) {
    row[k] = k == 1 ? 0 : -INFINITY;
  }
  for (size_t n = 2; n <= items; n++) {
    for (size_t k = min_size(n, sets); k > 1; k--) {
      row[k] = log_sum(log((double)k) + row[k], row[k - 1]);
    }
    worker_tick(worker, 32 * sets);
  }
  const double result = row[sets];
  release(worker, row);
  return result;
}

double log_bonferroni(Worker *worker, Scale scale, bool exhaustive,
                      size_t categories, size_t groups) {
  const double c = (double)categories;
  const double r = (double)groups;
  if (exhaustive) {
    return log(c * ((scale == SCALE_NOMINAL ? c * c : c) - 1) / 2);
  }
  if (scale == SCALE_NOMINAL) {
    return log_stirling(worker, categories, groups);
  }
  if (scale == SCALE_ORDINAL) {
    return log_choose(c - 1, r - 1);
  }
  return log_sum(log_choose(c - 2, r - 2), log(r) + log_choose(c - 2, r - 1));
}
