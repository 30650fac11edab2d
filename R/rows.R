# Chooses the training rows, and reads the arguments that have a value per row.

#' Evaluates `weights`, `counts`, `subset` and `folds`, in `data` first
#'
#' @param extras A named list of quosures.
#' @return A list: their `values` by name, and for those that are just columns
#'   of `data`, the names of those `columns`.
#' @noRd
evaluate_extras <- function(extras, data) {
  values <- list()
  columns <- list()
  for (arg in names(extras)) {
    code <- if (!is.null(extras[[arg]])) rlang::quo_get_expr(extras[[arg]])
    if (!is.language(code)) {
      values[[arg]] <- code
      next
    }
    values[[arg]] <- evaluate_extra(extras[[arg]], data, arg)
    columns[[arg]] <- extra_column(code, values[[arg]], data)
  }
  list(values = values, columns = columns)
}

evaluate_extra <- function(quosure, data, arg) {
  code <- rlang::quo_squash(quosure)
  used <- column_names_in(c(all.vars(code), picked_name(code)), data)
  mask <- stats::setNames(frame_columns(data, used, "data"), used)
  value <- tryCatch(rlang::eval_tidy(quosure, mask), error = identity)
  if (inherits(value, "error")) {
    stop_argument(c(
      "Cannot evaluate {.arg {arg}}.",
      x = "{conditionMessage(value)}",
      if (is.name(code)) {
        spelling_hint(as.character(code), frame_names(data), style = "var")
      }
    ))
  }
  value
}

# The name in `w`, `table$w`, `table[["w"]]` or `table[, "w"]`.
picked_name <- function(code) {
  if (is.name(code) || call_name(code) %in% c("$", "[[", "[")) {
    as.character(code)[[length(code)]]
  }
}

# As intersect(), which would cost a small fit a tenth of its time.
column_names_in <- function(names, data) {
  unique.default(as.character(names[names %in% frame_names(data)]))
}

extra_column <- function(code, value, data) {
  name <- column_names_in(picked_name(rlang::quo_squash(code)), data)
  is_column <- length(name) == 1L &&
    identical(frame_columns(data, name, "data")[[1L]], value)
  if (is_column) name
}

#' @return The positions that `subset` chooses, or `NULL` for all.
#' @noRd
subset_rows <- function(subset, data, n) {
  if (is.null(subset)) {
    return(NULL)
  }
  if (is.logical(subset) && length(subset) %in% c(1L, n)) {
    return(which(rep_len(subset, n)))
  }
  if (is.character(subset)) {
    subset <- match(subset, rownames(data))
  }
  if (!is_row_index(subset, n)) {
    stop_argument(
      "{.arg subset} must be a logical value for each of the {n} row{?s}, or
       the numbers or names of rows."
    )
  }
  seq_len(n)[subset]
}

is_row_index <- function(x, n) {
  is.numeric(x) && !anyNA(x) && all(abs(x) <= n & x == trunc(x)) &&
    (all(x >= 0) || all(x <= 0))
}

check_per_row <- function(x, n, arg) {
  if (!is.atomic(x) || length(x) != n) {
    stop_argument(c(
      "{.arg {arg}} must have a value for each of the {n} row{?s}, but is
       {describe_value(x)}.",
      i = if (is_string(x)) "To use a column, write its name without quotes."
    ))
  }
}

#' @param arg `"weights"` or `"counts"`.
#' @return A double for each of the `n` rows, or `NULL`.
#' @noRd
row_amounts <- function(x, n, arg) {
  if (is.null(x)) {
    return(NULL)
  }
  check_per_row(x, n, arg)
  class <- column_class(x, arg)
  if (!class %in% c("numeric", "integer", "integer64")) {
    stop_argument("{.arg {arg}} must be numbers, not {.cls {class}}.")
  }
  as.double(bare_values(number_values(x, class, arg)))
}

#' Leaves out rows of zero weight or count
#'
#' @param rows The positions so far, or `NULL` for all.
#' @noRd
without_zeros <- function(rows, amounts) {
  if (is.null(amounts) || isTRUE(min(amounts, Inf) > 0)) {
    return(rows)
  }
  amounts <- slice_column(amounts, rows)
  keep_rows(rows, is.na(amounts) | amounts != 0)
}

keep_rows <- function(rows, keep) {
  if (all(keep)) rows else if (is.null(rows)) which(keep) else rows[keep]
}

#' @return The valid weights or counts of the training `rows`, or `NULL`.
#' @noRd
training_amounts <- function(amounts, rows, arg) {
  if (is.null(amounts)) {
    return(NULL)
  }
  amounts <- slice_column(amounts, rows)
  is_valid <- is.finite(amounts) & amounts > 0
  if (arg == "counts") {
    is_valid <- is_valid & amounts == trunc(amounts)
  }
  if (!all(is_valid)) {
    stop_argument(
      "{.arg {arg}} must be {if (arg == 'counts') 'whole' else 'finite'} numbers
       of at least 0, but row {(rows %||% seq_along(amounts))[!is_valid][1]} has
       {format_exact(amounts[!is_valid][1])}."
    )
  }
  if (arg == "counts") {
    check_limit(sum(amounts), "counts", arg)
  }
  amounts
}

#' @return `NULL`, a number of folds, or an id from 1 for each training row.
#' @noRd
training_folds <- function(folds, rows, n) {
  if (is.null(folds)) {
    return(NULL)
  }
  if (length(folds) == 1L && !is.character(folds)) {
    return(check_number(folds, "folds", min = 2, whole = TRUE))
  }
  check_per_row(folds, n, "folds")
  ids <- bare_values(learn_column(slice_column(folds, rows), "folds")$values)
  distinct <- sort(unique(ids))
  if (anyNA(ids) || length(distinct) < 2L) {
    stop_argument(
      "{.arg folds} must give every row a fold, and have at least two folds."
    )
  }
  match(ids, distinct)
}
