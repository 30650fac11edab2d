// Hands a node's cases, and its sorted lists, down to its children in order.
//
// In a plain two-way split the larger child takes over the parent's memory.
// Otherwise each child has its own cases, and then its part of the shared ones.
#ifndef DTREE_GROW_PARTITION_H
#define DTREE_GROW_PARTITION_H

#include "grow/assign.h"

INLINE bool partition_is_plain(const Assignment *assignment) {
  return assignment->branches == 2 && assignment->shared == 0;
}

INLINE int partition_smaller(const Assignment *assignment) {
  return assignment->own[1] <= assignment->own[0];
}

INLINE bool takes_shares(const Assignment *assignment, int branch) {
  return assignment->shared > 0 && assignment->shares[branch] > 0;
}

// Gives each child its cases. An empty child gets none.
void partition_cases(Worker *worker, Search *parent,
                     const Assignment *assignment, Search *const *children);

// Gives lists to the children that are not NULL.
void partition_lists(Worker *worker, Search *parent,
                     const Assignment *assignment, Search *const *children);

#endif
