#' Fit gradient-boosted trees
#'
#' Each round adds a small tree that is fitted to the gradient and curvature of
#' the loss, or one for each class if there are more than two.
#'
#' With `trees` given, that many rounds are fitted on all the rows. Without,
#' boosting stops after `stop_iter` rounds with no gain on `validation` (5,000
#' at most) and keeps the best number. If rows were held out for this, it then
#' fits that many rounds again on all of them.
#'
#' A factor is split into the best two sets of its levels. One with many levels
#' gains much by chance, so when predictors compete at a node, each level beyond
#' five that the node holds costs it one row's share of the loss that its split
#' leaves. `vignette("methods", package = "dtree")` has the formula.
#'
#' @inheritParams dforest
#' @param trees A whole number of rounds, or `NULL` to stop early.
#' @param learn_rate A number up to 1, by which each tree's step is multiplied.
#' @param loss `"squared"` (the default) or `"absolute"` for numbers,
#'   `"logistic"` for two classes, `"softmax"` for any number of them.
#' @param l2 A number: the penalty on the square of each leaf's value.
#' @param sample_size The share of the rows that each round draws, without
#'   replacement.
#' @param stop_iter A whole number: how many rounds with no gain end the search.
#'   It has no part when `trees` is given.
#' @param validation A data frame, or the share of rows to hold out (by default
#'   0.3). With `trees`, it is only scored for the loss curve.
#' @param min_split,min_leaf Whole numbers: the fewest rows in a node that may
#'   be split, and in a child. The latter is by default 20, or a twentieth of
#'   the rows if that is fewer.
#' @param min_gain A number: the least decrease in the second-order loss, per
#'   unit of the root's curvature.
#' @param seed A whole number, for `sample_size`, `max_features` and the rows
#'   held out. Without it, the first two draw one from R's generator.
#' @return A model of class `dboost`. [plot()][plot.dboost] shows its loss
#'   curve.
#' @seealso [predict()][predict.dtree_model], [dt_importance()], [dt_explain()],
#'   [dt_tree()], [dt_evaluate()], [dt_export()].
#' @examples
#' boosted <- dboost(Ozone ~ ., data = airquality)
#' boosted
#' plot(boosted)
#' @export
dboost <- function(formula, data, ..., trees = NULL, learn_rate = 0.1,
                   loss = NULL, l2 = 1, sample_size = 1, max_features = NULL,
                   stop_iter = 20, validation = NULL, missing = "learn",
                   max_depth = 6, max_leaves = Inf, min_split = 2,
                   min_leaf = NULL, min_gain = 0, weights = NULL, counts = NULL,
                   subset = NULL, class_weights = NULL, costs = NULL,
                   monotone = NULL, bins = 255, seed = NULL, threads = NULL,
                   x, y) {
  check_dots(...)
  fit_from_call("dboost", match.call(), environment())
}

most_boosting_rounds <- 5000

grow_dboost <- function(fit, columns, given) {
  rows <- divide_rows(fit, columns, given$validation)
  boost <- function(data, validation, rounds, patience = rounds) {
    fit <- with_fills(fit, data)
    call_fit_boost(fit, data, validation, rounds, patience)
  }
  rounds <- fit$settings$trees %||% if (is.null(rows$validation)) 1
  trial <- if (is.null(rounds)) {
    patience <- fit$settings$stop_iter
    boost(rows$grow, rows$validation, most_boosting_rounds, patience)
  } else {
    boost(rows$grow, rows$validation, rounds)
  }
  rounds <- rounds %||% trial$best_round
  everything <- engine_data(fit, columns, fit$training)
  final <- if (rows$held_out) boost(everything, NULL, rounds) else trial

  fit <- with_fills(fit, everything)
  fit$base <- final$base
  fit$trees <- final$trees[seq_len(rounds * length(final$base))]
  fit$rounds <- as.integer(rounds)
  fit$importance <- final$importance
  fit$used <- used_by(fit$trees, length(columns))
  fit$curve <- list2DF(list(
    round = seq_along(trial$train), train = trial$train,
    validation = replace(trial$validation, is.nan(trial$validation), NA)
  ))
  fit$training$margins <- if (length(final$train) == rounds) {
    matrix(final$margins, ncol = length(final$base))
  } else {
    call_sum_trees(fit, columns)
  }
  fit
}
