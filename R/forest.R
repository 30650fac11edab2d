#' Grow a random forest
#'
#' Each tree is an unpruned CART tree with exact splits, grown on a random
#' sample of the rows and trying a random few predictors at each node. The
#' forest averages their predictions or class probabilities. With `max_features
#' = Inf` this is bagging.
#'
#' A factor is split into the best two sets of its levels. One with many levels
#' gains much by chance, so when predictors compete at a node, each level beyond
#' five costs it one row's share of the impurity that its split leaves.
#'
#' The rows that a tree did not draw are *out of bag*. [fitted()] predicts each
#' training row from just those trees, and [plot()][plot.dforest] shows how that
#' error falls as trees are added. With `counts`, each tree has a say in
#' proportion to the copies of the row that it is expected to have left out.
#'
#' @inheritParams dtree
#' @param trees A whole number.
#' @param sample_size The share of the rows that each tree draws, up to 1.
#' @param replace A flag: whether a row may be drawn more than once.
#' @param min_split,min_leaf Whole numbers: the fewest rows in a node that may
#'   be split (by default 2 for classes and 6 for numbers), and in a child.
#' @param criterion `"gini"` (the default), `"entropy"` or `"gain_ratio"` for
#'   classes; `"mse"` (the default) or `"mae"` for numbers.
#' @param missing `"learn"` or `"impute"`; see [dtree()].
#' @param subset The rows to use, as in [stats::lm()]. Like `weights` and
#'   `counts`, it is looked up in `data` first.
#' @param seed A whole number. By default one is drawn from R's generator, so
#'   that [set.seed()] works. The same seed gives the same model on any number
#'   of threads or workers.
#' @param cluster A cluster to grow the trees on; see [dtree-clusters].
#' @return A model of class `dforest`.
#' @seealso [predict()][predict.dtree_model], [dt_importance()], [dt_explain()],
#'   [dt_tree()], [dt_evaluate()], [dt_export()].
#' @examples
#' forest <- dforest(Species ~ ., data = iris, trees = 100, seed = 1)
#' forest
#' dt_importance(forest)
#' @export
dforest <- function(formula, data, ..., trees = 500, max_features = "sqrt",
                    sample_size = 1, replace = TRUE, criterion = NULL,
                    missing = "learn", max_depth = Inf, max_leaves = Inf,
                    min_split = NULL, min_leaf = 1, min_gain = 0,
                    weights = NULL, counts = NULL, subset = NULL,
                    class_weights = NULL, costs = NULL, monotone = NULL,
                    bins = Inf, seed = NULL, threads = NULL, cluster = NULL,
                    x, y) {
  check_dots(...)
  fit_from_call("dforest", match.call(), environment())
}

# Importance is added up in fixed runs of trees, and workers take whole runs, so
# that its rounding does not depend on how the work is shared.
trees_per_run <- 10

grow_dforest <- function(fit, columns, given) {
  data <- engine_data(fit, columns, fit$training)
  fit <- with_fills(fit, data)
  runs <- ceiling(fit$settings$trees / trees_per_run)
  shares <- min(max(length(given$cluster), 1L), runs)
  edges <- trees_per_run * ((0:shares * runs) %/% shares)
  edges[[shares + 1L]] <- fit$settings$trees
  ranges <- lapply(seq_len(shares), function(i) edges[i + 0:1])
  parts <- cluster_map(
    given$cluster, ranges, grow_forest_part,
    list(plan = engine_plan(fit), data = data, threads = given$threads)
  )
  fit$trees <- do.call(c, lapply(parts, `[[`, "trees"))
  fit$importance <- rowSums(do.call(cbind, lapply(parts, `[[`, "importance")))
  fit$used <- used_by(fit$trees, length(columns))
  fit$oob <- out_of_bag(fit, columns)
  fit
}

grow_forest_part <- function(range, shared) {
  local_threads(shared$threads)
  call_fit_forest(
    shared$plan, shared$data, range[[1L]], range[[2L]] - range[[1L]],
    trees_per_run
  )
}

#' @param columns The predictors of the training rows.
#' @return A list: `value`, with a row for each, and `error` after each tree.
#' @noRd
out_of_bag <- function(fit, columns) {
  data <- c(engine_rows(columns), fit$training[c("y", "counts")])
  data$weights <- mean_one(fit$training$weights, data$counts)
  result <- call_out_of_bag(fit, data)
  result$error[is.nan(result$error)] <- NA_real_
  result
}
