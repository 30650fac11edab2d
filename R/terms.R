# Terms that are computed from columns, such as log(x) or poly(x, 2). Each is
# stored as a call that gives a row the same value whatever rows come with it.

#' Learns a term from the training rows
#'
#' @param rows The training rows of `data`, or `NULL` for all.
#' @param env The formula's environment.
#' @param check_value A function of the value and `label`, to refuse it early.
#' @return A list: `term` (its `label`, `call`, the names of its `inputs`, and
#'   any `factors` from `closed_factors()`), its training `value`, the outside
#'   `bindings` that it uses, and `inputs`, a description of each column that it
#'   reads.
#' @noRd
learn_term <- function(code, label, data, rows, env, check_value = NULL) {
  names <- frame_names(data)
  free <- free_names(code)$values
  used <- intersect(free, names)
  bindings <- outside_bindings(code, env, used)
  check_outside(setdiff(free, used), used, env, data, label)
  inputs <- lapply(frame_columns(data, used, "data"), slice_column, rows)
  names(inputs) <- used
  described <- Map(describe_input, inputs, used)
  n <- NROW(inputs[[1L]])
  call <- freeze_call(inline_bindings(code, bindings, used), inputs, n)
  term <- list(label = label, call = call, inputs = used)
  value <- evaluate_term(term, inputs, n)
  if (!is.null(check_value)) check_value(value, label)
  check_row_by_row(term, inputs, value)
  term$factors <- closed_factors(call, inputs)
  list(term = term, value = value, bindings = bindings, inputs = described)
}

# An outside object with a value per row is a column in disguise: new data
# would silently be scored with the training values.
check_outside <- function(outside, used, env, data, label) {
  n <- frame_rows(data, "data")
  absent <- outside[!vapply(outside, exists, NA, envir = env)]
  if (length(absent) > 0L) {
    stop_absent(absent, data, "data")
  }
  per_row <- vapply(outside, function(name) {
    value <- get(name, env)
    n > 1L && is.atomic(value) && NROW(value) == n
  }, NA)
  if (any(per_row) || length(used) == 0L) {
    stop_formula(c(
      "{.code {label}} must be computed from columns of {.arg data}.",
      x = if (length(outside) > 0L) {
        "{.var {outside}} {?is not a column/are not columns} there."
      },
      i = "Put every variable in {.arg data}, and write its name bare:
           {.code x}, not {.code data$x}."
    ))
  }
}

#' Fixes what a call learns from its rows
#'
#' Summaries such as `mean(x)` become their training values, `factor()` gets its
#' training levels, and `scale()`, `poly()` and splines their coefficients, at
#' any depth.
#'
#' @param inputs A named list of columns with `n` rows.
#' @noRd
freeze_call <- function(code, inputs, n, top = TRUE) {
  is_fixed <- !is.call(code) || call_name(code) %in% scoping_calls ||
    length(all.vars(code)) == 0L && !call_name(code) %in% c("$", "[[")
  value <- if (!is_fixed) try_code(code, inputs)
  if (is.null(value)) {
    return(code)
  }
  if (!top && is.atomic(value) && NROW(value) != n) {
    return(value)
  }
  parts <- as.list(code)
  parts[-1L] <- lapply(parts[-1L], freeze_call, inputs, n, top = FALSE)
  stats::makepredictcall(value, freeze_levels(as.call(parts), inputs, top))
}

# factor() takes its levels from the rows at hand. That is harmless only while
# they are neither relabelled nor passed on.
freeze_levels <- function(code, inputs, top) {
  if (!call_name(code) %in% c("factor", "as.factor", "ordered")) {
    return(code)
  }
  full <- match.call(factor, code)
  if (!is.null(full$levels) || top && is.null(full$labels)) {
    return(code)
  }
  if (call_name(code) == "as.factor") {
    full[[1L]] <- quote(factor)
  }
  full$levels <- levels(as.factor(try_code(full$x, inputs)))
  full
}

# NULL on an error, which evaluate_term() reports if it matters.
try_code <- function(code, inputs) {
  tryCatch(
    suppressWarnings(eval(code, inputs, baseenv())),
    error = function(error) NULL
  )
}

evaluate_term <- function(term, inputs, n) {
  value <- tryCatch(eval(term$call, inputs, baseenv()), error = identity)
  if (inherits(value, "error")) {
    stop_formula(c(
      "Cannot compute {.code {term$label}}.",
      x = "{conditionMessage(value)}"
    ))
  }
  if (NROW(value) != n) {
    stop_formula(
      "{.code {term$label}} gives {NROW(value)} value{?s} for {n} row{?s}."
    )
  }
  value
}

# Catches rank(x), cumsum(x), cut(x, 3) and the like by computing a few rows
# apart from the rest.
check_row_by_row <- function(term, inputs, value) {
  some <- spread_rows(NROW(value), 7L)
  for (rows in c(as.list(some), list(rev(some)))) {
    alone <- try_code(term$call, lapply(inputs, slice_column, rows))
    if (!is.null(alone) && !same_values(alone, slice_column(value, rows))) {
      stop_formula(c(
        "The value of {.code {term$label}} in one row depends on other rows, so
         new data could not be given the same transformation.",
        i = "Compute it as a column of {.arg data}, or fix its parameters."
      ))
    }
  }
}

same_values <- function(x, y) {
  bare <- function(x) if (is.factor(x)) as.character(x) else c(unclass(x))
  x <- unname(bare(x))
  y <- unname(bare(y))
  all(is.na(x)) && all(is.na(y)) || isTRUE(all.equal(x, y))
}

#' Computes a stored term on new data
#'
#' @param inputs The schema's descriptions of the columns that terms read.
#' @return A list: the `value`, or `NULL` if it is missing in all `n` rows, and
#'   notes on the `unseen` levels that became missing on the way.
#' @noRd
compute_term <- function(term, inputs, data, n, arg) {
  columns <- frame_columns(data, term$inputs, arg)
  columns <- Map(restore_input, columns, inputs[term$inputs])
  names(columns) <- term$inputs
  unseen <- c(
    lapply(unname(columns), attr, "lost", exact = TRUE),
    lapply(term$factors, note_lost_values, columns)
  )
  # Splines fail when they have no known value to work on.
  is_blank <- all(vapply(columns, function(x) all(is.na(x)), NA))
  is_missing <- n == 0L || is_blank && is.null(try_code(term$call, columns))
  list(
    value = if (!is_missing) evaluate_rows(term, columns, n),
    unseen = do.call(c, unseen)
  )
}

# R treats one row specially: `[` drops its dimensions, and poly(x, z) takes `z`
# for the degree. So a lone row is computed beside a copy of itself.
evaluate_rows <- function(term, columns, n) {
  if (n > 1L) {
    return(evaluate_term(term, columns, n))
  }
  twice <- lapply(columns, slice_column, c(1L, 1L))
  slice_column(evaluate_term(term, twice, 2L), 1L)
}

#' The code that computes a predictor from data columns
#'
#' @param variable A predictor's index.
#' @return A symbol or a call, which needs only base R and the packages that it
#'   names with `::`.
#' @noRd
schema_expression <- function(schema, variable) {
  predictors <- schema$predictors
  source <- predictors$source[[variable]]
  if (identical(source, "")) {
    stop_data("A column with an empty name cannot be written as code.")
  }
  if (!is.na(source)) {
    return(as.name(source))
  }
  code <- schema$terms[[predictors$term[[variable]]]]$call
  part <- predictors$part[[variable]]
  if (is.na(part)) code else bquote(.(code)[, .(part)])
}
