#' Explain predictions
#'
#' Breaks each row's prediction into a baseline and contributions that add up
#' to it: for a tree, the steps of the row's path; for a forest or a boosted
#' model, exact SHAP values.
#'
#' @section Trees:
#' Each step gives the value that was tested, the branch taken, and the change
#' in the prediction from parent to child. `route` says how the branch was
#' chosen:
#'
#' | `route` | The row |
#' |---|---|
#' | `"baseline"` | starts at the root |
#' | `"observed"` | has a value that meets the condition |
#' | `"surrogate"` | has no usable value, and meets `surrogate` instead |
#' | `"missing"` | lacks the value, and takes the route for missing values |
#' | `"unseen level"` | takes that route, as its level is new to the split |
#' | `"fractional"` | has no usable value, and goes down every branch in part |
#'
#' At a linear split, `value` is the weighted sum, and `"missing"` says that a
#' stored value stood in for one of its terms. A condition gets as many digits
#' as it takes for the row's value to meet it.
#'
#' @section Forests and boosting:
#' The contributions are path-dependent SHAP values: the Shapley values of the
#' game in which an unknown predictor sends a row down every branch, in
#' proportion to the training weight there. The baseline is the prediction when
#' nothing is known. For boosting they are on the link scale, and add up to
#' `predict(type = "link")`. Time per row grows as the number of leaves times
#' the number of predictors on a path.
#'
#' @param fit A model from [dtree()], [dforest()] or [dboost()].
#' @param newdata A data frame or matrix of the rows to explain.
#' @param ... Must be empty.
#' @param class The names of one or more classes whose probability, or margin,
#'   to explain. By default the second of two classes, or else each row's
#'   predicted class.
#' @param threads The number of threads for SHAP values, as in [dtree()].
#' @return A data frame of class `dt_explanation`. For each `row` of `newdata`
#'   (and `class`) it has a line for the baseline, whose `variable` is `NA`, and
#'   one per step of a tree or per predictor that an ensemble uses:
#'   \describe{
#'     \item{`variable`, `value`}{The predictor, and the row's value as text.}
#'     \item{`contribution`}{What it adds to the prediction.}
#'   }
#'   A tree's also has:
#'   \describe{
#'     \item{`step`, `node`}{The depth and number of the node reached.}
#'     \item{`condition`, `route`, `surrogate`}{The branch, and why it was
#'       taken.}
#'     \item{`share`}{How much of the row reaches the node: 1 unless it was
#'       divided.}
#'     \item{`prediction`}{The node's probability or number.}
#'   }
#'   `as.matrix()` totals the contributions into a matrix with a row per row
#'   (and class) and a column per variable, with the attribute `baseline`.
#' @references Lundberg, S. M. and others (2020). From local explanations to
#'   global understanding with explainable AI for trees. *Nature Machine
#'   Intelligence*, 2, 56-67.
#' @seealso [dt_importance()] for a whole model, and [dt_rules()].
#' @examples
#' fit <- dtree(Ozone ~ ., data = airquality)
#' dt_explain(fit, airquality[5:6, ])
#'
#' forest <- dforest(Species ~ ., data = iris, trees = 100, seed = 1)
#' why <- dt_explain(forest, iris[c(71, 134), ], class = "virginica")
#' why
#' as.matrix(why)
#' @export
dt_explain <- function(fit, newdata, ..., class = NULL, threads = NULL) {
  check_model(fit)
  check_dots(...)
  if (missing(newdata)) {
    stop_argument("{.arg newdata} is missing: give the rows to explain.")
  }
  local_threads(threads)
  columns <- model_columns(fit, newdata)
  classes <- model_classes(fit)
  predicted <- if (!is.null(classes)) {
    decide(fit, predict_values(fit, columns))
  }
  targets <- explained_targets(classes, attr(columns, "rows"), class, predicted)
  shown <- function(variable, rows) {
    value_text(fit$schema, newdata, columns, variable, rows)
  }
  lines <- if (inherits(fit, "dtree")) {
    path_steps(fit, columns, targets, shown)
  } else {
    shap_lines(fit, columns, targets, shown)
  }
  keys <- list(row = targets$row[lines$target])
  if (!is.null(classes)) {
    keys$class <- class_factor(targets$output[lines$target], classes)
  }
  response <- if (is_boosted_tree(fit)) "margin" else fit$schema$response$name
  table <- list2DF(c(keys, lines[names(lines) != "target"]))
  structure(
    table,
    class = c("dt_explanation", "data.frame"),
    about = list(
      response = response,
      link = inherits(fit, "dboost"), predicted = classes[predicted],
      names = given_row_names(newdata), columns = names(table),
      sizes = tabulate(lines$target, length(targets$row)), targets = targets
    )
  )
}

