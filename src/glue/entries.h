// The entry points. R calls each as C_<name>, through R/bridge.R.
#ifndef DTREE_GLUE_ENTRIES_H
#define DTREE_GLUE_ENTRIES_H

#include "glue/engine.h"

// clang-format off
#define FOR_EACH_ENTRY(apply) \
  apply(number_strings) apply(check_trees) apply(complete_tree) \
  apply(tree_shape) apply(fit_tree) apply(inspect_node) \
  apply(class_impurity) apply(held_out_counts) apply(pruning_path) \
  apply(prune_tree) apply(fit_forest) apply(out_of_bag) apply(fit_boost) \
  apply(sum_trees) apply(find_leaves) apply(route_rows) \
  apply(decide_classes) apply(shap_sums) apply(find_fills) \
  apply(are_codes) apply(total_by_cell)
// clang-format on

#define DECLARE_ENTRY(name) SEXP name(Worker *worker, SEXP arguments);
FOR_EACH_ENTRY(DECLARE_ENTRY)

#endif
