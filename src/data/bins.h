// Maps one column's values, in order, to at most 255 bins.
#ifndef DTREE_DATA_BINS_H
#define DTREE_DATA_BINS_H

#include "base/context.h"
#include "data/frame.h"

enum { MOST_BINS = 255, BIN_BLOCK = 1024 };

typedef struct {
  double start, scale;
} Ramp;

typedef struct {
  int count;    // also the code of a missing value
  double *edge; // bin b holds edge[b - 1] < x <= edge[b]
  // The least and greatest value in each bin where known, else NaN.
  double *low, *high;
  bool atomic; // no cut falls inside a bin

  // A grid of equal cells names a bin at most 2^steps - 1 short of the right
  // one.
  Ramp grid;
  int cells, steps;
  uint8_t *cell_bin;
  Ramp *ramps; // spread each bin over 256 places
} Bins;

// A bin for each level of a factor with at most MOST_BINS.
Bins bins_of_levels(Worker *worker, int levels);

// Bins of about equal size, from a sample. They speed the search and never
// change its result.
Bins bins_from_sample(Worker *worker, const Column *column, size_t rows);

// Atomic bins divided by `cuts` gaps, each from below[i] to above[i].
Bins bins_between(Worker *worker, const double *below, const double *above,
                  int cuts, bool halfway);

void bins_release(Worker *worker, Bins *bins);

// A value's key is 256 * bin + its place in the bin. A greater value never has
// a smaller key.
uint16_t bins_key(const Bins *bins, double x);
void bins_keys_of(const Bins *bins, const double *values, size_t count,
                  uint16_t *keys);

// The keys of up to BIN_BLOCK rows from `start`.
void bins_keys(const Bins *bins, const Column *column, size_t start,
               size_t count, uint16_t *keys);

INLINE bool bin_is_divisible(const Bins *bins, size_t bin) {
  return !bins->atomic && bins->low[bin] != bins->high[bin];
}

#endif
