#include "prune/holdout.h"

// An improvement below this share of the loss is rounding.
static const double SAME_LOSS = 1e-11;

static bool improves(const Scorer *scorer, double loss, double on) {
  return loss < on - SAME_LOSS * larger(on, scorer->loss[0]);
}

// Enters or removes the present leaves under a node.
static void enter_leaves(Worker *worker, Scorer *scorer, const Node *top,
                         double sign) {
  Stack pending = {0};
  PUSH(worker, &pending, const Node *) = top;
  while (pending.size > 0) {
    const Node *node = POP(&pending, const Node *);
    if (node->branches == 0) {
      scorer_enter(scorer, node, sign);
    }
    for (int branch = 0; branch < node->branches; branch++) {
      PUSH(worker, &pending, const Node *) = &node->children[branch];
    }
    worker_tick(worker, 8);
  }
  release(worker, pending.items);
}

void prune_reduced_error(Worker *worker, Tree *tree, Scorer *scorer) {
  enter_leaves(worker, scorer, tree->root, 1);
  for (size_t id = tree->size; id-- > 0;) {
    Node *node = tree->nodes[id];
    if (node->branches == 0) {
      continue;
    }
    const double as_subtree = scorer_loss(scorer);
    enter_leaves(worker, scorer, node, -1);
    scorer_enter(scorer, node, 1);
    if (improves(scorer, as_subtree, scorer_loss(scorer))) {
      scorer_enter(scorer, node, -1);
      enter_leaves(worker, scorer, node, 1);
    } else {
      node_collapse(node, STOP_PRUNED);
    }
  }
  tree_index(worker, tree);
}

void prune_early(Worker *worker, Tree *tree, Scorer *scorer) {
  scorer_enter(scorer, tree->root, 1);
  for (size_t id = 0; id < tree->size; id++) {
    Node *node = tree->nodes[id];
    if (node->branches == 0) {
      continue;
    }
    if (id > 0 && node->parent->branches == 0) {
      node_collapse(node, STOP_PRUNED);
      continue;
    }
    const double as_leaf = scorer_loss(scorer);
    scorer_split(scorer, node, 1);
    if (!improves(scorer, scorer_loss(scorer), as_leaf)) {
      scorer_split(scorer, node, -1);
      node_collapse(node, STOP_PRUNED);
    }
  }
  tree_index(worker, tree);
}
