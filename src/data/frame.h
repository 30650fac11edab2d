// The caller's data, read in place.
#ifndef DTREE_DATA_FRAME_H
#define DTREE_DATA_FRAME_H

#include <limits.h>

#include "base/compiler.h"

// Holds `numbers` or `integers`; neither if a model does not use it.
typedef struct {
  const double *numbers; // NaN is missing
  const int *integers;   // INT_MIN is missing
  int levels;            // a factor's codes are 1 to levels; 0 for a number
  bool nominal;
} Column;

typedef struct {
  size_t rows;
  int width;
  const Column *columns;
} Frame;

// Holds `labels` or `numbers`. Weights and counts are positive; NULL means 1.
typedef struct {
  int classes;       // 0 in regression
  const int *labels; // 1 to classes
  const double *numbers;
  const double *weights, *counts;
} Response;

// The rows that one tree grows on, ascending, and how often each appears.
typedef struct {
  size_t size;
  const uint32_t *rows; // NULL: the first `size`
  const double *counts; // by position in `rows`; NULL: once each
} Sample;

INLINE size_t sample_row(const Sample *sample, size_t position) {
  return sample->rows == NULL ? position : sample->rows[position];
}

INLINE double column_value(const Column *column, size_t row) {
  if (column->numbers != NULL) {
    return column->numbers[row];
  }
  const int value = column->integers[row];
  return value == INT_MIN ? NAN : (double)value;
}

INLINE void column_prefetch(const Column *column, size_t row) {
  __builtin_prefetch(column->numbers != NULL
                         ? (const void *)(column->numbers + row)
                         : (const void *)(column->integers + row));
}

// A factor's level from 0, or `levels` if it is missing.
INLINE size_t column_level(const Column *column, size_t row) {
  const size_t level =
      column->integers != NULL
          ? (size_t)column->integers[row] - 1
          : (size_t)(int64_t)clamp(column->numbers[row], 0, INT_MAX) - 1;
  return min_size(level, (size_t)column->levels);
}

// The values of `count` rows from `start`: in place, or converted in `buffer`.
INLINE const double *column_block(const Column *column, size_t start,
                                  size_t count, double *buffer) {
  if (column->numbers != NULL) {
    return column->numbers + start;
  }
  for (size_t i = 0; i < count; i++) {
    buffer[i] = column_value(column, start + i);
  }
  return buffer;
}

INLINE double one_or(const double *values, size_t index) {
  return values == NULL ? 1 : values[index];
}

INLINE double row_weight(const Response *response, size_t row) {
  return one_or(response->weights, row) * one_or(response->counts, row);
}

INLINE double total_count(const double *counts, size_t size) {
  double total = counts == NULL ? (double)size : 0;
  for (size_t i = 0; counts != NULL && i < size; i++) {
    total += counts[i];
  }
  return total;
}

// A cut with low <= cut < high, halfway where the doubles allow.
INLINE double cut_between(double low, double high) {
  const double cut = low / 2 + high / 2;
  return low <= cut && cut < high ? cut : low;
}

#endif
