// A sparse linear combination of predictors along which the response changes.
#ifndef DTREE_SEARCH_DIRECTION_H
#define DTREE_SEARCH_DIRECTION_H

#include "search/search.h"

enum { MOST_TERMS = 5 };

typedef struct {
  int terms; // 0 unless at least two earn a place
  int variable[MOST_TERMS];
  double coefficient[MOST_TERMS];
} Direction;

// Fits the response, or class `target` against the rest, from those of the
// `count` predictors in `variables` that may join a linear split.
Direction direction_fit(Worker *worker, const Search *search,
                        const int *variables, size_t count, int target);

#endif
