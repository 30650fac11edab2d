#include "search/cases.h"

#include <float.h>
#include <string.h>

#include "base/sift.h"
#include "search/median.h"
#include "search/order.h"

// A node whose grid is coarser than this share of its own scale gets a new one,
// so that an outlier elsewhere costs it no accuracy.
static const double COARSEST_GRID = 1e-7;

// No rounding excuses a tie wider than this share of the node's impurity.
static const double WIDEST_TIE = 1e-5;

static void *array_like(Worker *worker, const void *like, size_t size,
                        size_t item) {
  return like == NULL ? NULL : allocate(worker, size + SIFT_SPARE, item);
}

Cases cases_like(Worker *worker, const Cases *like, size_t size) {
  return (Cases){
      .size = size,
      .row = NEW(worker, uint32_t, size + SIFT_SPARE),
      .label = array_like(worker, like->label, size, sizeof(uint32_t)),
      .sum = array_like(worker, like->sum, size, sizeof(double)),
      .count = array_like(worker, like->count, size, sizeof(double)),
      .weight = array_like(worker, like->weight, size, sizeof(double))};
}

// The least power of two on whose multiples sums up to `magnitude` are exact,
// with two bits to spare even after each term is rounded.
static double grid_step(double magnitude) {
  int exponent = 0;
  frexp(magnitude * 1.001, &exponent);
  return magnitude > 0 ? ldexp(1, exponent + 2 - DBL_MANT_DIG) : 0;
}

// Adding this to a number, and taking it away, rounds to the grid.
static double rounder_for(double step) { return 0x1.8p52 * step; }

VECTORISED static double load_weights(Cases *cases, const double *by_row) {
  double *weight = cases->weight;
  double total = 0;
  SIMD_SUM(total)
  for (size_t i = 0; i < cases->size; i++) {
    weight[i] = by_row[cases->row[i]];
    total += weight[i];
  }
  if (cases->count != NULL) {
    total = 0;
    for (size_t i = 0; i < cases->size; i++) {
      weight[i] *= cases->count[i];
      total += weight[i];
    }
  }
  const double step = grid_step(total);
  const double rounder = rounder_for(step);
  SIMD for (size_t i = 0; i < cases->size; i++) {
    weight[i] = larger((weight[i] + rounder) - rounder, step);
  }
  return step;
}

// The mean is measured from the first value, so that it is exact when they are
// all the same.
INLINE double mean_of(const double *y, const double *weights, size_t size) {
  double weight = 0;
  double sum = 0;
  SIMD_SUM(weight, sum)
  for (size_t i = 0; i < size; i++) {
    weight += one_or(weights, i);
    sum += one_or(weights, i) * (y[i] - y[0]);
  }
  return y[0] + sum / weight;
}

INLINE void centre_and_round(Search *search, const double *weights) {
  double *sum = search->cases.sum;
  const size_t size = search->cases.size;
  const double centre =
      search->problem->objective.newton ? 0 : mean_of(sum, weights, size);
  double magnitude = 0;
  double squares = 0;
  SIMD_SUM(magnitude, squares)
  for (size_t i = 0; i < size; i++) {
    const double deviation = sum[i] - centre;
    sum[i] = one_or(weights, i) * deviation;
    magnitude += fabs(sum[i]);
    squares += sum[i] * deviation;
  }
  Grid *grid = &search->grid;
  grid->centre = centre;
  grid->sum_step = grid_step(magnitude);
  grid->response_error = DBL_EPSILON * fabs(centre);
  grid->squares_error = 0x1p-40 * squares;
  const double rounder = rounder_for(grid->sum_step);
  SIMD for (size_t i = 0; i < size; i++) {
    sum[i] = (sum[i] + rounder) - rounder;
  }
}

VECTORISED static void load_numbers(Search *search) {
  Cases *cases = &search->cases;
  const double *y = search->problem->response.numbers;
  for (size_t i = 0; i < cases->size; i++) {
    cases->sum[i] = y[cases->row[i]];
  }
  const double *weights = case_weights(cases);
  if (weights == NULL) {
    centre_and_round(search, NULL);
  } else {
    centre_and_round(search, weights);
  }
}

