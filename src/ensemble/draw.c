#include "ensemble/draw.h"

#include <string.h>

#include "base/memory.h"
#include "base/sort.h"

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

INLINE void note_draw(const Bagging *bagging, size_t copy, bool taken,
                      double *drawn, bool *in_bag) {
  size_t row = copy;
  bool first = true;
  if (bagging->through != NULL) {
    row = count_below(bagging->through, bagging->rows, (double)copy + 0.5);
    first = (double)copy == (row > 0 ? bagging->through[row - 1] : 0);
  }
  if (drawn != NULL) {
    drawn[row] += taken;
  }
  if (in_bag != NULL) {
    in_bag[row] |= first && taken;
  }
}

void bagging_draw(Worker *worker, const Bagging *bagging, Random random,
                  double *drawn, bool *in_bag) {
  if (drawn != NULL) {
    memset(drawn, 0, bagging->rows * sizeof(double));
  }
  if (in_bag != NULL) {
    memset(in_bag, 0, bagging->rows * sizeof(bool));
  }
  for (size_t draw = 0; bagging->replace && draw < bagging->draws; draw++) {
    note_draw(bagging, random_below(&random, bagging->copies), true, drawn,
              in_bag);
    worker_tick(worker, 2);
  }
  size_t needed = bagging->draws;
  for (size_t copy = 0; !bagging->replace && copy < bagging->copies; copy++) {
    const bool taken = random_below(&random, bagging->copies - copy) < needed;
    note_draw(bagging, copy, taken, drawn, in_bag);
    needed -= taken;
    worker_tick(worker, 2);
  }
}

Sample bagging_sample(Worker *worker, const Bagging *bagging, Random random) {
  double *drawn = NEW(worker, double, bagging->rows);
  bagging_draw(worker, bagging, random, drawn, NULL);
  const Sample sample = sample_of_copies(worker, drawn, bagging->rows);
  release(worker, drawn);
  return sample;
}
