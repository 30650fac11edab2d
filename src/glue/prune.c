#include "glue/prune.h"

#include "ensemble/draw.h"
#include "glue/entries.h"
#include "prune/holdout.h"

// In the order of `engine_prunings` in R/bridge.R.
typedef enum {
  PRUNE_NONE = 1,
  PRUNE_AT_PENALTY,
  PRUNE_PESSIMISTIC,
  PRUNE_REDUCED_ERROR,
  PRUNE_EARLY
} Pruning;

Yardstick read_yardstick(Worker *worker, SEXP pruning, int classes) {
  const int metric = (int)number_field(pruning, "metric", 0) - 1;
  const bool fits = classes > 0 ? metric >= METRIC_BRIER && metric < METRIC_MSE
                                : metric == METRIC_MSE || metric == METRIC_MAE;
  if (!fits) {
    worker_fail(worker, STATUS_DAMAGED_MODEL);
  }
  return (Yardstick){(Metric)metric,
                     doubles_field(worker, pruning, "costs",
                                   (size_t)classes * (size_t)classes)};
}

Pessimism read_pessimism(SEXP pruning) {
  return (Pessimism){number_field(pruning, "confidence", 1),
                     number_field(pruning, "z", 0)};
}

SEXP write_path(Path path) {
  const char *names[] = {"cost_complexity", "leaves", "risk", "cv",
                         "cv_se",           ""};
  SEXP list = PROTECT(Rf_mkNamed(VECSXP, names));
  double *penalty = set_doubles(list, 0, path.size);
  int *leaves = set_integers(list, 1, path.size);
  double *risk = set_doubles(list, 2, path.size);
  const double root = path.risk[0] > 0 ? path.risk[0] : 1;
  for (size_t step = 0; step < path.size; step++) {
    penalty[step] = path.penalty[step] / root;
    leaves[step] = (int)path.leaves[step];
    risk[step] = path.risk[step] / root;
  }
  UNPROTECT(1);
  return list;
}

SEXP pruning_path(Worker *worker, SEXP arguments) {
  const Model model = read_model(worker, arguments);
  const Tree *tree = read_tree(worker, &model);
  const Yardstick yardstick =
      read_yardstick(worker, field(arguments, "pruning"), model.classes);
  return write_path(complexity_path(
      worker, tree, yardstick, complexity_by_node(worker, tree, yardstick)));
}

static Scorer score_validation(Worker *worker, SEXP arguments,
                               const Model *model, const Tree *tree,
                               const double *values, Yardstick yardstick) {
  const Frame *frame = model->mould.frame;
  const Response response = read_response(worker, field(arguments, "data"),
                                          model->classes, frame->rows);
  const Sample all = sample_of_all(&response, frame->rows);
  const Stack arrivals = arrivals_of(worker, tree, frame, &response, &all);
  return scorer_make(worker, tree, values, yardstick, &response, &arrivals);
}

SEXP prune_tree(Worker *worker, SEXP arguments) {
  SEXP pruning = field(arguments, "pruning");
  const Model model = read_model(worker, arguments);
  Tree *tree = read_tree(worker, &model);
  const Yardstick yardstick = read_yardstick(worker, pruning, model.classes);
  double *values =
      tree_shrunk_values(worker, tree, number_field(pruning, "shrink", 0));
  const Pruning method = (Pruning)number_field(pruning, "method", PRUNE_NONE);
  if (method == PRUNE_AT_PENALTY) {
    double *complexity = complexity_by_node(worker, tree, yardstick);
    const Path path = complexity_path(worker, tree, yardstick, complexity);
    prune_at_penalty(worker, tree, complexity,
                     number_field(pruning, "penalty", 0) * path.risk[0]);
  } else if (method == PRUNE_PESSIMISTIC) {
    prune_pessimistic(worker, tree, read_pessimism(pruning));
  } else if (method != PRUNE_NONE) {
    Scorer scorer =
        score_validation(worker, arguments, &model, tree, values, yardstick);
    (method == PRUNE_EARLY ? prune_early : prune_reduced_error)(worker, tree,
                                                                &scorer);
  }
  for (size_t id = 0; id < tree->size; id++) {
    Node *node = tree->nodes[id];
    node->value = values + (size_t)node->origin * (size_t)tree->width;
  }
  return write_tree(tree);
}
