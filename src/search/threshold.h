// The exact best cut of a number or an ordered factor.
#ifndef DTREE_SEARCH_THRESHOLD_H
#define DTREE_SEARCH_THRESHOLD_H

#include "search/search.h"

// What a predictor's slots alone reveal of its best gain.
typedef struct {
  double at_least, at_most;
} Survey;

Survey threshold_survey(Worker *worker, const Search *search, int variable,
                        const double *table);

// Proposes nothing if the best gain is clearly short of `floor`. Without slots,
// it works from the cases in order.
void threshold_propose(Worker *worker, const Search *search, int variable,
                       const Track *track, double floor, Proposal *proposal);

// C4.5's variant: each side needs a share of the known rows, and a later cut
// must lead by more than `margin`.
void threshold_propose_c45(Worker *worker, const Search *search, int variable,
                           double margin, Proposal *proposal);

// The same for all of a node's cases in any order; the variable is left unset.
void threshold_of_entries(Worker *worker, const Search *search,
                          const uint32_t *entries, double floor,
                          Proposal *proposal);

// Reads the values beside a proposed cut, and places it between them.
void threshold_settle(const Search *search, Proposal *proposal);

#endif