static void load_response(Search *search) {
  Cases *cases = &search->cases;
  const Response *response = &search->problem->response;
  if (response->weights != NULL) {
    search->grid.weight_step = load_weights(cases, response->weights);
  }
  if (response->classes == 0) {
    load_numbers(search);
    return;
  }
  const double *weights = case_weights(cases);
  for (size_t i = 0; i < cases->size; i++) {
    const int label = response->labels[cases->row[i]] - 1;
    if (cases->label != NULL) {
      cases->label[i] = (uint32_t)label;
    } else {
      cases->sum[i] = label * one_or(weights, i);
    }
  }
}

Search search_root(Worker *worker, const Problem *problem,
                   const Sample *sample) {
  const size_t size = sample->size;
  Search search = {.problem = problem, .lower = -INFINITY, .upper = INFINITY};
  search.training_rows = total_count(sample->counts, size);
  Cases *cases = &search.cases;
  cases->size = size;
  cases->row = NEW(worker, uint32_t, size);
  for (size_t i = 0; i < size; i++) {
    cases->row[i] = (uint32_t)sample_row(sample, i);
  }
  if (sample->counts != NULL) {
    cases->count = memcpy(NEW(worker, double, size), sample->counts,
                          size * sizeof(double));
    for (size_t i = 0; i < size; i++) {
      search.grid.has_fractions |=
          cases->count[i] != (double)(int64_t)cases->count[i];
    }
  }
  cases->weight =
      array_like(worker, problem->response.weights, size, sizeof(double));
  if (problem->objective.by_class) {
    cases->label = NEW(worker, uint32_t, size);
  } else {
    cases->sum = NEW(worker, double, size);
  }
  load_response(&search);
  return search;
}

// Fills `total` as wide moments.
VECTORISED static void total_moments(const Cases *cases, double *total) {
  const double *sums = cases->sum;
  const double *weights = case_weights(cases);
  double weight = 0;
  double sum = 0;
  double squares = 0;
  if (weights == NULL) {
    weight = (double)cases->size;
    SIMD_SUM(sum, squares)
    for (size_t i = 0; i < cases->size; i++) {
      sum += sums[i];
      squares += sums[i] * sums[i];
    }
  } else {
    SIMD_SUM(weight, sum, squares)
    for (size_t i = 0; i < cases->size; i++) {
      weight += weights[i];
      sum += sums[i];
      squares += sums[i] * sums[i] / weights[i];
    }
  }
  const double count =
      cases->weight == NULL ? weight : total_count(cases->count, cases->size);
  AT4(total) = (Double4){weight, sum, squares, count};
}

// Two totals, so that each addition need not wait for the last.
INLINE void add_entries_as_moments(const Cases *cases, const double *weights,
                                   double *stats, const uint32_t *entries,
                                   size_t count, size_t lanes) {
  double even[WIDE_LANES] = {0};
  double odd[WIDE_LANES] = {0};
  for (size_t i = 1; i < count; i += 2) {
    add_moments(even, cases, weights, entries[i - 1] & ENTRY_CASE, lanes);
    add_moments(odd, cases, weights, entries[i] & ENTRY_CASE, lanes);
  }
  if (count % 2 == 1) {
    add_moments(even, cases, weights, entries[count - 1] & ENTRY_CASE, lanes);
  }
  stats_add(even, odd, lanes);
  stats_add(stats, even, lanes);
}

VECTORISED void add_entries(const Search *search, double *stats,
                            const uint32_t *entries, size_t count) {
  const Objective *objective = &search->problem->objective;
  const Cases cases = search->cases;
  const double *weights = case_weights(&cases);
  if (objective->by_class) {
    for (size_t i = 0; i < count; i++) {
      add_class(stats, &cases, weights, entries[i] & ENTRY_CASE);
    }
  } else if (objective->lanes == WIDE_LANES) {
    add_entries_as_moments(&cases, weights, stats, entries, count, WIDE_LANES);
  } else if (weights != NULL) {
    add_entries_as_moments(&cases, weights, stats, entries, count, 2);
  } else {
    add_entries_as_moments(&cases, NULL, stats, entries, count, 2);
  }
}

