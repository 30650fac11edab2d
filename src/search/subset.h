// The best division of a factor's levels into two sets.
#ifndef DTREE_SEARCH_SUBSET_H
#define DTREE_SEARCH_SUBSET_H

#include "search/search.h"

// With three or more classes, every subset of up to this many levels is tried.
enum { MOST_EXHAUSTIVE_LEVELS = 12 };

// Proposes nothing if the best gain is clearly short of `floor`.
void subset_propose(Worker *worker, const Search *search, int variable,
                    double floor, Proposal *proposal);

#endif
