#include "grow/estimate.h"

// Bounds hold the mean, or the second of two classes' probability.
static double *bounded_value(const Search *search, const Node *node) {
  return &node->value[search->problem->objective.classes == 2];
}

static void clip(const Search *search, const Node *node) {
  double *value = bounded_value(search, node);
  *value = clamp(*value, search->lower, search->upper);
  if (search->problem->objective.classes == 2) {
    node->value[0] = 1 - *value;
  }
}

void estimate_node(Worker *worker, Tree *tree, const Search *search,
                   Node *node) {
  const Objective *objective = &search->problem->objective;
  const double *total = search->total;
  const double weight = node->weight = total[WEIGHT];
  node->n = search_count(search, total);
  node->impurity = search->impurity * objective->gain_scale / weight;
  double *observed = TREE_NEW(worker, tree, double, tree->width);
  if (objective->by_class) {
    for (int k = 0; k < objective->classes; k++) {
      observed[k] = total[FIRST_CLASS + k] / weight;
    }
  } else if (objective->classes == 2) {
    observed[0] = (weight - total[SUM]) / weight;
    observed[1] = total[SUM] / weight;
  } else if (objective->criterion == CRITERION_ABSOLUTE) {
    observed[0] = search->ranking.median;
  } else {
    observed[0] = search->grid.centre + total[SUM] / (weight + objective->l2);
  }
  node->observed = node->value = observed;
  if (search->problem->monotone != NULL) {
    node->value = TREE_NEW(worker, tree, double, tree->width);
    *bounded_value(search, node) = observed[tree->width - 1];
    clip(search, node);
  }
}

void estimate_bounds(const Node *node, Search *const *children) {
  const int *monotone = children[0]->problem->monotone;
  const Split *split = node->splits;
  if (monotone == NULL || split->kind != SPLIT_CUT || split->cut == INFINITY ||
      monotone[split->variable] == 0) {
    return;
  }
  const double middle = *bounded_value(children[0], &node->children[0]) / 2 +
                        *bounded_value(children[1], &node->children[1]) / 2;
  const int high = monotone[split->variable] > 0;
  children[high]->lower = children[1 - high]->upper = middle;
  clip(children[0], &node->children[0]);
  clip(children[1], &node->children[1]);
}

bool estimate_rereads(const Objective *objective) {
  return objective->classes == 0 && !objective->newton &&
         objective->criterion == CRITERION_SQUARES;
}

void estimate_leaf(const Search *search, Node *leaf) {
  const Cases *cases = &search->cases;
  const double *weights = case_weights(cases);
  const double *y = search->problem->response.numbers;
  // The rounded mean is close, so the sums below are small and accurate.
  const double guess = leaf->observed[0];
  const double first = y[cases->row[0]];
  double sum = 0;
  double squares = 0;
  bool constant = true;
  for (size_t i = 0; i < cases->size; i++) {
    const double value = y[cases->row[i]];
    const double weighted = one_or(weights, i) * (value - guess);
    sum += weighted;
    squares += weighted * (value - guess);
    constant &= value == first;
  }
  const double shift = sum / leaf->weight;
  leaf->observed[0] = constant ? first : guess + shift;
  leaf->impurity =
      constant ? 0 : larger(squares / leaf->weight - shift * shift, 0);
}
