#' Explain models with vip, DALEX and pdp
#'
#' Trees, forests and boosted models work in these packages as they are.
#'
#' * `vip::vi()` and `vip::vip()` show [dt_importance()]. Their `type` is its
#'   `method`, and `data` is passed on.
#' * `DALEX::explain()` needs no `predict_function`. It explains the predicted
#'   number, the second of two classes' probability (or that of
#'   `predict_function_target_column`), or the probabilities of more classes.
#' * `pdp::partial()` needs no `type`. Give it `train`, because a model does not
#'   keep its data, and `prob = TRUE` for probabilities.
#'
#' @family frameworks
#' @examplesIf requireNamespace("vip", quietly = TRUE)
#' fit <- dforest(mpg ~ ., data = mtcars, trees = 50, seed = 1)
#' vip::vi(fit)
#' @examplesIf requireNamespace("DALEX", quietly = TRUE)
#' fit <- dtree(mpg ~ ., data = mtcars)
#' explainer <- DALEX::explain(fit, mtcars[-1], mtcars$mpg, verbose = FALSE)
#' DALEX::predict_parts(explainer, mtcars[1, ])
#' @examplesIf requireNamespace("pdp", quietly = TRUE)
#' fit <- dboost(mpg ~ ., data = mtcars, trees = 30)
#' pdp::partial(fit, pred.var = "wt", train = mtcars, grid.resolution = 5)
#' @name dtree-explainers
NULL

# nolint start: object_name_linter. The generics' packages choose these names.

#' @exportS3Method vip::vi_model
vi_model.dtree_model <- function(object, type = "impurity", ...) {
  importance <- dt_importance(object, method = type, ...)
  table <- tibble::tibble(
    Variable = importance$variable, Importance = importance$importance
  )
  structure(table, type = type, class = c("vi", class(table)))
}

#' @exportS3Method DALEX::yhat
yhat.dtree_model <- function(X.model, newdata, ...) {
  if (is.null(model_classes(X.model))) {
    return(stats::predict(X.model, newdata))
  }
  prob <- stats::predict(X.model, newdata, type = "prob")
  target <- attr(X.model, "predict_function_target_column")
  if (is.null(target) && ncol(prob) == 2L) target <- 2L
  if (is.null(target)) prob else unname(prob[, target])
}

#' @exportS3Method DALEX::model_info
model_info.dtree_model <- function(model, is_multiclass = FALSE, ...) {
  one_class <- !is.null(attr(model, "predict_function_target_column"))
  many <- length(model_classes(model)) > 2L && !one_class
  structure(
    list(
      package = "dtree", ver = unname(getNamespaceVersion("dtree")),
      type = if (many) "multiclass" else model_task(model)
    ),
    class = "model_info"
  )
}

#' @exportS3Method pdp::partial
partial.dtree_model <- function(object, ..., type = "auto") {
  NextMethod(type = if (type == "auto") model_task(object) else type)
}

# nolint end
