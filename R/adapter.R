# What the adapters to modelling frameworks share.

model_functions <- c("dtree", "dforest", "dboost")

model_titles <- c(
  dtree = "Decision Tree", dforest = "Random Forest",
  dboost = "Gradient Boosting"
)

#' Fit a model for a framework, with a call that holds no data
#'
#' @param model One of `model_functions`.
#' @param x,y A formula and data, or predictors and a response.
#' @param options A named list of further arguments.
#' @param weights,counts Numbers or `NULL`.
#' @noRd
fit_for_framework <- function(model, x, y, options, weights = NULL,
                              counts = NULL) {
  # Unusual names, because these two are looked up among the columns first.
  rows <- list(
    weights = if (!is.null(weights)) quote(.dtree_weights),
    counts = if (!is.null(counts)) quote(.dtree_counts)
  )
  inputs <- list(
    x = x, data = y, y = y, .dtree_weights = weights, .dtree_counts = counts
  )
  second <- if (inherits(x, "formula")) quote(data) else quote(y)
  call <- as.call(c(
    as.name(model), quote(x), second, options, rows[lengths(rows) > 0L]
  ))
  eval(call, inputs, topenv())
}

model_task <- function(fit) {
  if (is.null(model_classes(fit))) "regression" else "classification"
}

# For a second prediction from the same data, whose warnings have been given.
predict_again <- function(fit, newdata, type) {
  suppressWarnings(stats::predict(fit, newdata, type = type), "dtree_warning")
}

named_importance <- function(fit, ...) {
  importance <- dt_importance(fit, ...)
  stats::setNames(importance$importance, importance$variable)
}

used_predictors <- function(fit) {
  fit$schema$predictors$name[model_used(fit)]
}

oob_error <- function(forest) {
  utils::tail(forest$oob$error, 1L)
}
