// Bounds on the best gains of several sorted predictors at once. Most lose by
// far, and then need no scan of their own.
#ifndef DTREE_SEARCH_SKIM_H
#define DTREE_SEARCH_SKIM_H

#include "search/search.h"

enum { SKIM_LISTS = 4 };

INLINE bool skim_applies(const Search *search) {
  const Objective *objective = &search->problem->objective;
  return search->lists.entries != NULL && !objective->by_class &&
         objective->criterion == CRITERION_SQUARES;
}

// Writes the most that a cut could gain in each of SKIM_LISTS of the search's
// lists, none of which may have missing values.
void skim_lists(const Search *search, const uint32_t *const *lists,
                double *at_most);

#endif
