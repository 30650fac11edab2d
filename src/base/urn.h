// Shares out random draws among groups of items, without making each draw.
#ifndef DTREE_BASE_URN_H
#define DTREE_BASE_URN_H

#include "base/random.h"

typedef struct {
  double items, draws; // those not yet shared out
  bool replace;
} Urn;

// Whether there are far too many items to draw one by one.
INLINE bool urn_pays(size_t items, size_t groups) {
  return items > max_size(1000000, 20 * groups);
}

// Takes a group of `own` items out, and returns how many draws fell on them:
// a binomial number with replacement, and a hypergeometric one without.
double urn_take(Urn *urn, double own, Random *random);

#endif
