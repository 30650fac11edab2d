// The one grower.
#ifndef DTREE_GROW_GROW_H
#define DTREE_GROW_GROW_H

#include "base/random.h"
#include "grow/plan.h"

// The tree is the same for any number of threads. `random` matters only if the
// plan draws predictors.
Tree *grow_tree(Worker *worker, const Plan *plan, const Sample *sample,
                Random random);

#endif
