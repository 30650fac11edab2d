// A node's statistics, totalled by code. A predictor has a slot for each bin
// and then one for missing values.
#ifndef DTREE_SEARCH_TABLE_H
#define DTREE_SEARCH_TABLE_H

#include "search/search.h"

INLINE size_t table_size(const Problem *problem) {
  return problem->codes->slots * problem->objective.lanes;
}

// The table of every predictor.
double *table_make(Worker *worker, const Search *search);

// Turns a parent's table into that of the sibling of `child`.
void table_subtract(const Problem *problem, double *parent,
                    const double *child);

// One predictor's slots in the search's table.
INLINE const double *table_part(const Search *search, int variable) {
  const Problem *problem = search->problem;
  return search->table + problem->codes->columns[variable].first_slot *
                             problem->objective.lanes;
}

enum { TABLE_GROUP = 4 };

// Makes the slots of up to TABLE_GROUP predictors, to be released.
void table_columns(Worker *worker, const Search *search, const int *variables,
                   size_t count, double **tables);

// One predictor's slots: part of the search's table, or else made here and also
// returned in `owned`, to be released.
const double *table_column(Worker *worker, const Search *search, int variable,
                           double **owned);

// The slots of a factor that has too many levels to code: one for each.
double *table_of_levels(Worker *worker, const Search *search, int variable);

#endif
