# Fits a model again, on other rows or with other arguments.

model_kind <- function(fit) {
  class(fit)[class(fit) %in% names(model_kinds)][[1L]]
}

#' Checks changes to a model's arguments, without fitting
#'
#' @param changes A named list, in which `NULL` restores a default.
#' @return All the arguments, checked, but for those with a value per row.
#' @noRd
check_changes <- function(fit, changes) {
  if (is.null(fit$training)) {
    stop_argument("A tree from {.fn dt_tree} cannot be fitted again.")
  }
  kind <- model_kind(fit)
  valid <- setdiff(names(formals(kind)), c(data_arguments, "..."))
  check_names(names(changes), valid, "grid", "argument")
  given <- as.list(fit$given)
  given[superseded_arguments(changes)] <- NULL
  given[names(changes)] <- changes
  given[c("weights", "counts", "subset")] <- NULL
  given <- check_arguments(given)
  settings_for(kind, given, fit$schema, count_cases(fit$training))
  given
}

# A new way to prune replaces all of the old one.
superseded_arguments <- function(changes) {
  prune <- changes[["prune"]]
  if (is.null(prune) && is.null(changes[["cost_complexity"]])) {
    return(character())
  }
  validates <- is_string(prune) && uses_validation(prune)
  setdiff(
    c("prune", "cost_complexity", if (!validates) "validation"), names(changes)
  )
}

#' A model's `weights`, `counts`, `subset` and `folds` for the rows of `data`
#'
#' Those that came from columns are looked up again. Others are recalled, which
#' needs `data` to be as long as the training data.
#'
#' @return A named list of the values, unchecked.
#' @noRd
row_arguments <- function(fit, data) {
  code <- fit$row_code[lengths(fit$row_code) > 0L]
  if (is.null(fit$training$folds)) code$folds <- NULL
  Map(
    function(code, arg) {
      if (is.language(code)) {
        return(evaluate_extra(rlang::new_quosure(code, globalenv()), data, arg))
      }
      recalled_rows(fit$training, nrow(data), arg)
    },
    code, names(code)
  )
}

recalled_rows <- function(training, rows, arg) {
  if (rows != (training$total %||% rows)) {
    stop_argument(c(
      "The model's {.arg {arg}} was given for {training$total} rows, but
       {.arg data} has {rows}.",
      i = "Fit it with {.arg {arg}} as a column of the data."
    ))
  }
  kept <- training$rows %||% seq_len(rows)
  if (arg == "subset") kept else replace(numeric(rows), kept, training[[arg]])
}

#' @param data A data frame.
#' @param changes Arguments that override the model's. Its `weights` and
#'   `counts` have a value for each of `rows`.
#' @param rows Positions, chosen from those that the model's `subset` keeps; or
#'   `NULL` for all of those.
#' @noRd
refit <- function(fit, data, changes = list(), rows = NULL) {
  given <- check_changes(fit, changes)
  values <- row_arguments(fit, data)
  if (!is.null(changes$folds)) values$folds <- NULL
  formula <- schema_formula(fit$schema)
  table <- predictor_table(fit$schema, formula, data)
  if (!is.null(rows)) {
    values <- lapply(values[names(values) != "subset"], slice_column, rows)
    table <- take_rows(table, rows)
    if (length(unique(values$folds)) < 2L) values$folds <- NULL
  }
  amounts <- intersect(names(changes), c("weights", "counts"))
  values[amounts] <- changes[amounts]
  extras <- lapply(values, rlang::new_quosure, emptyenv())
  data <- model_data(formula, table, extras)
  data[c("row_code", "total")] <- list(fit$row_code, nrow(table))
  call <- as.list(fit$call)
  call[superseded_arguments(changes)] <- NULL
  shown <- changes[!names(changes) %in% amounts]
  call[names(shown)] <- shown
  fit_model(model_kind(fit), data, given, lean_call(as.call(call)))
}

# So that `.` means what it meant, whatever was left out of it at the time.
predictor_table <- function(schema, formula, data) {
  names <- frame_names(data)
  kept <- names %in%
    c(schema$predictors$source, names(schema$inputs), all.vars(formula))
  structure(
    .subset(data, kept),
    class = "data.frame", row.names = c(NA, -nrow(data))
  )
}

#' @return A quosure for `arg`, if it came from columns that `data` has too.
#' @noRd
column_argument <- function(fit, arg, data) {
  code <- fit$row_code[[arg]]
  if (is.language(code) && all(all.vars(code) %in% frame_names(data))) {
    rlang::new_quosure(code, globalenv())
  }
}
