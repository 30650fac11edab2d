// Splits that are pruned together form a block, whose complexity is its gain
// per added leaf. Working upwards, a node's block absorbs each block below that
// is at least as strong, since that one could not go first.
#include "prune/complexity.h"

// Risks and complexities this close, relatively, differ only by rounding.
static const double SAME_RISK = 1e-12;
static const double SAME_COMPLEXITY = 1e-9;

// Blocks wait in a skew heap, strongest on top.
typedef struct Link {
  double gain, leaves, strength;
  struct Link *left, *right;
} Link;

static Link *meld(Link *a, Link *b) {
  Link *top = NULL;
  Link **hole = &top;
  while (a != NULL && b != NULL) {
    Link *stronger = a->strength >= b->strength ? a : b;
    b = stronger == a ? b : a;
    a = stronger->right;
    stronger->right = stronger->left;
    *hole = stronger;
    hole = &stronger->left;
  }
  *hole = a != NULL ? a : b;
  return top;
}

double node_risk(const Tree *tree, const Node *node, Yardstick yardstick) {
  if (yardstick.metric != METRIC_ERROR && yardstick.metric != METRIC_COST) {
    // A prediction clipped to keep it monotone has this much more error.
    double excess = 0;
    for (int k = 0; k < tree->width; k++) {
      excess += (node->value[k] - node->observed[k]) *
                (node->value[k] - node->observed[k]);
    }
    return node->weight * (node->impurity + excess);
  }
  const double *costs =
      yardstick.metric == METRIC_COST ? yardstick.costs : NULL;
  const int decision = decide_class(node->value, 1, tree->width, costs);
  double risk = 0;
  for (int k = 0; k < tree->width; k++) {
    risk += node->observed[k] * decision_cost(k, decision, tree->width, costs);
  }
  return node->weight * risk;
}

static double split_gain(const Tree *tree, const Node *node,
                         Yardstick yardstick) {
  const double risk = node_risk(tree, node, yardstick);
  double gain = risk;
  for (int branch = 0; branch < node->branches; branch++) {
    gain -= node_risk(tree, &node->children[branch], yardstick);
  }
  return gain > SAME_RISK * risk ? gain : 0;
}

double *complexity_by_node(Worker *worker, const Tree *tree,
                           Yardstick yardstick) {
  double *complexity = ZEROS(worker, double, tree->size);
  Link *links = NEW(worker, Link, tree->size);
  Link **below = ZEROS(worker, Link *, tree->size);
  for (size_t id = tree->size; id-- > 0;) {
    const Node *node = tree->nodes[id];
    if (node->branches == 0) {
      continue;
    }
    Link link = {.gain = split_gain(tree, node, yardstick),
                 .leaves = node->branches - 1};
    Link *heap = below[id];
    for (; heap != NULL && heap->strength * link.leaves >= link.gain;
         heap = meld(heap->left, heap->right)) {
      link.gain += heap->gain;
      link.leaves += heap->leaves;
    }
    complexity[id] = link.strength = link.gain / link.leaves;
    link.left = heap;
    links[id] = link;
    if (node->parent != NULL) {
      below[node->parent->id] = meld(below[node->parent->id], &links[id]);
    }
    worker_tick(worker, 16 * (size_t)tree->width);
  }
  for (size_t id = 1; id < tree->size; id++) {
    complexity[id] =
        smaller(complexity[id], complexity[tree->nodes[id]->parent->id]);
  }
  release(worker, links);
  release(worker, (void *)below);
  return complexity;
}

Path complexity_path(Worker *worker, const Tree *tree, Yardstick yardstick,
                     double *complexity) {
  Ranked *splits = NEW(worker, Ranked, tree->size);
  size_t count = 0;
  double least_risk = 0;
  for (uint32_t id = 0; id < tree->size; id++) {
    const Node *node = tree->nodes[id];
    if (complexity[id] > 0) {
      splits[count++] = (Ranked){-complexity[id], id};
    } else if (id == 0 || complexity[node->parent->id] > 0) {
      least_risk += node_risk(tree, node, yardstick);
    }
  }
  sort_by_value(worker, splits, count);

  Path path = {.size = 1, .penalty = ZEROS(worker, double, 3 * (count + 1))};
  path.leaves = path.penalty + count + 1;
  path.risk = path.leaves + count + 1;
  path.leaves[0] = 1;
  double penalty = INFINITY;
  for (size_t i = 0; i < count; i++) {
    const Node *node = tree->nodes[splits[i].index];
    if (-splits[i].value < penalty * (1 - SAME_COMPLEXITY)) {
      penalty = path.penalty[path.size - 1] = -splits[i].value;
      path.leaves[path.size] = path.leaves[path.size - 1];
      path.size++;
    }
    complexity[node->id] = penalty;
    path.leaves[path.size - 1] += node->branches - 1;
    path.risk[path.size - 2] += split_gain(tree, node, yardstick);
  }
  // Each step's gain is added from the largest tree down, small terms first.
  path.risk[path.size - 1] = least_risk;
  for (size_t step = path.size - 1; step-- > 0;) {
    path.risk[step] += path.risk[step + 1];
  }
  release(worker, splits);
  return path;
}

void prune_at_penalty(Worker *worker, Tree *tree, const double *complexity,
                      double penalty) {
  for (size_t id = 0; id < tree->size; id++) {
    if (tree->nodes[id]->branches > 0 &&
        complexity[id] <= penalty * (1 + SAME_RISK)) {
      node_collapse(tree->nodes[id], STOP_PRUNED);
    }
  }
  tree_index(worker, tree);
}
