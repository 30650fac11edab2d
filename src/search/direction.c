// Forward selection by least squares on an even sample of the node's cases.
// For classes, a few logistic steps then turn the line towards the boundary.
#include "search/direction.h"

#include <string.h>

#include "base/sort.h"

enum {
  MOST_CASES = 2048,
  SHORTLIST = 10,
  ROWS_PER_TERM = 5,
  LOGISTIC_STEPS = 6,
  ORDER = SHORTLIST + 1
};

// A term must explain this share of the variance, however many rows there are.
static const double LEAST_SHARE = 0.005;

// Columns are standardised under weights that sum to 1.
typedef struct {
  size_t rows;
  uint32_t *row;
  double *weight, *y, *raw_y;
  size_t columns;
  double *x; // by column
  int variable[SHORTLIST];
  double spread[SHORTLIST];
} Design;

VECTORISED static double inner(const double *weight, const double *a,
                               const double *b, size_t rows) {
  Double4 sums = {0};
  size_t i = 0;
  for (; i + 4 <= rows; i += 4) {
    sums += AT4(weight + i) * AT4(a + i) * AT4(b + i);
  }
  double sum = TOTAL4(sums);
  for (; i < rows; i++) {
    sum += weight[i] * a[i] * b[i];
  }
  return sum;
}

// Values that are not finite become the mean. Returns the standard deviation,
// or 0 if there is none to use.
static double standardise(const Design *design, double *x) {
  double weight = 0;
  double sum = 0;
  for (size_t i = 0; i < design->rows; i++) {
    weight += is_finite(x[i]) ? design->weight[i] : 0;
    sum += is_finite(x[i]) ? design->weight[i] * x[i] : 0;
  }
  const double mean = sum / weight;
  for (size_t i = 0; i < design->rows; i++) {
    x[i] = is_finite(x[i]) ? x[i] - mean : 0;
  }
  const double spread = sqrt(inner(design->weight, x, x, design->rows));
  const bool usable = is_finite(spread) && spread > 1e-13 * fabs(mean);
  const double scale = usable ? 1 / spread : 0;
  for (size_t i = 0; i < design->rows; i++) {
    x[i] = usable ? x[i] * scale : 0;
  }
  return usable ? spread : 0;
}

static Design sample_cases(Worker *worker, const Search *search, int target) {
  const Cases *cases = &search->cases;
  const Response *response = &search->problem->response;
  const double copies = search_count(search, search->total);
  const bool takes_all = larger(copies, (double)cases->size) <= MOST_CASES;
  const size_t rows = takes_all ? cases->size : MOST_CASES;
  Design design = {.rows = rows,
                   .row = NEW(worker, uint32_t, rows),
                   .weight = NEW(worker, double, (SHORTLIST + 4) * rows)};
  design.y = design.weight + rows;
  design.raw_y = design.y + rows;
  design.x = design.raw_y + rows;
  double total = 0;
  // A sample is of the rows as their counts repeat them.
  double through = one_or(cases->count, 0);
  for (size_t i = 0, reached = 0; i < rows; i++) {
    while (reached + 1 < cases->size &&
           through <= (double)i * copies / MOST_CASES) {
      through += one_or(cases->count, ++reached);
    }
    const size_t index = takes_all ? i : reached;
    const size_t row = design.row[i] = cases->row[index];
    total += design.weight[i] = one_or(case_weights(cases), index) /
                                (takes_all ? 1 : one_or(cases->count, index));
    design.y[i] = design.raw_y[i] = response->classes == 0
                                        ? response->numbers[row]
                                        : response->labels[row] - 1 == target;
  }
  for (size_t i = 0; i < rows; i++) {
    design.weight[i] /= total;
  }
  standardise(&design, design.y);
  return design;
}

// Keeps the predictors most correlated with the response.
static void shortlist(Worker *worker, const Search *search, Design *design,
                      const int *variables, size_t count) {
  const size_t rows = design->rows;
  double *x = design->x + SHORTLIST * rows;
  double strength[SHORTLIST] = {0};
  for (size_t v = 0; v < count; v++) {
    if (search->problem->linear[variables[v]] == 0) {
      continue;
    }
    const Column *column =
        &search->problem->codes->frame->columns[variables[v]];
    for (size_t i = 0; i < rows; i++) {
      x[i] = column_value(column, design->row[i]);
    }
    const double spread = standardise(design, x);
    const double own = fabs(inner(design->weight, x, design->y, rows));
    size_t place = design->columns % SHORTLIST;
    for (size_t c = 0; design->columns == SHORTLIST && c < SHORTLIST; c++) {
      place = strength[c] < strength[place] ? c : place;
    }
    if (spread > 0 && (design->columns < SHORTLIST || own > strength[place])) {
      memcpy(design->x + place * rows, x, rows * sizeof(double));
      design->variable[place] = variables[v];
      design->spread[place] = spread;
      strength[place] = own;
      design->columns += design->columns < SHORTLIST;
    }
    worker_tick(worker, 8 * rows);
  }
}

// Gauss-Jordan elimination of one variable from a system whose last column is
// the right-hand side.
static void eliminate(double system[ORDER][ORDER], size_t size, size_t pivot) {
  const double scale = 1 / system[pivot][pivot];
  for (size_t c = 0; c <= size; c++) {
    system[pivot][c] *= scale;
  }
  for (size_t r = 0; r < size; r++) {
    const double factor = r == pivot ? 0 : system[r][pivot];
    for (size_t c = 0; c <= size; c++) {
      system[r][c] -= factor * system[pivot][c];
    }
  }
}

