// CHAID's split of one predictor: its categories, merged until they differ.
#ifndef DTREE_SEARCH_MERGE_H
#define DTREE_SEARCH_MERGE_H

#include "search/search.h"

// Log p-values this close, relatively, differ only by rounding.
static const double SAME_LOG_P = 1e-10;

void merge_propose(Worker *worker, const Search *search, int variable,
                   Proposal *proposal);

#endif
