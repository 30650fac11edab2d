// Splits on a linear combination of predictors.
#ifndef DTREE_SEARCH_LINEAR_H
#define DTREE_SEARCH_LINEAR_H

#include "search/search.h"

// Proposes the best linear split found among `variables`, already settled, if
// it gains clearly more than `to_beat`.
void linear_propose(Worker *worker, const Search *search, const int *variables,
                    size_t count, double to_beat, Proposal *proposal);

#endif
