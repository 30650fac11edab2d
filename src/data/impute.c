#include "data/impute.h"

#include "base/memory.h"
#include "base/parallel.h"

// Weights this close, relatively, are a tie, which goes to the first level.
static const double SAME_WEIGHT = 1e-12;

static double commonest_level(Worker *worker, const Column *column, size_t rows,
                              const Response *response) {
  double *totals = ZEROS(worker, double, column->levels + 1);
  for (size_t row = 0; row < rows; row++) {
    totals[column_level(column, row)] += row_weight(response, row);
  }
  int best = 0;
  for (int level = 1; level < column->levels; level++) {
    best = totals[level] > totals[best] * (1 + SAME_WEIGHT) ? level : best;
  }
  release(worker, totals);
  return best + 1;
}

// Measured from the first value, so that an offset costs no accuracy, and
// scaled by a power of two if a sum might overflow.
static double finite_mean(const Column *column, size_t rows,
                          const Response *response, double scale) {
  size_t first = 0;
  while (first < rows && !is_finite(column_value(column, first))) {
    first++;
  }
  if (first == rows) {
    return 1;
  }
  const double origin = column_value(column, first);

  double weight = 0;
  double sum = 0;
  for (size_t row = first; row < rows; row++) {
    const double x = column_value(column, row);
    const bool known = is_finite(x);
    const double own = row_weight(response, row) * known;
    weight += own;
    sum += own * ((known ? x : origin) * scale - origin * scale);
  }
  return (origin * scale + sum / weight) / scale;
}

typedef struct {
  const Frame *frame;
  const Response *response;
  double *fills;
} Finding;

static void find_fill(Worker *worker, size_t variable, void *data) {
  const Finding *job = data;
  const Column *column = &job->frame->columns[variable];
  const size_t rows = job->frame->rows;
  const double fill = column->levels > 0
                          ? commonest_level(worker, column, rows, job->response)
                          : finite_mean(column, rows, job->response, 1);
  job->fills[variable] =
      is_finite(fill) ? fill
                      : finite_mean(column, rows, job->response, 0x1p-64);
  worker_tick(worker, rows);
}

void impute_find_fills(Worker *worker, const Frame *frame,
                       const Response *response, double *fills) {
  Finding job = {frame, response, NULL};
  job.fills = fills;
  parallel_for(worker, (size_t)frame->width, frame->rows * (size_t)frame->width,
               find_fill, &job);
}

typedef struct {
  Column *columns;
  size_t rows;
  const double *fills;
} Filling;

static void fill_column(Worker *worker, size_t variable, void *data) {
  const Filling *job = data;
  const Column column = job->columns[variable];
  size_t complete = 0;
  while (complete < job->rows && !is_nan(column_value(&column, complete))) {
    complete++;
  }
  worker_tick(worker, job->rows);
  if (complete == job->rows) {
    return;
  }
  double *filled = NEW(worker, double, job->rows);
  for (size_t row = 0; row < job->rows; row++) {
    const double options[] = {column_value(&column, row), job->fills[variable]};
    filled[row] = options[is_nan(options[0])];
  }
  job->columns[variable].numbers = filled;
  job->columns[variable].integers = NULL;
}

const Frame *impute_frame(Worker *worker, const Frame *frame,
                          const double *fills) {
  const size_t width = (size_t)frame->width;
  Filling job = {NEW(worker, Column, width), frame->rows, fills};
  for (size_t j = 0; j < width; j++) {
    job.columns[j] = frame->columns[j];
  }
  parallel_for(worker, width, frame->rows * width, fill_column, &job);
  Frame *filled = NEW(worker, Frame, 1);
  *filled = (Frame){frame->rows, frame->width, job.columns};
  return filled;
}