static void total_classes(Search *search) {
  const Objective *objective = &search->problem->objective;
  double *total = search->total;
  memset(total, 0, objective->lanes * sizeof(double));
  const double *weights = case_weights(&search->cases);
  for (size_t i = 0; i < search->cases.size; i++) {
    add_class(total, &search->cases, weights, i);
  }
  search->impurity = 0;
  for (int k = 0; k < objective->classes; k++) {
    const double share = total[FIRST_CLASS + k] / total[WEIGHT];
    search->impurity +=
        total[WEIGHT] * share_impurity(objective->criterion, &share, 1);
  }
}

static void total_cases(Search *search) {
  const Objective *objective = &search->problem->objective;
  const double *total = search->total;
  if (objective->by_class) {
    total_classes(search);
    return;
  }
  total_moments(&search->cases, search->total);
  search->pivot = objective->newton ? 0 : total[SUM] / total[WEIGHT];
  if (objective->classes == 0) {
    search->impurity = total[SQUARES] - total[SUM] * search->pivot;
  } else {
    const double shares[] = {search->pivot, 1 - search->pivot};
    search->impurity = total[WEIGHT] / objective->gain_scale *
                       share_impurity(objective->criterion, shares, 2);
  }
}

static bool grid_is_too_coarse(const Search *search) {
  const Grid *grid = &search->grid;
  const double size = (double)search->cases.size;
  const double mean_weight = search->total[WEIGHT] / size;
  if (grid->weight_step > COARSEST_GRID * mean_weight) {
    return true;
  }
  const double finest = grid->sum_step / COARSEST_GRID;
  return grid->sum_step > 0 &&
         (finest * finest * size > search->impurity * mean_weight ||
          search->impurity < COARSEST_GRID * search->total[SQUARES]);
}

static double tolerance_of(const Search *search) {
  const Grid *grid = &search->grid;
  const double size = (double)search->cases.size;
  const double weight = search->total[WEIGHT];
  const double impurity = search->impurity;
  const Objective *objective = &search->problem->objective;
  double rounding = impurity * (1e-12 + 4 * grid->weight_step * size / weight);
  if (objective->classes > 0) {
    rounding += 2e-14 * weight * sqrt(size);
  } else if (objective->criterion == CRITERION_ABSOLUTE) {
    rounding += 1e-11 * impurity + 2 * grid->response_error * weight;
  } else {
    // An error e in each response moves a gain by about e * sqrt(impurity).
    rounding += 4 * (grid->response_error + grid->sum_step * size / weight) *
                sqrt(impurity * weight / size);
  }
  return smaller(rounding, WIDEST_TIE * impurity);
}

void search_summarise(Worker *worker, Search *search) {
  const Problem *problem = search->problem;
  search->total =
      NEW(worker, double, max_size(problem->objective.lanes, WIDE_LANES));
  total_cases(search);
  if (grid_is_too_coarse(search)) {
    search->grid.version++;
    load_response(search);
    total_cases(search);
  }
  if (problem->objective.criterion == CRITERION_ABSOLUTE) {
    search->impurity = ranking_make(worker, search);
  }
  const bool whole =
      problem->response.weights == NULL && !search->grid.has_fractions;
  search->logs = whole ? problem->objective.xlogx : NULL;
  search->impurity = larger(search->impurity, 0);
  search->tolerance = tolerance_of(search);
}

void search_release(Worker *worker, Search *search) {
  release(worker, search->cases.row);
  release(worker, search->cases.label);
  release(worker, search->cases.sum);
  release(worker, search->cases.count);
  release(worker, search->cases.weight);
  release(worker, search->total);
  release(worker, search->table);
  release(worker, search->lists.entries);
  release(worker, search->ranking.rank);
  release(worker, search->ranking.value);
}
