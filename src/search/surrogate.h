// Splits on other predictors that best imitate a chosen split.
#ifndef DTREE_SEARCH_SURROGATE_H
#define DTREE_SEARCH_SURROGATE_H

#include "search/search.h"

enum { MOST_SURROGATES = 5 };

// `branch` is each case's by the primary split, or NO_BRANCH. Writes the
// surrogates best first, and returns how many.
int surrogates_find(Worker *worker, const Search *search, const Split *primary,
                    const int *branch, int branches, Split *surrogates);

#endif
