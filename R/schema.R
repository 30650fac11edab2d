# Builds the schema, the one record of how a user's data becomes the engine's
# numbers. Fitting, prediction and export all read it.
#
# - `predictors`: parallel vectors. `name`, `kind`, `class`, `levels`, `unit`
#   and `labels` describe each (see columns.R); `plain` says that bare numbers
#   need no conversion. It is either the column `source`, or column `part` (NA
#   if there is one) of the value of term number `term`.
# - `response`: one such description, with `term` and `inputs` if computed.
# - `terms`, `inputs`: the computed terms, and the columns that they read.
# - `empty`: see empty_levels().
# - `formula`, `bindings`: the formula as a call, and code for what it names.
# - `width`: the number of columns of a training matrix without names.

#' Training data for the engine
#'
#' @param x,data A formula and a data frame or matrix; or a data frame or
#'   matrix and the response.
#' @param extras Quosures for `weights`, `counts`, `subset` and `folds`.
#' @return A list: `schema`; `columns`, a vector of doubles or integer codes per
#'   predictor, copied only if it had to change; `y`; `weights`, `counts` and
#'   `folds`; `rows`, the positions kept (`NULL` if all); `dropped`, the
#'   number of rows left out for a missing response; and `extras`, evaluated.
#' @noRd
model_data <- function(x, data, extras = list()) {
  job <- (if (inherits(x, "formula")) formula_job else table_job)(x, data)
  n <- job$n
  check_limit(n, "rows", job$arg)
  extras <- evaluate_extras(extras, job$data)
  reserved <- extras$columns[names(extras$columns) != "subset"]
  wanted <- wanted_predictors(job, as.character(reserved))
  weights <- row_amounts(extras$values$weights, n, "weights")
  counts <- row_amounts(extras$values$counts, n, "counts")
  rows <- subset_rows(extras$values$subset, job$data, n)
  rows <- without_zeros(without_zeros(rows, weights), counts)
  response <- learn_response(job, rows)
  rows <- response$rows
  weights <- training_amounts(weights, rows, "weights")
  counts <- training_amounts(counts, rows, "counts")
  size <- if (is.null(counts)) length(response$y) else sum(counts)
  learnt <- learn_predictors(job, wanted, rows, size)
  list(
    schema = new_schema(job, learnt, response), columns = learnt$columns,
    y = response$y, weights = weights, counts = counts,
    folds = training_folds(extras$values$folds, rows, n), rows = rows,
    dropped = response$dropped, extras = extras
  )
}

new_schema <- function(job, learnt, response) {
  predictors <- learnt$predictors
  screen_spaces(
    c(list(response$column$levels), predictors$levels),
    c(response$column$name, predictors$name)
  )
  bindings <- c(response$bindings, learnt$bindings)
  list(
    predictors = predictors, response = response$column, terms = learnt$terms,
    inputs = learnt$inputs, formula = job$formula,
    bindings = bindings[unique(names(bindings))],
    empty = empty_levels(predictors, learnt$columns),
    width = if (has_no_names(job$data)) ncol(job$data)
  )
}

# A job is what either way of calling asks for: the `data` with its `n` rows,
# its `names` and its argument's name `arg`, and a `formula` with its `env` or
# a response `y`.

formula_job <- function(formula, data) {
  if (length(formula) != 3L) {
    stop_formula("The formula needs a response, as in {.code y ~ .}.")
  }
  env <- environment(formula) %||% globalenv()
  # Removing its attributes would copy it, recursively.
  formula <- without_source(call("~", formula[[2L]], formula[[3L]]))
  if (is.null(data)) {
    data <- workspace_frame(formula, env)
  }
  c(new_job(data, "data"), list(formula = formula, env = env))
}

table_job <- function(x, y) {
  job <- new_job(x, "x")
  if (is.data.frame(y) && length(y) == 1L) {
    job$label <- names(y)
    y <- y[[1L]]
  }
  if (is.null(y) || NROW(y) != job$n) {
    stop_data(
      "{.arg y} must have a value for each of the {job$n} row{?s} of {.arg x},
       but is {describe_value(y)}."
    )
  }
  job$label <- job$label %||% if ("y" %in% job$names) ".y" else "y"
  job$y <- y
  job
}

