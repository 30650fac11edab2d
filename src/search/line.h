// A predictor laid out in order, and the choice of a cut along it.
#ifndef DTREE_SEARCH_LINE_H
#define DTREE_SEARCH_LINE_H

#include "search/cuts.h"

// One predictor's known values in order: slots, some of them opened into
// entries, or with no table just entries.
typedef struct {
  int variable, direction;
  const double *table;
  size_t bins;
  const uint32_t *opened; // by bin, how many entries it has; or NULL
  const uint32_t *entries;
  size_t known;           // entries
  const uint32_t *inside; // by slot, the cuts within it, if slots are stretches

  // The statistics of the missing (or NULL), and of the cases being split.
  const double *missing, *total;
  double *scratch;
  int routes; // 2 if the missing are tried on each side
  double min_side, margin;
} Line;

// From a table or, if that is NULL, from the entries of all a node's cases.
// The caller releases `scratch`.
Line line_of(Worker *worker, const Search *search, int variable,
             const double *table, const uint32_t *entries);

// Returns the best gain. Route 0 puts the missing after the last group, where
// the last cut parts them from the rest. Route 1 puts them before the first.
double line_score(Worker *worker, const Search *search, const Line *line,
                  int route, Cuts *cuts);

// Proposes nothing if the best gain is clearly short of `floor`.
void line_choose(Worker *worker, const Search *search, const Line *line,
                 double floor, Proposal *proposal);

#endif
