#include "model/route.h"

void shares_of_weights(double *weights, int branches) {
  double total = 0;
  for (int branch = 0; branch < branches; branch++) {
    total += weights[branch];
  }
  for (int branch = 0; branch < branches; branch++) {
    const double share = weights[branch] / total;
    weights[branch] = share > 1e-6 ? share : 0;
  }
}

// Pushes the children last first, so that they are visited in order.
static void fan_out(Worker *worker, Visit from, Stack *pending) {
  const Node *children = from.node->children;
  double total = 0;
  for (int branch = 0; branch < from.node->branches; branch++) {
    total += children[branch].weight;
  }
  for (int branch = from.node->branches - 1; branch >= 0; branch--) {
    if (children[branch].weight > 0) {
      const double share = from.share * (children[branch].weight / total);
      PUSH(worker, pending, Visit) =
          (Visit){&children[branch], share, from.row, VIA_FRACTION};
    }
  }
}

void route_row(Worker *worker, const Tree *tree, const Frame *frame, size_t row,
               bool every_node, Stack *visits) {
  Stack pending = {0};
  Visit at = {tree->root, 1, (uint32_t)row, VIA_OBSERVED};
  size_t steps = 0;
  for (;; steps++) {
    if (every_node || at.node->branches == 0) {
      PUSH(worker, visits, Visit) = at;
    }
    if (at.node->branches > 0) {
      const int branch =
          node_branch(at.node, tree->fractional, frame, row, &at.via);
      if (branch != NO_BRANCH) {
        at.node = &at.node->children[branch];
        continue;
      }
      fan_out(worker, at, &pending);
    }
    if (pending.size == 0) {
      break;
    }
    at = POP(&pending, Visit);
  }
  release(worker, pending.items);
  worker_tick(worker, 4 * steps + 1);
}
