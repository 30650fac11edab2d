// CHAID's tests.
#ifndef DTREE_SEARCH_SIGNIFICANCE_H
#define DTREE_SEARCH_SIGNIFICANCE_H

#include "search/search.h"

typedef struct {
  double statistic, log_p;
} Test;

// Do the groups differ? By chi-square for classes, and F for a number. `whole`
// is scratch space for one set of statistics.
Test test_groups(const Search *search, const double *const *groups,
                 size_t count, double *whole);

typedef enum { SCALE_NOMINAL, SCALE_ORDINAL, SCALE_FLOATING } Scale;

// The log of Bonferroni's multiplier, for `categories` merged into `groups`.
double log_bonferroni(Worker *worker, Scale scale, bool exhaustive,
                      size_t categories, size_t groups);

#endif
