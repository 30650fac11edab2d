// A long list's known entries, totalled a stretch at a time. The stretches
// serve as slots, so that bounds can spare most entries the scan.
#ifndef DTREE_SEARCH_STRETCH_H
#define DTREE_SEARCH_STRETCH_H

#include "search/search.h"

// No tie spans two stretches.
typedef struct {
  size_t count;
  double *table;
  uint32_t *start;  // count + 1 of them
  uint32_t *inside; // the cuts within each
} Stretches;

bool stretches_pay(const Search *search, int variable, size_t known);

Stretches stretches_make(Worker *worker, const Search *search,
                         const uint32_t *entries, size_t known);

INLINE void stretches_release(Worker *worker, Stretches *stretches) {
  release(worker, stretches->table);
  release(worker, stretches->start);
}

#endif
