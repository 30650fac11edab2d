#include "data/lookup.h"

#include "base/memory.h"

// A table must stay in cache, and be used several times over.
enum { WIDEST_SPAN = 1 << 15, ROWS_PER_ENTRY = 4, STRAY = 1 << 16 };

// The block as integers, in place or in `buffer`; NULL if any value is not one.
INLINE const int *whole_block(const Column *column, size_t start, size_t count,
                              int *buffer) {
  if (column->integers != NULL) {
    for (size_t i = 0; i < count; i += CACHE_LINE / sizeof(int)) {
      __builtin_prefetch(column->integers + start + i + BIN_BLOCK, 0, 2);
    }
    return column->integers + start;
  }
  const double *values = column->numbers + start;
  Mask4 broken = {0};
  for (size_t i = 0; i < count; i += 4) {
    Double4 x = ALL4(NAN);
    if (i + 4 <= count) {
      x = AT4(values + i);
      __builtin_prefetch(values + i + BIN_BLOCK, 0, 2);
    }
    for (size_t lane = 0; i + 4 > count && i + lane < count; lane++) {
      x[lane] = values[i + lane];
    }
    const Double4 above = MAX4(x, ALL4(INT_MIN));
    const Int4 whole =
        __builtin_convertvector(MIN4(above, ALL4(INT_MAX)), Int4);
    const Double4 back = __builtin_convertvector(whole, Double4);
    broken |= (Mask4)(x > back) | (Mask4)(x < back) | (Mask4)(x == INT_MIN);
    *(Int4 *)(buffer + i) = whole;
  }
  return (broken[0] | broken[1] | broken[2] | broken[3]) != 0 ? NULL : buffer;
}

// Leaves the span at 0 unless the values are whole and at most `widest` apart.
VECTORISED static Lookup find_range(Worker *worker, const Column *column,
                                    size_t rows, int64_t widest) {
  int buffer[BIN_BLOCK];
  int least = INT_MAX;
  int greatest = INT_MIN;
  for (size_t start = 0; start < rows; start += BIN_BLOCK) {
    const size_t count = min_size(BIN_BLOCK, rows - start);
    const int *values = whole_block(column, start, count, buffer);
    if (values == NULL) {
      return (Lookup){0};
    }
    SIMD_RANGE(least, greatest)
    for (size_t i = 0; i < count; i++) {
      const int known = values[i] == INT_MIN ? INT_MAX : values[i];
      least = known < least ? known : least;
      greatest = values[i] > greatest ? values[i] : greatest;
    }
    if ((int64_t)greatest - least >= widest) {
      return (Lookup){0};
    }
    worker_tick(worker, count / 4);
  }
  return greatest < least ? (Lookup){0}
                          : (Lookup){.least = least,
                                     .span = (uint32_t)(greatest - least + 1)};
}

Lookup lookup_make(Worker *worker, const Bins *bins, const Column *column,
                   size_t rows) {
  const size_t widest = min_size(rows / ROWS_PER_ENTRY, WIDEST_SPAN);
  const size_t levels = (size_t)column->levels;
  Lookup lookup = column->integers != NULL && levels > 0 && levels < widest
                      ? (Lookup){.least = 1, .span = (uint32_t)levels}
                      : find_range(worker, column, rows, (int64_t)widest);
  if (lookup.span == 0) {
    return lookup;
  }
  const size_t size = (size_t)lookup.span + 1;
  double *values = NEW(worker, double, size);
  uint16_t *keys = NEW(worker, uint16_t, size);
  for (size_t i = 0; i < size; i++) {
    values[i] = i < lookup.span ? lookup.least + (double)i : NAN;
  }
  bins_keys_of(bins, values, size, keys);
  lookup.keys = NEW(worker, uint32_t, size);
  for (size_t i = 0; i < size; i++) {
    const size_t bin = keys[i] >> 8;
    const bool stray = i < lookup.span && !bins->atomic &&
                       !bin_is_divisible(bins, bin) &&
                       values[i] != bins->low[bin];
    lookup.keys[i] = keys[i] | (stray ? STRAY : 0);
  }
  release(worker, values);
  release(worker, keys);
  return lookup;
}

void lookup_find_shared(const Lookup *lookup, const Bins *bins, bool *shared) {
  for (size_t i = 1; i < lookup->span; i++) {
    const size_t bin = (uint16_t)lookup->keys[i] >> 8;
    shared[bin] |=
        lookup->keys[i] == lookup->keys[i - 1] && bin_is_divisible(bins, bin);
  }
}

VECTORISED void lookup_keys(const Lookup *lookup, const Column *column,
                            size_t start, size_t count, uint16_t *keys,
                            atomic_bool *mixed) {
  int buffer[BIN_BLOCK];
  uint32_t offsets[BIN_BLOCK];
  const int *values = whole_block(column, start, count, buffer);
  if (values == NULL) {
    return;
  }
  const Lookup table = *lookup;
  SIMD for (size_t i = 0; i < count; i++) {
    const uint32_t offset = (uint32_t)values[i] - (uint32_t)table.least;
    offsets[i] = offset < table.span ? offset : table.span;
  }
#pragma GCC unroll 4
  for (size_t i = 0; i < count; i++) {
    const uint32_t key = table.keys[offsets[i]];
    keys[i] = (uint16_t)key;
    if (__builtin_expect(key >= STRAY, 0)) {
      atomic_store_explicit(&mixed[keys[i] >> 8], true, memory_order_relaxed);
    }
  }
}
