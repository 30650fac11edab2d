#include "prune/score.h"

#include "model/predict.h"

// The log loss of a confident mistake stops here.
static const double LEAST_PROBABILITY = 1e-15;

// One class against the rest. Fenwick trees hold the entered weight of each at
// each rank of predicted probability.
struct Ranks {
  uint32_t *rank; // by node, from 1; equal probabilities share one
  size_t size;
  double *positives, *negatives;
  double positive, negative; // entered in all
  double concordant;         // pairs in the right order, ties counting half
};

Stack arrivals_of(Worker *worker, const Tree *tree, const Frame *frame,
                  const Response *response, const Sample *sample) {
  Stack arrivals = {0};
  int *leaves = tree->fractional ? NULL : NEW(worker, int, sample->size);
  if (leaves != NULL) {
    predict_leaves(worker, tree, frame, sample, leaves);
  }
  for (size_t i = 0; i < sample->size; i++) {
    const size_t row = sample_row(sample, i);
    const size_t first = arrivals.size;
    if (leaves != NULL) {
      PUSH(worker, &arrivals, Visit) =
          (Visit){tree->nodes[leaves[i]], 1, (uint32_t)row, VIA_OBSERVED};
    } else {
      route_row(worker, tree, frame, row, false, &arrivals);
    }
    for (size_t at = first; at < arrivals.size; at++) {
      ((Visit *)arrivals.items)[at].share *=
          one_or(response->weights, row) * one_or(sample->counts, i);
    }
  }
  release(worker, leaves);
  return arrivals;
}

static void add_loss(const Scorer *scorer, size_t id, double weight,
                     double loss) {
  scorer->loss[id] += weight * loss;
  scorer->square[id] += weight * loss * loss;
}

static void score_numbers(Worker *worker, const Scorer *scorer,
                          const double *values, Metric metric, const double *y,
                          const Stack *arrivals) {
  for (size_t i = 0; i < arrivals->size; i++) {
    const Visit *visit = (const Visit *)arrivals->items + i;
    worker_tick(worker, (size_t)visit->node->depth + 1);
    for (const Node *node = visit->node; node != NULL; node = node->parent) {
      const double error = y[visit->row] - values[node->id];
      add_loss(scorer, (size_t)node->id, visit->share,
               metric == METRIC_MAE ? fabs(error) : error * error);
    }
  }
}

static void score_node(const Scorer *scorer, size_t id, const double *prob,
                       Yardstick yardstick) {
  const int classes = scorer->tree->width;
  const Metric metric = yardstick.metric;
  const double *seen = scorer->seen + id * (size_t)classes;
  const int decision = metric == METRIC_ERROR || metric == METRIC_COST
                           ? decide_class(prob, 1, classes, yardstick.costs)
                           : 0;
  double squares = 1;
  for (int k = 0; k < classes; k++) {
    squares += prob[k] * prob[k];
  }
  for (int k = 0; k < classes; k++) {
    if (seen[k] == 0) {
      continue;
    }
    double loss = squares - 2 * prob[k];
    if (metric == METRIC_LOG_LOSS) {
      loss = -log(larger(prob[k], LEAST_PROBABILITY));
    } else if (metric != METRIC_BRIER) {
      loss = decision_cost(k, decision, classes,
                           metric == METRIC_COST ? yardstick.costs : NULL);
    }
    add_loss(scorer, id, seen[k], loss);
  }
}

static Ranks rank_nodes(Worker *worker, const Tree *tree, const double *values,
                        size_t class) {
  Ranked *items = NEW(worker, Ranked, tree->size);
  for (uint32_t id = 0; id < tree->size; id++) {
    items[id] = (Ranked){values[id * (size_t)tree->width + class], id};
  }
  sort_by_value(worker, items, tree->size);
  Ranks ranks = {.rank = NEW(worker, uint32_t, tree->size)};
  for (size_t i = 0; i < tree->size; i++) {
    ranks.size += i == 0 || items[i].value > items[i - 1].value + 1e-12;
    ranks.rank[items[i].index] = (uint32_t)ranks.size;
  }
  ranks.positives = ZEROS(worker, double, 2 * (ranks.size + 1));
  ranks.negatives = ranks.positives + ranks.size + 1;
  release(worker, items);
  return ranks;
}

