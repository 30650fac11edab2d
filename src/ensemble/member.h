// A grown tree on its way to the caller.
#ifndef DTREE_ENSEMBLE_MEMBER_H
#define DTREE_ENSEMBLE_MEMBER_H

#include "model/flat.h"

// All that an ensemble keeps of a tree.
typedef struct {
  Flat flat;     // compact
  double *gains; // by predictor
  int width;     // of a value
} Member;

// Releases the tree.
Member member_of(Worker *worker, Tree *tree, int predictors);
void member_release(Worker *worker, Member *member);

// Takes each member in turn, on the calling thread.
typedef struct {
  void (*take)(Worker *worker, size_t index, const Member *member, void *data);
  void *data;
} Harvest;

#endif
