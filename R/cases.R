# The cases of a data frame that a model is scored on. Cases are a list of
# parallel vectors: `rows` (positions in the data), `y`, and `weights` and
# `counts`, which may be NULL.

check_scored_data <- function(data) {
  if (missing(data)) {
    stop_argument("{.arg data} is missing. A model does not keep its data.")
  }
  if (is.matrix(data)) {
    return(as.data.frame(data))
  }
  if (!is.data.frame(data)) {
    stop_argument(
      "{.arg data} must be a data frame or matrix, not {describe_value(data)}."
    )
  }
  data
}

#' The cases that have a response and some weight
#'
#' @param data A data frame.
#' @param given A list of quosures that replace the model's `weights` or
#'   `counts`.
#' @param arg The name of the argument that `data` came from.
#' @noRd
scored_cases <- function(fit, data, given = list(), arg = "data") {
  amounts <- lapply(c(weights = "weights", counts = "counts"), function(arg) {
    quosure <- given[[arg]] %||% column_argument(fit, arg, data)
    if (!is.null(quosure)) evaluate_extra(quosure, data, arg)
  })
  new_cases(schema_response(fit$schema, data, arg), NULL, amounts, arg)
}

#' The cases that a template would be fitted to
#'
#' @inheritParams scored_cases
#' @noRd
resampled_cases <- function(fit, data) {
  values <- row_arguments(fit, data)
  rows <- subset_rows(values$subset, data, nrow(data))
  cases <- new_cases(schema_response(fit$schema, data), rows, values)
  recalled <- names(Filter(Negate(is.language), fit$row_code[names(values)]))
  if (length(recalled) > 0L && !identical(cases$y, fit$training$y)) {
    stop_argument(c(
      "The model's {.arg {recalled}} came from outside its data, so {.arg data}
       must be the training rows in the same order.",
      i = "Fit it with {.arg {recalled}} given by columns of the data."
    ))
  }
  cases
}

#' @param y The response in every row.
#' @param rows The rows to consider, or `NULL` for all.
#' @param amounts A list with every row's `weights` and `counts`, unchecked.
#' @noRd
new_cases <- function(y, rows, amounts, arg = "data") {
  weights <- row_amounts(amounts$weights, length(y), "weights")
  counts <- row_amounts(amounts$counts, length(y), "counts")
  rows <- without_zeros(without_zeros(rows, weights), counts)
  if (anyNA(y)) rows <- keep_rows(rows, !is.na(slice_column(y, rows)))
  if (length(rows %||% y) == 0L) {
    stop_data("{.arg {arg}} has no row with a response to score.")
  }
  list(
    rows = rows %||% seq_along(y), y = slice_column(y, rows),
    weights = training_amounts(weights, rows, "weights"),
    counts = training_amounts(counts, rows, "counts")
  )
}

take_rows <- function(data, rows) {
  if (identical(rows, seq_len(nrow(data)))) {
    return(data)
  }
  structure(
    lapply(data, slice_column, rows),
    class = "data.frame", row.names = c(NA, -length(rows))
  )
}

#' Some of the cases
#'
#' @param at Positions in `cases`.
#' @param counts The counts to give them.
#' @noRd
take_cases <- function(cases, at, counts = cases$counts[at]) {
  list(
    rows = cases$rows[at], y = cases$y[at], weights = cases$weights[at],
    counts = counts
  )
}

count_cases <- function(cases) {
  if (is.null(cases$counts)) length(cases$y) else sum(cases$counts)
}

# Weights times counts, scaled to total the number of cases; NULL if all equal.
case_weights <- function(cases) {
  if (is.null(cases$weights)) {
    return(cases$counts)
  }
  weight <- cases$weights / max(cases$weights)
  if (!is.null(cases$counts)) weight <- weight * cases$counts
  weight * (count_cases(cases) / sum(weight))
}
