// Stable sorts, ascending.
#ifndef DTREE_BASE_SORT_H
#define DTREE_BASE_SORT_H

#include "base/memory.h"

typedef struct {
  double value; // never NaN
  uint32_t index;
} Ranked;

void sort_by_value(Worker *worker, Ranked *items, size_t count);

static const uint32_t SAME_KEY = 1U << 31;

// Keys are read in groups, so there are zeros after the last.
INLINE uint16_t *keys_reserve(Worker *worker, size_t count) {
  uint16_t *keys = NEW(worker, uint16_t, count + 16);
  *(Short16 *)(keys + count) = (Short16){0};
  return keys;
}

// Writes the positions of `keys` in order, adding SAME_KEY to each whose key is
// the previous one again. Returns whether there is any such.
bool sort_by_key(Worker *worker, const uint16_t *keys, size_t count,
                 uint32_t *order);

// Sorts the items, whose indices are into `weights` (NULL: 1 each). Where the
// weight divides exactly in half, the median is the mean of the two neighbours.
double weighted_median(Worker *worker, Ranked *items, size_t count,
                       const double *weights);

// How many of the ascending `values` are below x.
INLINE size_t count_below(const double *values, size_t count, double x) {
  size_t below = 0;
  for (; count > 1; count -= count / 2) {
    below += count / 2 & -(size_t)(values[below + count / 2 - 1] < x);
  }
  return below + (count == 1 && values[below] < x);
}

#endif
