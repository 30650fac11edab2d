#' Predict from a tree, a forest or a boosted model
#'
#' Columns are matched by name, and only those that the model uses are needed.
#' Every row gets a prediction, whatever is missing, and nothing is random.
#'
#' @param object A model from [dtree()], [dforest()] or [dboost()].
#' @param newdata A data frame or matrix; or a dbplyr table, to score inside its
#'   database. Without it, the result is for the training rows, as by
#'   [fitted()][fitted.dtree_model].
#' @param type One of:
#'   * `"response"`: a factor with the training levels, or numbers;
#'   * `"class"`: the same factor, or an error for a numeric response;
#'   * `"prob"`: a matrix with a named column for each class;
#'   * `"node"`: each row's leaf, numbered as in [dt_nodes()]. Under `missing =
#'     "fractional"` it is the leaf with the largest share. An ensemble gives a
#'     matrix with a column for each tree;
#'   * `"link"`: a boosted model's margin, which for two classes is the second's
#'     log odds, and for more a matrix.
#' @param ... Must be empty.
#' @param threshold A number from 0 to 1, for two classes: predict `positive`
#'   where its probability is at least this. By default the prediction is the
#'   most probable class, or with `costs` the cheapest; the first on a tie.
#' @param positive The class that `threshold` is about; by default the second.
#' @param trees A whole number: predict `newdata` from only the first so many
#'   trees of a forest, or rounds of boosting.
#' @inheritParams dtree
#' @return A value for each row, as `type` says. For a dbplyr table, a lazy
#'   table with a column `prediction` added, or one for each class's
#'   probability.
#' @examples
#' fit <- dtree(Species ~ ., data = iris)
#' flowers <- iris[c(1, 51, 101), ]
#' predict(fit, flowers)
#' predict(fit, flowers, type = "prob")
#' predict(fit, flowers, type = "node")
#'
#' # Call a car manual when that is at least 20% likely
#' boosted <- dboost(am == 1 ~ wt, data = mtcars, trees = 20)
#' predict(boosted, head(mtcars), threshold = 0.2)
#' predict(boosted, head(mtcars), type = "prob", trees = 5)
#' @export
predict.dtree_model <- function(object, newdata = NULL, type = "response", ...,
                                threshold = NULL, positive = NULL,
                                trees = NULL, threads = NULL) {
  check_dots(...)
  check_outline(object)
  local_threads(threads)
  if (!is.null(trees)) {
    object <- first_trees(object, trees, newdata)
  }
  classes <- model_classes(object)
  type <- prediction_type(object, type, classes)
  if (!is.null(threshold) || !is.null(positive)) {
    check_threshold(object, type, threshold, positive)
  }
  if (inherits(newdata, "tbl_lazy")) {
    return(predict_remote(object, newdata, type, threshold, positive))
  }
  if (is.null(newdata)) {
    return(training_predictions(object, type, threshold, positive))
  }
  columns <- model_columns(object, newdata)
  if (type == "node") {
    return(predict_nodes(object, columns))
  }
  if (type == "class" && is.null(threshold) && has_one_leaf(object)) {
    decided <- call_find_leaves(object, object$tree, columns, TRUE)
    return(class_factor(decided, classes))
  }
  value <- predict_values(object, columns, type == "link")
  present_values(object, value, type, threshold, positive)
}

first_trees <- function(fit, trees, newdata) {
  if (inherits(fit, "dtree") || is.null(newdata)) {
    stop_argument(
      "{.arg trees} needs a forest or a boosted model, and {.arg newdata}."
    )
  }
  per_round <- max(length(fit[["base"]]), 1L)
  most <- model_size(fit) / per_round
  rounds <- check_number(trees, "trees", 1, most, whole = TRUE)
  fit$trees <- fit$trees[seq_len(rounds * per_round)]
  fit
}

