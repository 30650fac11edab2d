// The key of every whole number in a column's range. Counts, codes and factors
// are then coded by one load each.
#ifndef DTREE_DATA_LOOKUP_H
#define DTREE_DATA_LOOKUP_H

#include "data/bins.h"

typedef struct {
  int least;
  uint32_t span;
  uint32_t *keys; // by value, then for missing; NULL if the column has no table
} Lookup;

Lookup lookup_make(Worker *worker, const Bins *bins, const Column *column,
                   size_t rows);

// Whether two of the range's numbers in this divisible bin share a key.
void lookup_find_shared(const Lookup *lookup, const Bins *bins, bool *shared);

// As bins_keys(). Marks as `mixed` each bin with a lone value that gets
// another.
void lookup_keys(const Lookup *lookup, const Column *column, size_t start,
                 size_t count, uint16_t *keys, atomic_bool *mixed);

#endif
