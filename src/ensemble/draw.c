#include "ensemble/draw.h"

#include "base/memory.h"
#include "base/sort.h"
#include "base/urn.h"

Sample sample_of_copies(Worker *worker, const double *copies, size_t rows) {
  uint32_t *kept = NEW(worker, uint32_t, rows);
  size_t size = 0;
  bool repeats = false;
  for (uint32_t row = 0; row < rows; row++) {
    kept[size] = row;
    size += copies[row] > 0;
    repeats |= copies[row] > 1;
  }
  double *counts = repeats ? NEW(worker, double, size) : NULL;
  for (size_t i = 0; repeats && i < size; i++) {
    counts[i] = copies[kept[i]];
  }
  return (Sample){size, kept, counts};
}

void sample_release(Worker *worker, Sample *sample) {
  release(worker, (void *)sample->rows);
  release(worker, (void *)sample->counts);
}

Bagging bagging_make(Worker *worker, const double *counts, size_t rows,
                     double share, bool replace) {
  Bagging bagging = {.rows = rows, .copies = rows, .replace = replace};
  if (counts != NULL) {
    bagging.through = NEW(worker, double, rows);
    for (size_t row = 0; row < rows; row++) {
      bagging.through[row] =
          counts[row] + (row > 0 ? bagging.through[row - 1] : 0);
    }
    bagging.copies = (size_t)bagging.through[rows - 1];
  }
  bagging.draws = (size_t)larger(round(share * (double)bagging.copies), 1);
  return bagging;
}

INLINE size_t row_of_copy(const Bagging *bagging, size_t copy) {
  return bagging->through == NULL
             ? copy
             : count_below(bagging->through, bagging->rows, (double)copy + 0.5);
}

static double copies_of_row(const Bagging *bagging, size_t row) {
  return bagging->through[row] - (row > 0 ? bagging->through[row - 1] : 0);
}

static void draw_by_copies(Worker *worker, const Bagging *bagging,
                           Random random, double *drawn) {
  for (size_t draw = 0; bagging->replace && draw < bagging->draws; draw++) {
    drawn[row_of_copy(bagging, random_below(&random, bagging->copies))]++;
    worker_tick(worker, 2);
  }
  size_t needed = bagging->draws;
  for (size_t copy = 0; !bagging->replace && copy < bagging->copies; copy++) {
    const bool taken = random_below(&random, bagging->copies - copy) < needed;
    drawn[row_of_copy(bagging, copy)] += taken;
    needed -= taken;
    worker_tick(worker, 2);
  }
}

// The same chances as drawing copy by copy, at a cost that follows the rows.
static void draw_by_rows(Worker *worker, const Bagging *bagging, Random random,
                         double *drawn) {
  Urn urn = {(double)bagging->copies, (double)bagging->draws, bagging->replace};
  for (size_t row = 0; row < bagging->rows; row++) {
    drawn[row] = urn_take(&urn, copies_of_row(bagging, row), &random);
    worker_tick(worker, 256);
  }
}

// How often each row is drawn.
static double *draw_rows(Worker *worker, const Bagging *bagging,
                         Random random) {
  double *drawn = ZEROS(worker, double, bagging->rows);
  if (urn_pays(bagging->copies, bagging->rows)) {
    draw_by_rows(worker, bagging, random, drawn);
  } else {
    draw_by_copies(worker, bagging, random, drawn);
  }
  return drawn;
}

Sample bagging_sample(Worker *worker, const Bagging *bagging, Random random) {
  double *drawn = draw_rows(worker, bagging, random);
  const Sample sample = sample_of_copies(worker, drawn, bagging->rows);
  release(worker, drawn);
  return sample;
}

double *bagging_left_out(Worker *worker, const Bagging *bagging,
                         Random random) {
  double *shares = draw_rows(worker, bagging, random);
  for (size_t row = 0; row < bagging->rows; row++) {
    const double drawn = shares[row];
    const double copies =
        bagging->through == NULL ? 1 : copies_of_row(bagging, row);
    if (copies <= 1) {
      shares[row] = drawn == 0;
    } else {
      shares[row] =
          bagging->replace ? pow(1 - 1 / copies, drawn) : 1 - drawn / copies;
    }
  }
  return shares;
}
