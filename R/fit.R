# The way in that dtree(), dforest() and dboost() share.

data_arguments <- c("formula", "data", "x", "y")
per_row_arguments <- c("weights", "counts", "subset", "folds")

#' Fits a model from a user's call
#'
#' @param kind The name of the function that was called.
#' @param call Its matched call.
#' @param frame Its environment, where the arguments wait.
#' @noRd
fit_from_call <- function(kind, call, frame) {
  # The function may have come through do.call(), lapply() or an alias.
  if (call_name(call[[1L]]) != "::") {
    call[[1L]] <- as.name(kind)
  }
  named <- as.character(names(call)[-1L])
  is_data <- named %in% data_arguments
  is_per_row <- named %in% per_row_arguments
  inputs <- read_inputs(named[is_data], frame)
  names(call)[-1L][is_data] <- inputs$names
  given <- check_arguments(mget(named[!is_data & !is_per_row], frame))
  extras <- list()
  for (arg in named[is_per_row]) {
    extras[[arg]] <- eval(as.call(list(rlang::enquo, as.name(arg))), frame)
  }
  data <- model_data(inputs$first, inputs$second, extras)
  if (length(extras) > 0L) {
    table <- inputs[[if (inherits(inputs$first, "formula")) 2L else 1L]]
    data$row_code <- Map(
      column_code, extras, data$extras$values[names(extras)],
      data$extras$columns[names(extras)], list(table)
    )
    data$total <- nrow(table)
  }
  fit_model(kind, data, given, lean_call(call))
}

#' Sorts out `(formula, data)`, `(data, formula)` and `(x, y)`
#'
#' @param named Those of `data_arguments` that were given.
#' @return A list: `first` and `second` as [model_data()] takes them, and the
#'   `names` that the arguments should have had.
#' @noRd
read_inputs <- function(named, frame) {
  values <- mget(named, frame)
  is_formula <- vapply(values, inherits, NA, "formula")
  if (sum(is_formula) == 1L && length(values) <= 2L) {
    return(list(
      first = values[[which(is_formula)]],
      second = if (!all(is_formula)) values[[which(!is_formula)]],
      names = c("data", "formula")[is_formula + 1L]
    ))
  }
  if (length(values) != 2L || any(is_formula) || is_string(values$formula)) {
    stop_argument(c(
      "Give a {.arg formula} and {.arg data}, or {.arg x} and {.arg y}.",
      i = if (is_string(values$formula)) {
        "Turn text into a formula with {.fn as.formula}."
      }
    ))
  }
  at <- if (named[[2L]] == "x" || named[[1L]] == "y") 2:1 else 1:2
  values <- values[at]
  list(first = values[[1L]], second = values[[2L]], names = c("x", "y")[at])
}

# do.call() puts whole objects in a call, and a formula brings its environment.
lean_call <- function(call) {
  for (arg in names(call)[-1L]) {
    value <- call[[arg]]
    if (inherits(value, "quosure")) {
      value <- rlang::quo_squash(value)
      call[arg] <- list(value)
    }
    if (inherits(value, "formula")) {
      call[[arg]] <- as.call(as.list(value))
    } else if (!is.language(value) && is_bulky(value, arg)) {
      call[[arg]] <- as.name(arg)
    }
  }
  without_source(call)
}

is_bulky <- function(value, arg) {
  holds_data <- arg %in% c(data_arguments, per_row_arguments, "validation")
  is.data.frame(value) || is.function(value) || arg == "cluster" ||
    holds_data && length(value) > 1L
}

#' The code of a per-row argument, if the data's columns are all that it needs
#'
#' @param value,column Its value, and the name of the column that this is.
#' @return A call or name, or `NA` for values from elsewhere.
#' @noRd
column_code <- function(quosure, value, column, data) {
  code <- rlang::quo_squash(quosure)
  if (is.null(data) || !is.language(code)) {
    return(if (length(code) > 1L || is.language(code)) NA)
  }
  needed <- all.vars(code)
  if (length(needed) > 0L && all(needed %in% frame_names(data))) {
    return(without_source(code))
  }
  if (length(column) == 1L) as.name(column) else if (!is.null(value)) NA
}

settings_for <- function(kind, given, schema, size) {
  switch(kind,
    dtree = tree_settings(given, schema, size),
    dforest = forest_settings(given, schema, size),
    dboost = boost_settings(given, schema, size)
  )
}

#' @param data From [model_data()], with any `row_code` and the `total` number
#'   of rows that it was for.
#' @param given Checked arguments.
#' @noRd
fit_model <- function(kind, data, given, call) {
  local_threads(given$threads)
  if (length(data$folds) == 1L) {
    given$folds <- data$folds
    data$folds <- NULL
  }
  settings <- settings_for(kind, given, data$schema, count_cases(data))
  width <- length(data$columns)
  is_random <- kind == "dforest" || settings$max_features < width ||
    isTRUE(settings$sample_size < 1)
  if (is_random && is.null(settings$seed)) {
    settings$seed <- resolve_seed(NULL)
  }
  kept <- given[names(given) != "cluster"]
  kept$validation <- validation_setting(given$validation, FALSE)
  fit <- list(
    format = model_format, call = call, schema = data$schema,
    settings = settings, given = kept, used = seq_len(width),
    training = data[c("y", "weights", "counts", "rows", "dropped")]
  )
  fit$row_code <- data$row_code
  fit$training$total <- data$total
  fit$training$folds <- data$folds
  class(fit) <- c(kind, "dtree_model")
  attr(data$columns, "rows") <- length(data$y)
  switch(kind,
    dtree = grow_dtree(fit, data$columns, given),
    dforest = grow_dforest(fit, data$columns, given),
    dboost = grow_dboost(fit, data$columns, given)
  )
}
