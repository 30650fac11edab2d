#include "prune/pessimistic.h"

#include <string.h>

#include "base/parallel.h"
#include "prune/pieces.h"

// J48's margin in favour of the simpler tree, with its tolerance.
static const double SIMPLER_MARGIN = 0.1 + 1e-6;
static const double EPSILON = 1e-6;

static double upper_errors(Pessimism pessimism, double n, double errors) {
  if (errors + 0.5 >= n) {
    return larger(n, errors);
  }
  const double z = pessimism.z;
  const double p = (errors + 0.5) / n;
  return n *
         (p + z * z / (2 * n) +
          z * sqrt(p * (1 - p) / n + z * z / (4 * n * n))) /
         (1 + z * z / n);
}

// The errors that a leaf of weight n is expected to make on new rows.
static double charge(Pessimism pessimism, double n, double errors) {
  if (n < EPSILON) {
    return 0;
  }
  if (pessimism.confidence > 0.5) {
    return errors;
  }
  if (errors >= 1) {
    return upper_errors(pessimism, n, errors);
  }
  const double with_none = n * (1 - pow(pessimism.confidence, 1 / n));
  return (1 - errors) * with_none + errors * upper_errors(pessimism, n, 1);
}

typedef struct {
  Tree *tree;
  Pessimism pessimism;
  double *charges; // by node id: its subtree's, once that is pruned
  const Frame *frame;
  bool shares_vary; // rows are divided, by shares that raising changes
  bool *pruned;     // by node id: settled already, by another task
} Pruner;

static double leaf_charge(const Pruner *pruner, const Node *node) {
  return charge(pruner->pessimism, node->weight,
                node_errors(node, pruner->tree->width));
}

// Makes the node a leaf if that is best, given its pruned children. Returns
// whether a replacement with the charge `raised` is best instead.
static bool settle(const Pruner *pruner, Node *node, double raised) {
  double subtree = 0;
  for (int branch = 0; branch < node->branches; branch++) {
    subtree += pruner->charges[node->children[branch].id];
  }
  const double leaf = leaf_charge(pruner, node);
  if (node->branches > 0 && leaf <= smaller(subtree, raised) + SIMPLER_MARGIN) {
    node_collapse(node, STOP_PRUNED);
  }
  pruner->charges[node->id] = node->branches == 0 ? leaf : subtree;
  return node->branches > 0 && raised <= subtree + SIMPLER_MARGIN;
}

void prune_pessimistic(Worker *worker, Tree *tree, Pessimism pessimism) {
  const Pruner pruner = {.tree = tree,
                         .pessimism = pessimism,
                         .charges = NEW(worker, double, tree->size)};
  for (size_t id = tree->size; id-- > 0;) {
    settle(&pruner, tree->nodes[id], INFINITY);
  }
  release(worker, pruner.charges);
  tree_index(worker, tree);
}

// A node with its pile, in a walk over a subtree.
typedef struct {
  Node *node;
  Pile pile;
  Deal deal;
  int next_branch; // -1 until the pile has been dealt
  bool recount;    // the pile is not what the node's counts say
} Stay;

static void visit(Worker *worker, Stack *stays, Node *node, Pile pile,
                  bool recount) {
  PUSH(worker, stays, Stay) =
      (Stay){.node = node, .pile = pile, .next_branch = -1, .recount = recount};
}

static Stay *top_of(const Stack *stays) {
  return (Stay *)stays->items + stays->size - 1;
}

// Adds a pile's class weights to `classes`, and returns their total.
static double add_pile(Pile pile, double *classes) {
  double total = 0;
  for (size_t i = 0; i < pile.size; i++) {
    classes[pile.pieces[i].label] += pile.pieces[i].weight;
    total += pile.pieces[i].weight;
  }
  return total;
}

// With `kept` of 1 the pile joins the leaf's own rows; with 0 it replaces them.
static double charge_with(const Pruner *pruner, const Node *leaf, Pile pile,
                          double kept, double *classes) {
  for (int k = 0; k < pruner->tree->width; k++) {
    classes[k] = kept * leaf->weight * leaf->observed[k];
  }
  const double weight = kept * leaf->weight + add_pile(pile, classes);
  double most = 0;
  for (int k = 0; k < pruner->tree->width; k++) {
    most = larger(classes[k], most);
  }
  return charge(pruner->pessimism, weight, larger(weight - most, 0));
}

