// Bounds on the best gains of several predictors at once. Most lose by far, and
// then need no scan of their own.
#ifndef DTREE_SEARCH_SKIM_H
#define DTREE_SEARCH_SKIM_H

#include "search/search.h"

enum { SKIM_WIDTH = 4 };

INLINE bool skim_applies(const Objective *objective) {
  return !objective->by_class && objective->criterion == CRITERION_SQUARES;
}

// Writes the most that a cut could gain on each of SKIM_WIDTH tracks, which are
// all lists or all slots. None may have a missing value, or a bin that a cut
// could divide.
void skim_tracks(const Search *search, const Track *tracks, double *at_most);

#endif