given_row_names <- function(data) {
  if (!is.data.frame(data) || .row_names_info(data) > 0L) rownames(data)
}

#' What to explain
#'
#' @param predicted The index of each row's predicted class.
#' @return Parallel vectors, ordered by row: `row`, and `output`, the index of a
#'   class, or 1 in regression.
#' @noRd
explained_targets <- function(classes, count, class, predicted) {
  rows <- seq_len(count)
  if (is.null(class) && length(classes) > 2L) {
    return(list(row = rows, output = predicted))
  }
  output <- if (is.null(class)) {
    max(length(classes), 1L)
  } else {
    class_indices(class, classes)
  }
  list(
    row = rep(rows, each = length(output)), output = rep(output, length(rows))
  )
}

class_indices <- function(class, classes) {
  if (is.null(classes)) {
    stop_argument("{.arg class} needs a model of classes, not of numbers.")
  }
  if (!is.atomic(class) || length(class) == 0L) {
    stop_argument(
      "{.arg class} must name one or more classes, not {describe_value(class)}."
    )
  }
  names <- check_names(unique(as.character(class)), classes, "class", "class")
  match(names, classes)
}

#' One predictor's values in some rows, as text
#'
#' @param columns The converted `newdata`, in which a new level is missing.
#' @return `NA` only where the value itself is missing.
#' @noRd
value_text <- function(schema, newdata, columns, variable, rows) {
  x <- bare_values(columns[[variable]])[rows]
  distinct <- unique(x)
  text <- format_values(schema, variable, distinct)[match(x, distinct)]
  if (schema$predictors$kind[[variable]] == "number" || !anyNA(x)) {
    return(text)
  }
  source <- schema$predictors$source[[variable]]
  given <- suppressWarnings(if (is.na(source)) {
    count <- attr(columns, "rows")
    computed_columns(schema, newdata, variable, count, "newdata")
  } else {
    frame_columns(newdata, source, "newdata")
  })[[1L]][rows[is.na(x)]]
  replace(text, is.na(x), replace(as.character(given), is.na(given), NA))
}

#' @rdname dt_explain
#' @export
as.matrix.dt_explanation <- function(x, ...) {
  check_dots(...)
  if (!has_columns(x, c("row", "variable", "contribution"))) {
    return(NextMethod())
  }
  key <- x$row + as.double(x[["class"]] %||% 0) * max(x$row, 0L)
  first <- which(!duplicated(key))
  rows <- key[first]
  variables <- c(NA, unique(x$variable[!is.na(x$variable)]))
  cell <- match(key, rows) + (match(x$variable, variables) - 1L) * length(rows)
  names <- explanation_names(x$row[first], x[["class"]][first])
  totals <- matrix(
    total_by_code(cell, x$contribution, length(rows) * length(variables)),
    length(rows), length(variables),
    dimnames = list(names, variables)
  )
  structure(totals[, -1L, drop = FALSE], baseline = unname(totals[, 1L]))
}

# A name for each row and class, such as "3" or "3: setosa".
explanation_names <- function(row, class) {
  if (is.null(class)) {
    format_index(row)
  } else {
    sprintf("%d: %s", row, as.character(class))
  }
}
