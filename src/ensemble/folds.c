#include "ensemble/folds.h"

#include "base/memory.h"
#include "base/sort.h"

static uint64_t first_fold(const Folds *folds, uint64_t round) {
  Random random = random_stream(folds->random, round);
  return random_below(&random, (size_t)folds->count);
}

static void place_by_class(Worker *worker, const Response *response,
                           size_t rows, uint64_t *start) {
  uint64_t *next = ZEROS(worker, uint64_t, response->classes + 1);
  for (size_t row = 0; row < rows; row++) {
    next[response->labels[row]] += (uint64_t)one_or(response->counts, row);
  }
  for (int k = 1; k <= response->classes; k++) {
    next[k] += next[k - 1];
  }
  for (size_t row = 0; row < rows; row++) {
    start[row] = next[response->labels[row] - 1];
    next[response->labels[row] - 1] += (uint64_t)one_or(response->counts, row);
  }
  release(worker, next);
}

static void place_by_value(Worker *worker, const Response *response,
                           size_t rows, uint64_t *start) {
  Ranked *order = NEW(worker, Ranked, rows);
  for (uint32_t row = 0; row < rows; row++) {
    order[row] = (Ranked){response->numbers[row], row};
  }
  sort_by_value(worker, order, rows);
  uint64_t next = 0;
  for (size_t i = 0; i < rows; i++) {
    start[order[i].index] = next;
    next += (uint64_t)one_or(response->counts, order[i].index);
  }
  release(worker, order);
}

Folds folds_stratified(Worker *worker, const Response *response, size_t rows,
                       int count, Random random) {
  Folds folds = {
      .count = count, .start = NEW(worker, uint64_t, rows), .random = random};
  if (response->classes > 0) {
    place_by_class(worker, response, rows, folds.start);
  } else {
    place_by_value(worker, response, rows, folds.start);
  }
  if (response->counts == NULL) {
    int *ids = NEW(worker, int, rows);
    for (size_t row = 0; row < rows; row++) {
      const uint64_t place = folds.start[row];
      const uint64_t round = place / (uint64_t)count;
      ids[row] =
          1 + (int)((place + first_fold(&folds, round)) % (uint64_t)count);
    }
    folds.ids = ids;
    release(worker, folds.start);
    folds.start = NULL;
  }
  return folds;
}

// How many of the first `places` go to the fold.
static uint64_t dealt_before(const Folds *folds, uint64_t places, int fold) {
  const uint64_t count = (uint64_t)folds->count;
  const uint64_t rounds = places / count;
  const uint64_t turn =
      ((uint64_t)fold + count - first_fold(folds, rounds)) % count;
  return rounds + (turn < places % count);
}

double folds_held_out(const Folds *folds, size_t row, double copies, int fold) {
  if (folds->ids != NULL) {
    return copies * (folds->ids[row] == fold + 1);
  }
  const uint64_t start = folds->start[row];
  return (double)(dealt_before(folds, start + (uint64_t)copies, fold) -
                  dealt_before(folds, start, fold));
}