static void score_classes(Worker *worker, Scorer *scorer, const double *values,
                          Yardstick yardstick, const int *labels,
                          const Stack *arrivals) {
  const Tree *tree = scorer->tree;
  const size_t classes = (size_t)tree->width;
  double *seen = scorer->seen = ZEROS(worker, double, tree->size *classes);
  for (size_t i = 0; i < arrivals->size; i++) {
    const Visit *visit = (const Visit *)arrivals->items + i;
    seen[(size_t)visit->node->id * classes + (size_t)labels[visit->row] - 1] +=
        visit->share;
  }
  for (size_t id = tree->size; id-- > 0;) {
    const Node *parent = tree->nodes[id]->parent;
    for (size_t k = 0; parent != NULL && k < classes; k++) {
      seen[(size_t)parent->id * classes + k] += seen[id * classes + k];
    }
    score_node(scorer, id, values + id * classes, yardstick);
    worker_tick(worker, classes);
  }
  if (yardstick.metric == METRIC_AUC) {
    scorer->ranks = NEW(worker, Ranks, classes);
    for (size_t k = 0; k < classes; k++) {
      scorer->ranks[k] = rank_nodes(worker, tree, values, k);
    }
  }
}

Scorer scorer_make(Worker *worker, const Tree *tree, const double *values,
                   Yardstick yardstick, const Response *response,
                   const Stack *arrivals) {
  Scorer scorer = {.tree = tree, .loss = ZEROS(worker, double, 2 * tree->size)};
  scorer.square = scorer.loss + tree->size;
  for (size_t i = 0; i < arrivals->size; i++) {
    scorer.weight += ((const Visit *)arrivals->items)[i].share;
  }
  if (response->classes == 0) {
    score_numbers(worker, &scorer, values, yardstick.metric, response->numbers,
                  arrivals);
  } else {
    score_classes(worker, &scorer, values, yardstick, response->labels,
                  arrivals);
  }
  return scorer;
}

void scorer_release(Worker *worker, Scorer *scorer) {
  for (int k = 0; scorer->ranks != NULL && k < scorer->tree->width; k++) {
    release(worker, scorer->ranks[k].rank);
    release(worker, scorer->ranks[k].positives);
  }
  release(worker, scorer->ranks);
  release(worker, scorer->seen);
  release(worker, scorer->loss);
}

// The weight below a rank, and half of that at it.
static double half_through(const double *fenwick, size_t rank) {
  double total = 0;
  for (size_t end = rank - 1; end <= rank; end++) {
    for (size_t at = end; at > 0; at &= at - 1) {
      total += fenwick[at];
    }
  }
  return total / 2;
}

// Negative weights remove.
static void enter_rank(Ranks *ranks, size_t rank, double positive,
                       double negative) {
  ranks->concordant +=
      positive * half_through(ranks->negatives, rank) +
      negative * (ranks->positive - half_through(ranks->positives, rank)) +
      positive * negative / 2;
  for (size_t at = rank; at <= ranks->size; at += at & -at) {
    ranks->positives[at] += positive;
    ranks->negatives[at] += negative;
  }
  ranks->positive += positive;
  ranks->negative += negative;
}

void scorer_enter(Scorer *scorer, const Node *node, double sign) {
  scorer->total_loss += sign * scorer->loss[node->id];
  scorer->total_square += sign * scorer->square[node->id];
  if (scorer->ranks == NULL) {
    return;
  }
  const size_t classes = (size_t)scorer->tree->width;
  const double *seen = scorer->seen + (size_t)node->id * classes;
  double all = 0;
  for (size_t k = 0; k < classes; k++) {
    all += seen[k];
  }
  for (size_t k = 0; k < classes && all > 0; k++) {
    Ranks *ranks = &scorer->ranks[k];
    enter_rank(ranks, ranks->rank[node->id], sign * seen[k],
               sign * (all - seen[k]));
  }
}

void scorer_split(Scorer *scorer, const Node *node, double sign) {
  scorer_enter(scorer, node, -sign);
  for (int branch = 0; branch < node->branches; branch++) {
    scorer_enter(scorer, &node->children[branch], sign);
  }
}

// The area is averaged over the classes that have one, and is else a half.
double scorer_loss(const Scorer *scorer) {
  if (scorer->ranks == NULL) {
    return scorer->total_loss;
  }
  double area = 0;
  double classes = 0;
  for (int k = 0; k < scorer->tree->width; k++) {
    const double positive = scorer->seen[k];
    if (positive > 0 && positive < scorer->weight * (1 - 1e-12)) {
      area += scorer->ranks[k].concordant /
              (positive * (scorer->weight - positive));
      classes++;
    }
  }
  return scorer->weight * (classes > 0 ? 1 - area / classes : 0.5);
}

double scorer_square(const Scorer *scorer) {
  if (scorer->ranks == NULL || scorer->weight == 0) {
    return scorer->total_square;
  }
  return scorer_loss(scorer) * scorer_loss(scorer) / scorer->weight;
}
