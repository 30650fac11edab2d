// Sends each of a node's cases to a branch.
#ifndef DTREE_GROW_ASSIGN_H
#define DTREE_GROW_ASSIGN_H

#include "search/search.h"

typedef struct {
  size_t cases;
  int branches;
  int *branch; // by case; NO_BRANCH if it is shared among them all
  size_t *own; // by branch: the cases that are not shared
  size_t shared;
  double *shares; // by branch, if any case is shared
} Assignment;

// By the split alone, so that cases it cannot place count as shared.
Assignment assign_by_split(Worker *worker, const Search *search,
                           const Split *split, int branches);

// Deals with those cases by the problem's method. The node has its surrogates,
// and gets a missing route if this needs one.
void assign_the_rest(Worker *worker, const Search *search, Node *node,
                     Assignment *assignment);

void assignment_release(Worker *worker, Assignment *assignment);

#endif
