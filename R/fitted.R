#' What a model remembers of its fit
#'
#' The usual methods, for trees, forests and boosted models.
#'
#' `fitted()` and `residuals()` have a value for each training row, without
#' those left out by `subset`, a zero weight or a missing response. A forest's
#' are out of bag, and `NA` for a row that every tree drew. For classes a
#' residual is 1 where the prediction is wrong and 0 where it is right or, with
#' `type = "prob"`, one minus the probability of the row's own class.
#'
#' `nobs()` counts the rows as `counts` repeats them.
#'
#' @param object,x A model from [dtree()], [dforest()] or [dboost()].
#' @param type As in [predict()][predict.dtree_model]; for `residuals()`,
#'   `"response"` or `"prob"`.
#' @param formula. A formula in which `.` stands for that side of the old one.
#' @param evaluate A flag. If `FALSE`, `update()` returns the new call.
#' @param ... For `update()`, arguments to change. `fitted()` and `residuals()`
#'   take none; `nobs()` and `formula()` ignore those that stats passes them.
#' @return `fitted()` and `residuals()` return a vector, or for probabilities a
#'   matrix; `nobs()` a number; `formula()` a formula; `update()` a new model.
#' @examples
#' fit <- dtree(mpg ~ ., data = mtcars)
#' head(fitted(fit))
#' summary(residuals(fit))
#' nobs(fit)
#' update(fit, . ~ . - cyl, max_depth = 1)
#' @export
fitted.dtree_model <- function(object, type = "response", ...) {
  check_dots(...)
  predict.dtree_model(object, type = type)
}

#' @rdname fitted.dtree_model
#' @export
residuals.dtree_model <- function(object, type = "response", ...) {
  check_dots(...)
  value <- training_values(object)
  y <- object$training$y
  is_class <- !is.null(model_classes(object))
  type <- check_choice(type, c("response", if (is_class) "prob"), "type")
  if (!is_class) {
    return(y - value[, 1L])
  }
  if (type == "prob") {
    return(1 - value[cbind(seq_along(y), y)])
  }
  as.double(decide(object, value) != y)
}

#' @rdname fitted.dtree_model
#' @importFrom stats nobs
#' @export
nobs.dtree_model <- function(object, ...) {
  check_outline(object)
  training <- object$training
  if (is.null(training)) object$tree$n[[1L]] else count_cases(training)
}

#' @rdname fitted.dtree_model
#' @export
formula.dtree_model <- function(x, ...) {
  check_outline(x)
  schema_formula(x$schema)
}

#' @rdname fitted.dtree_model
#' @export
update.dtree_model <- function(object, formula. = NULL, ..., # nolint
                               evaluate = TRUE) {
  check_outline(object)
  changes <- as.list(match.call(expand.dots = FALSE)$...)
  if (!is.null(formula.)) {
    changes$formula <- updated_formula(object, formula.)
  }
  if (length(changes) > sum(nzchar(names(changes)))) {
    stop_argument("Every argument to change needs its name.")
  }
  call <- as.list(object$call)
  call[names(changes)] <- changes
  call <- as.call(call[!vapply(call, is.null, NA)])
  if (!check_flag(evaluate, "evaluate")) {
    return(call)
  }
  # The package need not be attached.
  call[[1L]] <- get(model_kind(object))
  eval(call, parent.frame())
}

# update.formula() cannot expand the dot of the old formula without the data.
updated_formula <- function(fit, new) {
  if (!inherits(new, "formula") || is.null(fit$call$formula)) {
    stop_argument(
      "{.arg formula.} must be a formula, for a model that was fitted with one."
    )
  }
  old <- fit$schema$formula
  with_dot <- function(side, dot) do.call(substitute, list(side, list(. = dot)))
  left <- if (length(new) == 3L) with_dot(new[[2L]], old[[2L]]) else old[[2L]]
  call("~", left, with_dot(new[[length(new)]], old[[3L]]))
}

check_training <- function(fit) {
  check_model(fit)
  if (is.null(fit$training)) {
    stop_argument(
      "A tree from {.fn dt_tree} has no training rows. Give it {.arg newdata}."
    )
  }
}

#' @param type From [prediction_type()].
#' @return As `predict()`, for the training rows.
#' @noRd
training_predictions <- function(fit, type, threshold = NULL, positive = NULL) {
  if (type == "node") {
    return(training_nodes(fit))
  }
  if (!has_whole_rows(fit)) {
    value <- training_values(fit, link = type == "link")
    return(present_values(fit, value, type, threshold, positive))
  }
  check_training(fit)
  by_node <- present_values(fit, t(fit$tree$value), type, threshold, positive)
  at_training_leaves(fit, by_node)
}

#' @return As [predict_values()], for the training rows.
#' @noRd
training_values <- function(fit, link = FALSE) {
  check_training(fit)
  if (inherits(fit, "dtree")) {
    leaves <- training_leaves(fit)
    value <- t(fit$tree$value)[leaves$node, , drop = FALSE]
    if (length(leaves$row) > length(fit$training$y)) {
      value <- unname(rowsum(value * leaves$share, leaves$row))
    }
    return(value)
  }
  value <- if (inherits(fit, "dforest")) fit$oob$value else fit$training$margins
  if (!is.matrix(value) || nrow(value) != length(fit$training$y)) {
    stop_damaged()
  }
  if (link || inherits(fit, "dforest")) value else inverse_link(fit, value)
}

training_nodes <- function(fit) {
  check_training(fit)
  if (!inherits(fit, "dtree")) {
    stop_argument("An ensemble needs {.arg newdata} to find rows' nodes.")
  }
  leaves <- training_leaves(fit)
  order <- order(leaves$row, -leaves$share)
  leaves$node[order][!duplicated(leaves$row)]
}
