// Everything that decides how a tree grows, but for its rows and its seed.
#ifndef DTREE_GROW_PLAN_H
#define DTREE_GROW_PLAN_H

#include "grow/rule.h"

typedef struct {
  Problem problem;
  const Rule *rule;
  SearchPath path;
  double max_depth, max_leaves; // may be INFINITY
  double min_split, min_gain;
  size_t max_features;
  bool draws_again; // if the predictors drawn offer no split

  // Optional; called on any thread as each leaf that has cases is finished.
  void (*on_leaf)(Worker *worker, Node *leaf, const Search *search, void *data);
  void *leaf_data;
} Plan;

#endif
