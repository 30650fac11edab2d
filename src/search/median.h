// Medians and absolute deviations, for the absolute criterion.
#ifndef DTREE_SEARCH_MEDIAN_H
#define DTREE_SEARCH_MEDIAN_H

#include "base/sort.h"
#include "search/cuts.h"

// Ranks the cases by response, and returns their total deviation from the
// median.
double ranking_make(Worker *worker, Search *search);

// Fills in the purities of cuts that hold the first `known` entries. The rest
// of the node's entries join branch `missing`, or with NO_BRANCH are left out.
void median_terms(Worker *worker, const Search *search, Cuts *cuts,
                  const uint32_t *entries, size_t known, int missing);

#endif
