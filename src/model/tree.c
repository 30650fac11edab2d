#include "model/tree.h"

Tree *tree_new(Worker *worker, int width, bool fractional) {
  Tree *tree = NEW(worker, Tree, 1);
  *tree = (Tree){.width = width,
                 .fractional = fractional,
                 .arenas = ZEROS(worker, Arena, worker->context->threads)};
  tree->root = TREE_NEW(worker, tree, Node, 1);
  *tree->root = (Node){0};
  return tree;
}

void tree_release(Worker *worker, Tree *tree) {
  for (int id = 0; id < worker->context->threads; id++) {
    arena_release(worker, &tree->arenas[id]);
  }
  release(worker, tree->arenas);
  release(worker, tree->nodes);
  release(worker, tree);
}

void tree_sprout(Worker *worker, Tree *tree, Node *node, int branches) {
  node->branches = branches;
  node->children = TREE_NEW(worker, tree, Node, branches);
  for (int branch = 0; branch < branches; branch++) {
    // Field by field, since compilers clear a struct with a slow string store.
    Node *child = &node->children[branch];
    child->parent = node;
    child->children = NULL;
    child->splits = NULL;
    child->branches = child->surrogates = child->id = child->origin = 0;
    child->depth = node->depth + 1;
    child->stop = STOP_NONE;
    child->n = child->weight = child->impurity = 0;
    child->observed = child->value = NULL;
  }
}

static Node *next_in_order(Node *node) {
  if (node->branches > 0) {
    return node->children;
  }
  for (; node->parent != NULL; node = node->parent) {
    if (node + 1 < node->parent->children + node->parent->branches) {
      return node + 1;
    }
  }
  return NULL;
}

Tree *tree_of_shape(Worker *worker, const int *branches, size_t size, int width,
                    bool fractional) {
  Tree *tree = tree_new(worker, width, fractional);
  tree->nodes = NEW(worker, Node *, size);
  size_t promised = 1;
  for (Node *node = tree->root; node != NULL; node = next_in_order(node)) {
    const int count = size > 0 ? branches[tree->size] : -1;
    if (count < 0 || count == 1 || (size_t)count > size - promised) {
      worker_fail(worker, STATUS_DAMAGED_MODEL);
    }
    node->id = (int)tree->size;
    tree->nodes[tree->size++] = node;
    if (count > 0) {
      tree_sprout(worker, tree, node, count);
      promised += (size_t)count;
    }
  }
  if (tree->size < size) {
    worker_fail(worker, STATUS_DAMAGED_MODEL);
  }
  return tree;
}

void tree_index(Worker *worker, Tree *tree) {
  const bool first_time = tree->nodes == NULL;
  Stack nodes = {tree->nodes, 0, tree->size};
  for (Node *node = tree->root; node != NULL; node = next_in_order(node)) {
    node->id = (int)nodes.size;
    node->origin = first_time ? node->id : node->origin;
    PUSH(worker, &nodes, Node *) = node;
    for (int branch = 0; branch < node->branches; branch++) {
      node->children[branch].parent = node;
      node->children[branch].depth = node->depth + 1;
    }
  }
  tree->nodes = nodes.items;
  tree->size = nodes.size;
}

Tree *tree_stump(Worker *worker, const Tree *tree) {
  Tree *stump = tree_new(worker, tree->width, false);
  const Node *root = tree->root;
  *stump->root =
      (Node){.stop = STOP_PRUNED,
             .n = root->n,
             .weight = root->weight,
             .impurity = root->impurity,
             .observed = TREE_NEW(worker, stump, double, tree->width),
             .value = TREE_NEW(worker, stump, double, tree->width)};
  for (int k = 0; k < tree->width; k++) {
    stump->root->observed[k] = root->observed[k];
    stump->root->value[k] = root->value[k];
  }
  tree_index(worker, stump);
  return stump;
}