// The charge of a pruned subtree, were it fed this pile. Where shares cannot
// change, the pile holds only the rows that are new to it.
static double charge_if_fed(Worker *worker, const Pruner *pruner, Node *top,
                            Pile pile) {
  const double kept = !pruner->shares_vary;
  double *classes = NEW(worker, double, pruner->tree->width);
  double total = 0;
  Stack stays = {0};
  visit(worker, &stays, top, pile, false);
  while (stays.size > 0) {
    Stay *stay = top_of(&stays);
    Node *node = stay->node;
    if (stay->pile.size == 0) {
      total += kept * pruner->charges[node->id];
      stays.size--;
    } else if (node->branches == 0) {
      total += charge_with(pruner, node, stay->pile, kept, classes);
      stays.size--;
    } else if (stay->next_branch < 0) {
      stay->deal =
          deal_pile(worker, pruner->tree, node, pruner->frame, stay->pile);
      stay->next_branch = 0;
    } else if (stay->next_branch < node->branches) {
      const int branch = stay->next_branch++;
      visit(worker, &stays, &node->children[branch],
            deal_branch(&stay->deal, branch), false);
    } else {
      deal_release(worker, &stay->deal);
      stays.size--;
    }
  }
  release(worker, stays.items);
  release(worker, classes);
  return total;
}

static void recount(Worker *worker, Tree *tree, Node *node, Pile pile) {
  double *shares = TREE_NEW(worker, tree, double, tree->width);
  memset(shares, 0, (size_t)tree->width * sizeof(double));
  node->weight = add_pile(pile, shares);
  node->n = node->impurity = 0;
  for (size_t i = 0; i < pile.size; i++) {
    node->n += pile.pieces[i].count;
  }
  for (int k = 0; k < tree->width && pile.size > 0; k++) {
    shares[k] /= node->weight;
    node->impurity -= shares[k] > 0 ? shares[k] * log2(shares[k]) : 0;
  }
  node->observed = node->value = shares;
  if (node->branches == 0 && pile.size == 0) {
    node->stop = STOP_EMPTY;
  } else if (node->impurity > 0 &&
             (node->stop == STOP_EMPTY || node->stop == STOP_PURE)) {
    node->stop = STOP_PRUNED;
  }
}

// The last heaviest child, as in J48.
static int heaviest_branch(const Node *node) {
  int heaviest = 0;
  for (int branch = 1; branch < node->branches; branch++) {
    if (node->children[branch].weight >=
        node->children[heaviest].weight - EPSILON) {
      heaviest = branch;
    }
  }
  return heaviest;
}

// The charge of the heaviest child's subtree, were it fed all the node's rows.
static double charge_if_raised(Worker *worker, const Pruner *pruner,
                               const Stay *stay, int heaviest) {
  Node *child = &stay->node->children[heaviest];
  if (pruner->shares_vary) {
    return charge_if_fed(worker, pruner, child, stay->pile);
  }
  const Pile own = deal_branch(&stay->deal, heaviest);
  const size_t before = stay->deal.start[heaviest];
  const Pile others = {NEW(worker, Piece, stay->pile.size - own.size),
                       stay->pile.size - own.size};
  memcpy(others.pieces, stay->pile.pieces, before * sizeof(Piece));
  memcpy(others.pieces + before, own.pieces + own.size,
         (others.size - before) * sizeof(Piece));
  const double total = charge_if_fed(worker, pruner, child, others);
  release(worker, others.pieces);
  return total;
}

// With the children pruned, settles the node. Returns whether it was raised,
// and so must be pruned again.
static bool conclude(Worker *worker, const Pruner *pruner, Stay *stay) {
  Node *node = stay->node;
  if (stay->recount) {
    Split *split = node->splits;
    split->unknown = stay->deal.unknown;
    split->gain = node->weight * node->impurity;
    for (int branch = 0; branch < node->branches; branch++) {
      const Node *child = &node->children[branch];
      split->gain = larger(split->gain - child->weight * child->impurity, 0);
    }
  }
  const int heaviest = heaviest_branch(node);
  const Node *child = &node->children[heaviest];
  const bool raises = settle(
      pruner, node,
      child->branches == 0 ? INFINITY
                           : charge_if_raised(worker, pruner, stay, heaviest));
  deal_release(worker, &stay->deal);
  if (raises) {
    node->splits = child->splits;
    node->surrogates = child->surrogates;
    node->branches = child->branches;
    node->children = child->children;
  }
  return raises;
}

