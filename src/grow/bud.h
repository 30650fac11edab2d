// A node that may yet be split, and the two things that can be done with it.
#ifndef DTREE_GROW_BUD_H
#define DTREE_GROW_BUD_H

#include "base/random.h"
#include "grow/plan.h"

// One tree's growth.
typedef struct {
  const Plan *plan;
  Tree *tree;
  int **decks; // by worker: the predictors, in order between draws
} Growth;

typedef struct {
  Node *node;
  Search search;
  Random random;
  Proposal choice;
  size_t serial; // best-first growth breaks ties by age
} Bud;

// NULL if the root is a leaf already.
Bud *bud_root(Worker *worker, Growth *growth, const Sample *sample,
              Random random);

// Chooses the bud's split, or ends it as a leaf and returns false.
bool bud_examine(Worker *worker, Growth *growth, Bud *bud);

// Makes the chosen split and ends the bud. Pushes the children that may split
// in turn, the smaller of two last.
void bud_divide(Worker *worker, Growth *growth, Bud *bud, Stack *buds);

void bud_end_as_leaf(Worker *worker, Growth *growth, Bud *bud, Stop why);

#endif
