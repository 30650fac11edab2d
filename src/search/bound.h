// The most that a cut inside a bin could gain, from the bin's totals alone.
#ifndef DTREE_SEARCH_BOUND_H
#define DTREE_SEARCH_BOUND_H

#include "search/cuts.h"

// The bin before cut k is bounded by (sqrt(ends[k]) + sqrt(sway[k]))^2 + extra,
// which is never less than the gain at either of its ends.
typedef struct {
  double *ends, *sway;
  double extra;
  double most; // bounds every bin
} Bounds;

// `cuts` holds the slots of `table` and nothing else.
Bounds bounds_make(Worker *worker, const Search *search, const Cuts *cuts,
                   const double *table);

INLINE void bounds_release(Worker *worker, Bounds *bounds) {
  release(worker, bounds->ends);
}

INLINE bool bound_reaches(const Bounds *bounds, size_t cut, double gain) {
  const double ends = bounds->ends[cut];
  const double sway = bounds->sway[cut];
  const double short_by = gain - bounds->extra - ends - sway;
  return !(short_by > 0) || 4 * (ends / short_by) * sway >= short_by;
}

#endif
