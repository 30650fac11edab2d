// Gathers the predictors' proposals at one node, by the cheapest path.
#ifndef DTREE_GROW_BALLOT_H
#define DTREE_GROW_BALLOT_H

#include "grow/plan.h"

// Whether a node would be searched from a table of all the predictors.
bool ballot_wants_table(const Plan *plan, const Search *search);

// Gives the search the table or lists that it should have, if it lacks them.
void ballot_prepare(Worker *worker, const Plan *plan, Search *search);

// With `complete`, even predictors that cannot win make their best proposal.
// Returns how many cases had to be sorted out of bins.
size_t ballot_gather(Worker *worker, const Plan *plan, const Search *search,
                     const Ballot *ballot, bool complete);

// Chooses, and writes the settled winner. Returns why not, if there is none.
Stop ballot_decide(Worker *worker, const Plan *plan, const Search *search,
                   const Ballot *ballot, Proposal *winner);

#endif
