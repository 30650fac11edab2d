#' Tidy a model
#'
#' Methods for the generics of broom and tidymodels.
#'
#' @param x A model from [dtree()], [dforest()] or [dboost()].
#' @param trees For a forest or boosted model, which trees. By default all.
#' @param data,newdata A data frame to add predictions to, under either name.
#' @param ... Must be empty.
#' @return
#' `tidy()` gives [dt_nodes()]'s data frame with a row per node. An ensemble's
#' starts with a column `tree`.
#'
#' `glance()` gives a data frame of one row: `model`, `task`, `nobs`, the number
#' of `predictors` and how many are `used`, the number of `trees` and of
#' `leaves` in them all, a forest's `oob_error` and boosting's `rounds`.
#'
#' `augment()` gives the data with more columns: `.fitted`; a `.prob_` column
#' per class, or `.resid` if a numeric response is in the data; and a single
#' tree's `.node`.
#' @family frameworks
#' @examplesIf requireNamespace("generics", quietly = TRUE)
#' fit <- dtree(mpg ~ wt + hp, data = mtcars)
#' generics::tidy(fit)
#' generics::glance(fit)
#' head(generics::augment(fit, mtcars))
#' @name dtree-tidiers
NULL

#' @rdname dtree-tidiers
#' @exportS3Method generics::tidy
tidy.dtree_model <- function(x, trees = NULL, ...) {
  check_model(x)
  check_dots(...)
  if (inherits(x, "dtree")) {
    if (!is.null(trees)) check_number(trees, "trees", 1, 1)
    return(dt_nodes(x))
  }
  if (is.null(trees)) trees <- seq_len(model_size(x))
  tables <- lapply(trees, function(i) dt_nodes(dt_tree(x, i)))
  list2DF(c(
    list(tree = rep(as.integer(trees), vapply(tables, nrow, 0L))),
    do.call(Map, c(list(f = c), tables))
  ))
}

#' @rdname dtree-tidiers
#' @exportS3Method generics::glance
glance.dtree_model <- function(x, ...) {
  check_model(x)
  check_dots(...)
  row <- data.frame(
    model = class(x)[[1L]], task = model_task(x), nobs = stats::nobs(x),
    predictors = length(x$schema$predictors$name), used = length(model_used(x)),
    trees = model_size(x), leaves = count_model_leaves(x)
  )
  if (inherits(x, "dforest")) row$oob_error <- oob_error(x)
  if (inherits(x, "dboost")) row$rounds <- x$rounds
  row
}

#' @rdname dtree-tidiers
#' @exportS3Method generics::augment
augment.dtree_model <- function(x, data = newdata, newdata = NULL, ...) {
  check_model(x)
  check_dots(...)
  data <- check_scored_data(if (is.null(newdata)) data else newdata)
  added <- list(.fitted = stats::predict(x, data))
  classes <- model_classes(x)
  if (!is.null(classes)) {
    prob <- predict_again(x, data, "prob")
    added <- c(added, class_columns(prob, classes, ".prob_"))
  } else if (all(all.vars(stats::formula(x)[[2L]]) %in% names(data))) {
    added$.resid <- schema_response(x$schema, data) - added$.fitted
  }
  if (inherits(x, "dtree")) added$.node <- predict_again(x, data, "node")
  data[names(added)] <- added
  data
}