new_job <- function(data, arg) {
  n <- frame_rows(data, arg)
  names <- frame_names(data)
  if (anyNA(names) || !all(validEnc(names))) {
    stop_data(c(
      "{.arg {arg}} has a column whose name is missing or not valid text.",
      i = "Rename it, or read the file again with its encoding."
    ))
  }
  list(data = data, n = n, names = enc2utf8(names), arg = arg)
}

# Without `data`, the formula's variables are the columns, as in lm(). New data
# must still hold them.
workspace_frame <- function(formula, env) {
  names <- free_names(formula[[2L]])$values
  for (term in signed_terms(formula[[3L]])$terms) {
    names <- union(names, free_names(term)$values)
  }
  values <- lapply(stats::setNames(nm = names), get0, env)
  n <- if (length(values) > 0L) NROW(values[[1L]]) else 0L
  if (n == 0L || "." %in% names || is.function(values[[1L]])) {
    stop_data("{.arg data} must be given: a data frame or a matrix.")
  }
  is_column <- vapply(values, function(x) is.atomic(x) && NROW(x) == n, NA)
  structure(values[is_column], class = "data.frame", row.names = c(NA, -n))
}

wanted_predictors <- function(job, reserved) {
  response <- job$formula[[2L]]
  dot <- job$names[!job$names %in% c(all.vars(response), reserved)]
  side <- if (is.null(job$formula)) quote(.) else job$formula[[3L]]
  wanted <- formula_predictors(side, dot, job$data)
  check_limit(length(wanted$label), "predictors", job$arg)
  if (any(wanted$named) && term_label(response) %in% wanted$label) {
    stop_formula(
      "The response {.var {term_label(response)}} cannot also be a predictor."
    )
  }
  wanted
}

#' @return A list: the response's `column` description, `y`, the `rows` where
#'   it is known, how many were `dropped`, and its `bindings`.
#' @noRd
learn_response <- function(job, rows) {
  code <- job$formula[[2L]]
  name <- if (is.null(code)) job$label else term_label(code)
  if (length(rows %||% seq_len(job$n)) == 0L) {
    stop_data("No rows are left to fit a model to.")
  }
  learnt <- if (is.call(code)) {
    learn_term(code, name, job$data, rows, job$env, check_one_column)
  }
  value <- learnt$value %||% slice_column(
    job$y %||% frame_columns(job$data, name, "data")[[1L]], rows
  )
  column <- response_column(value, name)
  y <- bare_values(column$values)
  check_lengths(list(y), name, length(rows %||% seq_len(job$n)))
  size <- length(y)
  if (anyNA(y)) {
    rows <- keep_rows(rows, !is.na(y))
    y <- y[!is.na(y)]
  }
  column$values <- NULL
  list(
    column = c(column, learnt[c("term", "inputs")]),
    y = check_response(y, column), rows = rows, dropped = size - length(y),
    bindings = learnt$bindings
  )
}

check_one_column <- function(value, name) {
  if (NCOL(value) != 1L) {
    stop_data(
      "The response {.var {name}} must be one column, not {NCOL(value)}."
    )
  }
}

response_column <- function(value, name) {
  check_one_column(value, name)
  column <- learn_column(value, name)
  screen_text(column)
  check_limit(length(column$levels), "classes", name)
  if (column$kind == "number" && !is.null(column$labels)) {
    inform_dtree(
      c(
        "The response {.var {name}} holds labelled numbers, so this is a
         regression.",
        i = "For classes, convert it with {.fn haven::as_factor}."
      ),
      "dtree_message_text"
    )
  }
  column
}

check_response <- function(y, column) {
  if (length(y) == 0L) {
    stop_data("The response {.var {column$name}} is missing in every row.")
  }
  if (column$kind != "number") {
    return(y)
  }
  check_magnitude(y, column$name)
  as.double(y)
}