int node_largest_branch(const Node *node) {
  int largest = 0;
  for (int branch = 1; branch < node->branches; branch++) {
    if (node->children[branch].n > node->children[largest].n) {
      largest = branch;
    }
  }
  return largest;
}

double *tree_shrunk_values(Worker *worker, const Tree *tree, double shrink) {
  const size_t width = (size_t)tree->width;
  double *values = NEW(worker, double, tree->size *width);
  for (size_t id = 0; id < tree->size; id++) {
    const Node *node = tree->nodes[id];
    const Node *parent = node->parent;
    for (size_t k = 0; k < width; k++) {
      double value = node->value[k];
      if (parent != NULL && shrink > 0) {
        value = values[(size_t)parent->id * width + k] +
                (value - parent->value[k]) / (1 + shrink / parent->n);
      }
      values[id * width + k] = value;
    }
  }
  return values;
}

// Rounding must not break a tie, or an export could decide differently.
static const double SAME_PROBABILITY = 1e-12;

static double expected_loss(const double *prob, size_t stride, int classes,
                            const double *costs, int decision) {
  double loss = costs == NULL ? -prob[(size_t)decision * stride] : 0;
  for (int truth = 0; costs != NULL && truth < classes; truth++) {
    loss += prob[(size_t)truth * stride] *
            decision_cost(truth, decision, classes, costs);
  }
  return loss;
}

int decide_class(const double *prob, size_t stride, int classes,
                 const double *costs) {
  double least = INFINITY;
  double scale = costs == NULL ? 1 : 0;
  for (int option = 0; option < classes; option++) {
    least = smaller(expected_loss(prob, stride, classes, costs, option), least);
    for (int truth = 0; costs != NULL && truth < classes; truth++) {
      scale = larger(decision_cost(truth, option, classes, costs), scale);
    }
  }
  // Counts the options before the first good one, so as not to branch.
  int decision = 0;
  bool passed = true;
  for (int option = 0; option + 1 < classes; option++) {
    passed &= expected_loss(prob, stride, classes, costs, option) >
              least + SAME_PROBABILITY * scale;
    decision += passed;
  }
  return decision;
}

void tree_total_up(Worker *worker, Tree *tree) {
  for (size_t id = tree->size; id-- > 0;) {
    Node *node = tree->nodes[id];
    if (node->branches == 0) {
      continue;
    }
    const Node *end = node->children + node->branches;
    double weight = 0;
    for (const Node *child = node->children; child < end; child++) {
      weight += child->weight;
    }
    const bool predicts_observed = node->value == node->observed;
    node->observed = TREE_NEW(worker, tree, double, tree->width);
    node->value = predicts_observed ? node->observed : node->value;
    double spread = 0;
    for (int k = 0; k < tree->width; k++) {
      const double first = node->children->observed[k];
      double sum = 0;
      for (const Node *child = node->children; child < end; child++) {
        sum += child->weight * (child->observed[k] - first);
      }
      node->observed[k] = first + sum / weight;
      for (const Node *child = node->children; child < end; child++) {
        const double step = child->observed[k] - node->observed[k];
        spread += child->weight * step * step;
      }
    }
    node->splits->gain =
        is_nan(node->splits->gain) ? spread : node->splits->gain;
    for (const Node *child = node->children; child < end; child++) {
      spread += child->weight * child->impurity;
    }
    node->impurity = spread / weight;
  }
}

void tree_fill_empty(Tree *tree) {
  for (size_t id = 1; id < tree->size; id++) {
    Node *node = tree->nodes[id];
    if (node->weight == 0) {
      node->observed = node->parent->observed;
      node->value = node->parent->value;
    }
  }
}

void tree_add_gains(const Tree *tree, double *by_predictor) {
  for (size_t id = 0; id < tree->size; id++) {
    const Node *node = tree->nodes[id];
    if (node->branches > 0 && node->splits->variable >= 0) {
      by_predictor[node->splits->variable] += node->splits->gain;
    }
  }
}
