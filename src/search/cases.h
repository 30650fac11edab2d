// Loads a node's cases from the response, and totals them.
#ifndef DTREE_SEARCH_CASES_H
#define DTREE_SEARCH_CASES_H

#include "search/search.h"

// Room for `size` cases, with the arrays that `like` has.
Cases cases_like(Worker *worker, const Cases *like, size_t size);

// Starts the search at a root.
Search search_root(Worker *worker, const Problem *problem,
                   const Sample *sample);

// Starts the search at a child, which has no cases yet.
INLINE Search search_below(const Search *parent) {
  return (Search){.problem = parent->problem,
                  .grid = parent->grid,
                  .lower = parent->lower,
                  .upper = parent->upper,
                  .training_rows = parent->training_rows,
                  .sorts = parent->sorts};
}

// Fills in the totals, impurity and tolerance of a search that has its cases
// and grid, first replacing the grid if it is too coarse for this node.
void search_summarise(Worker *worker, Search *search);

void search_release(Worker *worker, Search *search);

// The moments of case i. `weights` is case_weights().
INLINE void add_moments(double *stats, const Cases *cases,
                        const double *weights, size_t i, size_t lanes) {
  const double sum = cases->sum[i];
  const double weight = one_or(weights, i);
  if (lanes == WIDE_LANES) {
    const double squares = weights == NULL ? sum * sum : sum * sum / weight;
    AT4(stats) += (Double4){weight, sum, squares, one_or(cases->count, i)};
  } else {
    AT2(stats) += (Double2){weight, sum};
  }
}

INLINE void add_class(double *stats, const Cases *cases, const double *weights,
                      size_t i) {
  const double weight = one_or(weights, i);
  AT2(stats) += (Double2){weight, one_or(cases->count, i)};
  stats[FIRST_CLASS + cases->label[i]] += weight;
}

INLINE void add_case(const Search *search, double *stats, size_t i) {
  const Cases *cases = &search->cases;
  const Objective *objective = &search->problem->objective;
  if (objective->by_class) {
    add_class(stats, cases, case_weights(cases), i);
  } else {
    add_moments(stats, cases, case_weights(cases), i, objective->lanes);
  }
}

// Adds the cases that some entries of a list name.
void add_entries(const Search *search, double *stats, const uint32_t *entries,
                 size_t count);

#endif
