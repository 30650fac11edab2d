// The tree in memory: one kind of node and one split record for every
// algorithm.
#ifndef DTREE_MODEL_TREE_H
#define DTREE_MODEL_TREE_H

#include "base/memory.h"

enum { NO_BRANCH = -1 };

// R/tree.R names these two enums' values, in order.
typedef enum {
  SPLIT_CUT = 1,   // x <= cut takes branch 0
  SPLIT_LEVELS,    // level keys[i] takes targets[i]
  SPLIT_INTERVALS, // the first i with x <= keys[i] takes targets[i]
  SPLIT_LINEAR     // the sum of keys[i] * x[targets[i]], against the cut
} SplitKind;

typedef enum {
  STOP_NONE,
  STOP_PURE,
  STOP_MAX_DEPTH,
  STOP_MIN_SPLIT,
  STOP_NO_SPLIT,
  STOP_MIN_GAIN,
  STOP_NOT_SIGNIFICANT,
  STOP_MAX_LEAVES,
  STOP_EMPTY,
  STOP_PRUNED
} Stop;

typedef struct {
  SplitKind kind;
  int variable; // -1 if linear
  int missing;  // the branch of last resort; NO_BRANCH in a surrogate
  int entries;
  double cut;
  double *keys;
  int *targets;
  // Linear: what stands in for a missing term. Intervals: the least training
  // value above each key.
  double *fills;

  // For people; routing reads none of these.
  double low, high; // the training values on either side of the cut
  double unknown;   // training rows that lacked the value
  double gain;
  // CHAID's statistic and log adjusted p, or a surrogate's agreements.
  double statistic, adjusted;
} Split;

typedef struct Node {
  struct Node *parent, *children;
  Split *splits; // the split, then its surrogates
  int branches, surrogates;
  int id;     // its place in depth-first order
  int origin; // its id when the tree was first indexed
  int depth;
  Stop stop;
  double n, weight, impurity;
  // Training shares or mean, and the prediction: often the same memory.
  double *observed, *value;
} Node;

typedef struct {
  Node *root;
  int width;       // of a node's value: the classes, or 1
  bool fractional; // a row with no branch takes every branch
  size_t size;
  Node **nodes;  // depth first, so children come after their parent
  Arena *arenas; // one for each worker
} Tree;

// A lone root.
Tree *tree_new(Worker *worker, int width, bool fractional);

// Blank, indexed nodes with these numbers of branches, depth first. Fails with
// STATUS_DAMAGED_MODEL unless they make exactly one tree.
Tree *tree_of_shape(Worker *worker, const int *branches, size_t size, int width,
                    bool fractional);

// A copy of the root, as a leaf.
Tree *tree_stump(Worker *worker, const Tree *tree);

void tree_release(Worker *worker, Tree *tree);

// Memory that lives as long as the tree.
#define TREE_NEW(worker, tree, type, count)                                    \
  ((type *)arena_take(worker, &(tree)->arenas[(worker)->id],                   \
                      (size_t)(count) * sizeof(type)))

// Gives a leaf blank children.
void tree_sprout(Worker *worker, Tree *tree, Node *node, int branches);

// Numbers the nodes. Call it after any change of shape.
void tree_index(Worker *worker, Tree *tree);

INLINE void node_collapse(Node *node, Stop why) {
  node->branches = node->surrogates = 0;
  node->stop = why;
}

// Works out each inner node's mean and squared error, and any unknown gain,
// from the leaves below it.
void tree_total_up(Worker *worker, Tree *tree);

void tree_add_gains(const Tree *tree, double *by_predictor);

// An empty branch predicts what its parent does.
void tree_fill_empty(Tree *tree);

// The training weight that a node's own majority gets wrong.
INLINE double node_errors(const Node *node, int classes) {
  double most = 0;
  for (int k = 0; k < classes; k++) {
    most = larger(node->observed[k], most);
  }
  return node->weight * (1 - most);
}

// The first child with the most rows.
int node_largest_branch(const Node *node);

// Every node's value, by id, after each step down from a parent of n rows is
// divided by 1 + shrink / n.
double *tree_shrunk_values(Worker *worker, const Tree *tree, double shrink);

// The first most probable class, or with `costs` (truth by prediction, by
// column) the first of least expected cost. Class k has prob[k * stride].
int decide_class(const double *prob, size_t stride, int classes,
                 const double *costs);

INLINE double decision_cost(int truth, int decision, int classes,
                            const double *costs) {
  return costs == NULL ? truth != decision : costs[decision * classes + truth];
}

#endif
