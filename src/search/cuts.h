// The one scan. Groups of cases are laid out in order, from sorted entries or
// a table's slots or both, and the cut after each group is scored.
#ifndef DTREE_SEARCH_CUTS_H
#define DTREE_SEARCH_CUTS_H

#include "search/search.h"

static const uint32_t AT_SLOT = 1U << 30;

// Ties nest three deep (cuts, routes, predictors), and bounds are rounded too.
static const double TIES_IN_REACH = 4;

// Each side's terms over its weight, added, with one division.
#define SQUARES_PURITY(first_terms, first, second_terms, second)               \
  (((first_terms) * (second) + (second_terms) * (first)) / ((first) * (second)))

// Cut 0 comes before the first group. The arrays describe each cut's first
// side, and are padded for vector loops.
typedef struct {
  size_t size;
  double *weight, *count, *sum;
  double *squares; // of the slot just before the cut
  // By class, each side's class terms. Under the absolute criterion, its
  // purity.
  double *first_terms, *second_terms;
  double *gain;
  uint32_t *at;    // the group before the cut: an entry, or AT_SLOT + its slot
  double *running; // the statistics of everything laid out so far
  const double *total; // of both sides
  double parent;       // the purity of both sides
  size_t first, end;   // the cuts that leave both sides enough rows
} Cuts;

// Room for `groups` groups.
Cuts cuts_reserve(Worker *worker, const Search *search, size_t groups);

INLINE void cuts_release(Worker *worker, Cuts *cuts) {
  release(worker, cuts->running);
}

// Starts again, with `base` (or nothing, if NULL) already on the first side.
void cuts_begin(const Search *search, Cuts *cuts, const double *base,
                const double *total);

// A group for each distinct value.
void cuts_add_entries(const Search *search, Cuts *cuts, const uint32_t *entries,
                      size_t count);

// A group for each slot from `first` up to `end` that has cases.
void cuts_add_slots(const Search *search, Cuts *cuts, const double *table,
                    size_t first, size_t end);

// Scores the cuts from `first` up to `end`. Returns the best gain, or
// -INFINITY.
double cuts_score_between(const Search *search, Cuts *cuts, size_t first,
                          size_t end);

// The same for the cuts that leave each side `min_side` rows and, with a
// `direction`, are monotone.
double cuts_score(const Search *search, Cuts *cuts, double min_side,
                  int direction);

// The first cut that ties with `best`.
INLINE size_t cuts_locate(const Search *search, const Cuts *cuts, double best) {
  const double enough = best - search->tolerance;
  size_t cut = cuts->first;
  while (cuts->gain[cut] < enough) {
    cut++;
  }
  return cut;
}

#endif