// Adds terms while each passes the Bayesian information criterion.
static size_t select_terms(const Design *design, double cases, size_t *chosen,
                           double *slope) {
  const size_t size = design->columns;
  const size_t rows = design->rows;
  double system[ORDER][ORDER];
  for (size_t r = 0; r < size; r++) {
    const double *x = design->x + r * rows;
    for (size_t c = 0; c <= r; c++) {
      system[r][c] = system[c][r] =
          inner(design->weight, x, design->x + c * rows, rows);
    }
    system[r][size] = inner(design->weight, x, design->y, rows);
  }
  bool taken[SHORTLIST] = {false};
  double residual = 1;
  size_t terms = 0;
  while (terms < MOST_TERMS && (double)(ROWS_PER_TERM * (terms + 1)) <= cases) {
    size_t best = size;
    double most = larger(LEAST_SHARE, residual * log(cases) / cases);
    for (size_t r = 0; r < size; r++) {
      const double explained = system[r][size] * system[r][size] / system[r][r];
      if (!taken[r] && system[r][r] > 1e-8 && explained > most * (1 + 1e-9)) {
        best = r;
        most = explained;
      }
    }
    if (best == size) {
      break;
    }
    eliminate(system, size, best);
    taken[best] = true;
    chosen[terms++] = best;
    residual -= most;
  }
  for (size_t t = 0; t < terms; t++) {
    slope[t] = system[chosen[t]][size];
  }
  return terms;
}

// Newton steps from zero, with a little ridge so that they stay finite. The
// intercept is coefficient `terms`.
static void refine_by_logistic(Worker *worker, const Design *design,
                               double cases, const size_t *chosen, size_t terms,
                               double *slope) {
  const size_t rows = design->rows;
  const size_t size = terms + 1;
  const double ridge = 0.01 / cases;
  double *curve = NEW(worker, double, 3 * rows);
  double *miss = curve + rows;
  double *ones = miss + rows;
  const double *x[MOST_TERMS + 1];
  for (size_t t = 0; t < size; t++) {
    x[t] = t < terms ? design->x + chosen[t] * rows : ones;
  }
  double beta[MOST_TERMS + 1] = {0};
  for (int step = 0; step < LOGISTIC_STEPS; step++) {
    for (size_t i = 0; i < rows; i++) {
      ones[i] = 1;
      double margin = 0;
      for (size_t t = 0; t < size; t++) {
        margin += beta[t] * x[t][i];
      }
      const double p = 1 / (1 + exp(-margin));
      curve[i] = design->weight[i] * p * (1 - p);
      miss[i] = design->raw_y[i] - p;
    }
    double system[ORDER][ORDER];
    for (size_t r = 0; r < size; r++) {
      for (size_t c = 0; c <= r; c++) {
        system[r][c] = system[c][r] =
            inner(curve, x[r], x[c], rows) + (r == c ? ridge : 0);
      }
      system[r][size] =
          inner(design->weight, x[r], miss, rows) - ridge * beta[r];
    }
    for (size_t r = 0; r < size; r++) {
      eliminate(system, size, r);
    }
    for (size_t r = 0; r < size; r++) {
      beta[r] += system[r][size];
    }
  }
  memcpy(slope, beta, terms * sizeof(double));
  release(worker, curve);
}

// So that the split that is printed is the split that is used.
static double three_digits(double x) {
  const double decimals = 2 - floor(log10(fabs(x)));
  const double scale = pow(10, fabs(decimals));
  return decimals >= 0 ? round(x * scale) / scale : round(x / scale) * scale;
}

// In column order and the user's units, with a first coefficient of 1.
static Direction in_user_units(Worker *worker, const Design *design,
                               const size_t *chosen, size_t terms,
                               const double *slope) {
  Ranked order[MOST_TERMS];
  for (uint32_t t = 0; t < terms; t++) {
    order[t] = (Ranked){design->variable[chosen[t]], t};
  }
  sort_by_value(worker, order, terms);
  Direction direction = {.terms = (int)terms};
  double first = 1;
  for (size_t t = 0; t < terms; t++) {
    const size_t column = chosen[order[t].index];
    const double coefficient = slope[order[t].index] / design->spread[column];
    first = t == 0 ? coefficient : first;
    direction.variable[t] = design->variable[column];
    direction.coefficient[t] = three_digits(coefficient / first);
    if (!is_finite(direction.coefficient[t])) {
      return (Direction){0};
    }
  }
  return direction;
}

Direction direction_fit(Worker *worker, const Search *search,
                        const int *variables, size_t count, int target) {
  const double cases = smaller(search_count(search, search->total), MOST_CASES);
  Direction direction = {0};
  if (cases < 2 * ROWS_PER_TERM) {
    return direction;
  }
  Design design = sample_cases(worker, search, target);
  shortlist(worker, search, &design, variables, count);
  size_t chosen[MOST_TERMS];
  double slope[MOST_TERMS];
  const size_t terms = select_terms(&design, cases, chosen, slope);
  if (terms > 1) {
    if (search->problem->response.classes > 0) {
      refine_by_logistic(worker, &design, cases, chosen, terms, slope);
    }
    direction = in_user_units(worker, &design, chosen, terms, slope);
  }
  release(worker, design.row);
  release(worker, design.weight);
  return direction;
}
