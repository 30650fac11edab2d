#' How much each predictor matters
#'
#' Ranks the predictors of a tree, a forest or a boosted model. The result has a
#' [plot()][plot.dt_importance] method.
#'
#' @section Methods:
#' * `"impurity"`: each predictor's share of the impurity that the model's
#'   splits remove, or in boosting, of the loss. A surrogate is credited with
#'   its split's gain times its adjusted agreement, and a linear split's gain is
#'   divided equally among its terms. It costs nothing, but in large trees it
#'   flatters predictors with many values.
#' * `"splits"`: how many splits use the predictor, not counting surrogates.
#' * `"permutation"`: how much worse `metric` becomes on `data` when the
#'   predictor's values are shuffled. Use rows that the model has not seen. A
#'   forest that is given its own training data scores each row with only the
#'   trees for which it was out of bag, and the printout says so. The exception
#'   is `counts` that total over a million and average over 20.
#'
#' Correlated predictors share their importance under every method, so a low
#' value does not show that a predictor is unrelated to the response.
#'
#' @param fit A model from [dtree()], [dforest()] or [dboost()].
#' @param method `"impurity"`, `"splits"` or `"permutation"`.
#' @param data For `"permutation"`, a data frame with the response and the
#'   predictors. Its weights and counts are found as in [dt_evaluate()].
#' @param ... Must be empty.
#' @param metric For `"permutation"`, one of the scores of [dt_evaluate()]. By
#'   default `"brier"` or `"rmse"`, or `"cost"` for a model with costs.
#' @param repeats How many times to shuffle each predictor.
#' @param seed A whole number that fixes the shuffles. By default one is drawn
#'   from R's generator, so that [set.seed()] works.
#' @return A data frame of class `dt_importance`, with a row per predictor in
#'   descending order: `variable`, `importance` and, for `"permutation"`, `sd`
#'   over the repeats. Impurity importance sums to 1, unless the model has no
#'   split that gains anything. The attribute `method` names the method, and
#'   `metric` and `out_of_bag` say how permutations were scored.
#' @seealso [dt_explain()] for what drives one row's prediction.
#' @examples
#' fit <- dtree(mpg ~ ., data = mtcars, prune = "none")
#' dt_importance(fit)
#'
#' forest <- dforest(Species ~ ., data = iris, trees = 100, seed = 1)
#' dt_importance(forest, "permutation", data = iris, seed = 1)
#' @export
dt_importance <- function(fit, method = c("impurity", "splits", "permutation"),
                          data = NULL, ..., metric = NULL, repeats = 5,
                          seed = NULL) {
  check_model(fit)
  check_dots(...)
  method <- check_choice(
    method, c("impurity", "splits", "permutation"), "method"
  )
  given <- c("data", "metric", "repeats", "seed")[
    c(!is.null(data), !is.null(metric), !missing(repeats), !is.null(seed))
  ]
  if (method != "permutation" && length(given) > 0L) {
    stop_argument(
      "{.arg {given}} {?is/are} only for {.code method = \"permutation\"}."
    )
  }
  scores <- switch(method,
    impurity = list(importance = impurity_importance(fit)),
    splits = list(importance = split_importance(fit)),
    permutation = permutation_importance(fit, data, metric, repeats, seed)
  )
  columns <- c(list(variable = fit$schema$predictors$name), scores)
  structure(
    list2DF(lapply(columns, `[`, order(-scores$importance))),
    class = c("dt_importance", "data.frame"), method = method,
    metric = attr(scores, "metric"), out_of_bag = attr(scores, "out_of_bag")
  )
}

impurity_importance <- function(fit) {
  gain <- if (inherits(fit, "dtree")) tree_gains(fit) else fit$importance
  gain <- unname(pmax(gain, 0))
  if (any(gain > 0)) gain / sum(gain) else gain
}

tree_gains <- function(fit) {
  splits <- tree_splits(fit$tree)
  surrogate <- !seq_along(splits$kind) %in% tree_nodes(fit$tree)$split
  gain <- splits$gain * ifelse(surrogate, splits$adjusted, 1)
  terms <- split_terms(splits)
  total_by_code(
    as.integer(unlist(terms)), rep.int(gain / lengths(terms), lengths(terms)),
    length(fit$schema$predictors$name)
  )
}

# The predictors that each split reads.
split_terms <- function(splits) {
  linear <- splits$kind == "linear"
  replace(as.list(splits$variable), linear, splits$targets[linear])
}

split_importance <- function(fit) {
  used <- if (inherits(fit, "dtree")) {
    nodes <- tree_nodes(fit$tree)
    split_terms(tree_splits(fit$tree))[nodes$split[!nodes$leaf]]
  } else {
    lapply(seq_len(model_size(fit)), function(i) model_tree(fit, i)$variable)
  }
  count <- length(fit$schema$predictors$name)
  as.double(tabulate(as.integer(unlist(used)), count))
}

#' @rdname dt_importance
#' @param x The result of `dt_importance()`.
#' @param max_rows How many predictors to print.
#' @export
print.dt_importance <- function(x, max_rows = 30, ...) {
  needed <- c("variable", "importance")
  if (is.null(attr(x, "method")) || !has_columns(x, needed)) {
    return(NextMethod())
  }
  check_dots(...)
  writeLines(c(
    cli::style_bold(paragraphs(importance_title(x))),
    importance_lines(x, check_shown(max_rows, "max_rows"))
  ))
  invisible(x)
}

importance_title <- function(x) {
  switch(attr(x, "method"),
    impurity = "Importance: share of the gain from all splits",
    splits = "Importance: number of splits",
    permutation = paste0(
      "Importance: how much shuffling worsens ",
      if (attr(x, "out_of_bag")) "out-of-bag ", attr(x, "metric")
    )
  )
}

importance_lines <- function(x, max_rows) {
  largest <- max(x$importance, .Machine$double.xmin, na.rm = TRUE)
  show <- switch(attr(x, "method"),
    impurity = format_percent,
    splits = format_count,
    permutation = function(values) {
      format_column(values, like = if (largest > 1e-300) largest else 1)
    }
  )
  longest <- min(20, cli::console_width() %/% 4)
  blocks <- round(longest * pmax(x$importance, 0, na.rm = TRUE) / largest)
  columns <- c(
    list(variable = x$variable),
    lapply(x[intersect(c("importance", "sd"), names(x))], show),
    list(" " = strrep(glyphs()$bar, blocks))
  )
  table_lines(columns, left = c("variable", " "), max_rows, "variable")
}
