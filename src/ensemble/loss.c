#include "ensemble/loss.h"

#include "base/memory.h"
#include "base/parallel.h"
#include "base/sort.h"

// Blocks are fixed, so that the total does not depend on the threads.
enum { ROWS_PER_BLOCK = 8192 };

// These keep a confident mistake's step, and an absent class's margin, finite.
static const double LEAST_HESSIAN = 1e-6;
static const double LEAST_SHARE = 1e-15;

static double median_response(Worker *worker, const Response *response,
                              size_t rows) {
  Ranked *items = NEW(worker, Ranked, rows);
  double *weights = NEW(worker, double, rows);
  for (uint32_t row = 0; row < rows; row++) {
    items[row] = (Ranked){response->numbers[row], row};
    weights[row] = row_weight(response, row);
  }
  const double median = weighted_median(worker, items, rows, weights);
  release(worker, items);
  release(worker, weights);
  return median;
}

void loss_base(Worker *worker, Loss loss, const Response *response, size_t rows,
               double *base) {
  if (loss == LOSS_ABSOLUTE) {
    base[0] = median_response(worker, response, rows);
    return;
  }
  double *sums = ZEROS(worker, double, response->classes + 1);
  double total = 0;
  for (size_t row = 0; row < rows; row++) {
    const double weight = row_weight(response, row);
    total += weight;
    if (loss == LOSS_SQUARED) {
      sums[0] += weight * (response->numbers[row] - response->numbers[0]);
    } else {
      sums[response->labels[row] - 1] += weight;
    }
  }
  for (int k = 0; k < response->classes; k++) {
    sums[k] = log(larger(sums[k] / total, LEAST_SHARE));
    base[loss == LOSS_SOFTMAX ? k : 0] = sums[k];
  }
  if (loss == LOSS_LOGISTIC) {
    base[0] = sums[1] - sums[0];
  } else if (loss == LOSS_SQUARED) {
    base[0] = response->numbers[0] + sums[0] / total;
  }
  release(worker, sums);
}

INLINE void note_step(const Standing *standing, size_t at, size_t row,
                      double miss, double hessian) {
  if (standing->steps != NULL) {
    hessian = larger(hessian, LEAST_HESSIAN);
    standing->steps[at] = miss / hessian;
    standing->hessians[at] = hessian * one_or(standing->response->weights, row);
  }
}

INLINE double assess_number(const Standing *standing, size_t row, Loss loss) {
  const double miss = standing->response->numbers[row] - standing->margins[row];
  if (standing->steps != NULL) {
    standing->steps[row] =
        loss == LOSS_SQUARED ? miss : (miss > 0) - (miss < 0);
  }
  return loss == LOSS_SQUARED ? miss * miss : fabs(miss);
}

// Each returns the probability of the row's own class.
INLINE double assess_logistic(const Standing *standing, size_t row) {
  const double sign = 2 * standing->response->labels[row] - 3;
  const double right = 1 / (1 + exp(-sign * standing->margins[row]));
  note_step(standing, row, row, sign * (1 - right), right * (1 - right));
  return right;
}

// The hessian's factor allows for K margins having K - 1 degrees of freedom
// (Friedman, 2001).
INLINE double assess_softmax(const Standing *standing, size_t row,
                             double *odds) {
  const size_t outputs = standing->outputs;
  const size_t label = (size_t)standing->response->labels[row] - 1;
  const double factor = (double)outputs / larger((double)outputs - 1, 1);
  double top = -INFINITY;
  for (size_t k = 0; k < outputs; k++) {
    top = larger(standing->margins[k * standing->rows + row], top);
  }
  double total = 0;
  for (size_t k = 0; k < outputs; k++) {
    total += odds[k] = exp(standing->margins[k * standing->rows + row] - top);
  }
  for (size_t k = 0; k < outputs; k++) {
    const double p = odds[k] / total;
    note_step(standing, k * standing->rows + row, row, (k == label) - p,
              factor * p * (1 - p));
  }
  return odds[label] / total;
}

typedef struct {
  const Standing *standing;
  double *totals; // by block: loss, then weight
} Assessment;

INLINE Double2 assess_rows(Standing standing, size_t start, size_t end,
                           double *odds, Loss loss) {
  const Response response = *standing.response;
  standing.response = &response;
  Double2 total = {0};
  // Unweighted rows share a logarithm, while their product is safely large.
  double product = 1;
  for (size_t row = start; row < end; row++) {
    const double weight = row_weight(&response, row);
    double own = 0;
    if (loss == LOSS_SQUARED || loss == LOSS_ABSOLUTE) {
      own = assess_number(&standing, row, loss);
    } else {
      const double right =
          larger(loss == LOSS_LOGISTIC ? assess_logistic(&standing, row)
                                       : assess_softmax(&standing, row, odds),
                 LEAST_SHARE);
      product *= right;
      if (response.weights != NULL || response.counts != NULL ||
          product < 1e-200 || row + 1 == end) {
        own = -log(product);
        product = 1;
      }
    }
    total += weight * (Double2){own, 1};
  }
  return total;
}

static void assess_block(Worker *worker, size_t block, void *data) {
  const Assessment *job = data;
  const Standing *standing = job->standing;
  const size_t start = block * ROWS_PER_BLOCK;
  const size_t end = min_size(start + ROWS_PER_BLOCK, standing->rows);
  double *odds = NEW(worker, double, standing->outputs);
  AT2(job->totals + 2 * block) =
      standing->loss == LOSS_SQUARED
          ? assess_rows(*standing, start, end, odds, LOSS_SQUARED)
          : assess_rows(*standing, start, end, odds, standing->loss);
  release(worker, odds);
  worker_tick(worker, 4 * (end - start) * standing->outputs);
}

double loss_assess(Worker *worker, const Standing *standing) {
  const size_t blocks = blocks_of(standing->rows, ROWS_PER_BLOCK);
  Assessment job = {standing, NEW(worker, double, 2 * blocks)};
  parallel_for(worker, blocks, 4 * standing->rows * standing->outputs,
               assess_block, &job);
  Double2 total = {0};
  for (size_t block = 0; block < blocks; block++) {
    total += AT2(job.totals + 2 * block);
  }
  release(worker, job.totals);
  return total[0] / total[1];
}
