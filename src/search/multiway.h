// A branch for each declared level of a factor.
#ifndef DTREE_SEARCH_MULTIWAY_H
#define DTREE_SEARCH_MULTIWAY_H

#include "search/search.h"

// Two branches must have min_leaf rows; with `every_branch`, all that have any.
void multiway_propose(Worker *worker, const Search *search, int variable,
                      bool every_branch, Proposal *proposal);

// Writes out the levels, which are left empty until the proposal wins.
void multiway_settle(Worker *worker, const Search *search, Proposal *proposal);

#endif