// Prunes a subtree, children first. With `deferred`, only deals its way down to
// piles of at most `small` pieces, and lists copies of those.
static void prune_subtree(Worker *worker, const Pruner *pruner, Node *top,
                          Pile pile, size_t small, Stack *deferred) {
  Stack stays = {0};
  visit(worker, &stays, top, pile, false);
  while (stays.size > 0) {
    Stay *stay = top_of(&stays);
    Node *node = stay->node;
    if (stay->next_branch < 0 && stay->recount) {
      recount(worker, pruner->tree, node, stay->pile);
    }
    if (!stay->recount && pruner->pruned[node->id]) {
      stays.size--;
      continue;
    }
    if (node->branches == 0) {
      settle(pruner, node, INFINITY);
      stays.size--;
    } else if (deferred != NULL && stay->pile.size <= small) {
      const Pile copy = {NEW(worker, Piece, stay->pile.size), stay->pile.size};
      memcpy(copy.pieces, stay->pile.pieces, copy.size * sizeof(Piece));
      visit(worker, deferred, node, copy, false);
      stays.size--;
    } else if (stay->next_branch < 0) {
      stay->deal =
          deal_pile(worker, pruner->tree, node, pruner->frame, stay->pile);
      stay->next_branch = 0;
    } else if (stay->next_branch < node->branches) {
      const int branch = stay->next_branch++;
      visit(worker, &stays, &node->children[branch],
            deal_branch(&stay->deal, branch), stay->recount);
    } else if (deferred != NULL) {
      deal_release(worker, &stay->deal);
      stays.size--;
    } else if (conclude(worker, pruner, stay)) {
      stay->next_branch = -1;
      stay->recount = true;
    } else {
      stays.size--;
    }
  }
  release(worker, stays.items);
}

typedef struct {
  const Pruner *pruner;
  Stack stays;
} Subtrees;

static void prune_deferred(Worker *worker, size_t index, void *data) {
  const Subtrees *job = data;
  const Stay *stay = (const Stay *)job->stays.items + index;
  prune_subtree(worker, job->pruner, stay->node, stay->pile, 0, NULL);
  job->pruner->pruned[stay->node->id] = true;
  release(worker, stay->pile.pieces);
}

static bool any_missing(const Frame *frame, const Tree *tree, Worker *worker) {
  bool *checked = ZEROS(worker, bool, frame->width);
  bool found = false;
  for (size_t id = 0; id < tree->size && !found; id++) {
    const Node *node = tree->nodes[id];
    if (node->branches > 0 && !checked[node->splits->variable]) {
      checked[node->splits->variable] = true;
      for (size_t row = 0; row < frame->rows; row++) {
        found |=
            is_nan(column_value(&frame->columns[node->splits->variable], row));
      }
    }
  }
  release(worker, checked);
  return found;
}

// Small subtrees are pruned side by side, and then the top of the tree.
void prune_with_raising(Worker *worker, Tree *tree, Pessimism pessimism,
                        const Frame *frame, const Response *response) {
  const Pruner pruner = {.tree = tree,
                         .pessimism = pessimism,
                         .charges = NEW(worker, double, tree->size),
                         .frame = frame,
                         .shares_vary = tree->fractional &&
                                        any_missing(frame, tree, worker),
                         .pruned = ZEROS(worker, bool, tree->size)};
  const Pile pile = pile_of_rows(worker, frame, response);
  Subtrees subtrees = {.pruner = &pruner};
  prune_subtree(worker, &pruner, tree->root, pile, pile.size / 4,
                &subtrees.stays);
  parallel_for(worker, subtrees.stays.size, 32 * pile.size, prune_deferred,
               &subtrees);
  prune_subtree(worker, &pruner, tree->root, pile, 0, NULL);
  release(worker, subtrees.stays.items);
  release(worker, pile.pieces);
  release(worker, pruner.charges);
  release(worker, pruner.pruned);
  tree_index(worker, tree);
  tree_fill_empty(tree);
}
