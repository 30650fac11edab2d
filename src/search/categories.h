// The statistics of each level, or bin, that a node holds.
#ifndef DTREE_SEARCH_CATEGORIES_H
#define DTREE_SEARCH_CATEGORIES_H

#include "search/search.h"

// The known categories come first, ascending. Missing values follow as one more
// if there are any, and `count` includes them if their route is being learned.
typedef struct {
  int variable;
  size_t known, count;
  int *code; // a level or bin, from 0
  double *stats;
  double unknown; // rows
  double *total;  // of the first `count`
} Categories;

Categories categories_make(Worker *worker, const Search *search, int variable);

INLINE void categories_release(Worker *worker, Categories *categories) {
  release(worker, categories->total);
  release(worker, categories->code);
}

// Proposes the split that sends category i to branch[i].
void categories_propose(Worker *worker, const Categories *categories,
                        const int *branch, int branches, Proposal *proposal);

#endif