# Turns "response" into "class" where that is what it means.
prediction_type <- function(fit, type, classes) {
  type <- check_choice(
    type, c("response", "class", "prob", "node", "link"), "type"
  )
  if (type == "response") {
    return(if (is.null(classes)) type else "class")
  }
  allowed <- c(
    "response", if (!is.null(classes)) c("class", "prob"), "node",
    if (inherits(fit, "dboost")) "link"
  )
  if (!type %in% allowed) {
    stop_argument(
      "For this model {.arg type} must be {.or {.val {allowed}}}, not
       {.val {type}}."
    )
  }
  type
}

check_threshold <- function(fit, type, threshold, positive) {
  classes <- model_classes(fit)
  if (length(classes) != 2L || type != "class") {
    stop_argument(
      "{.arg threshold} and {.arg positive} are for predicting one of two
       classes."
    )
  }
  if (!is.null(threshold)) check_number(threshold, "threshold", 0, 1)
  positive_class(positive, classes)
}

positive_class <- function(positive, classes) {
  if (is.null(positive)) {
    return(2L)
  }
  if (is.factor(positive) || is.logical(positive)) {
    positive <- as.character(positive)
  }
  match(check_choice(positive, classes, "positive"), classes)
}

has_one_leaf <- function(fit) {
  inherits(fit, "dtree") &&
    !identical(.subset2(fit, "settings")$missing, "fractional")
}

class_factor <- function(codes, classes) {
  attributes(codes) <- list(levels = classes, class = "factor")
  codes
}

present_values <- function(fit, value, type, threshold = NULL,
                           positive = NULL) {
  classes <- model_classes(fit)
  if (type == "class") {
    return(class_factor(decide(fit, value, threshold, positive), classes))
  }
  if (ncol(value) == length(classes)) {
    dimnames(value) <- list(NULL, classes)
  } else {
    dim(value) <- NULL
  }
  value
}

#' @param columns From [model_columns()].
#' @param link Whether a boosted model gives its margins.
#' @param out_of_bag Whether the rows are a forest's training rows, each to be
#'   predicted by the trees that did not draw it.
#' @return A matrix with a row for each row: class probabilities, or one number.
#' @noRd
predict_values <- function(fit, columns, link = FALSE, out_of_bag = FALSE) {
  if (out_of_bag) {
    return(out_of_bag(fit, columns)$value)
  }
  value <- call_sum_trees(fit, columns)
  if (link || !inherits(fit, "dboost")) value else inverse_link(fit, value)
}

inverse_link <- function(fit, margins) {
  classes <- length(model_classes(fit))
  if (classes == 0L) {
    return(margins)
  }
  if (ncol(margins) < classes) {
    return(1 / (1 + exp(cbind(margins, -margins, deparse.level = 0L))))
  }
  top <- margins[cbind(seq_len(nrow(margins)), max.col(margins, "first"))]
  odds <- exp(margins - top)
  odds / rowSums(odds)
}

# Probabilities this close are a tie, here as in the engine and the exports.
tie_tolerance <- 1e-12

#' @param prob A matrix with a column for each class.
#' @return Each row's class, as an integer.
#' @noRd
decide <- function(fit, prob, threshold = NULL, positive = NULL) {
  if (is.null(threshold)) {
    return(call_decide_classes(prob, fit$settings$costs))
  }
  positive <- positive_class(positive, model_classes(fit))
  is_positive <- prob[, positive] >= threshold - tie_tolerance
  c(3L - positive, positive)[1L + is_positive]
}

predict_nodes <- function(fit, columns) {
  if (inherits(fit, "dtree")) {
    return(call_find_leaves(fit, fit$tree, columns))
  }
  trees <- fit$trees
  fit$base <- utils::head(fit[["base"]], 1L)
  nodes <- lapply(trees, function(tree) {
    call_find_leaves(fit, tree, columns)
  })
  matrix(unlist(nodes), ncol = length(trees))
}
