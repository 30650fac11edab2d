# Prepares rows for the engine: class weights, imputation and hold-out shares.

#' Rows with their response, as the bridge takes them
#'
#' @param columns As from [schema_columns()].
#' @param cases A list with `y`, `weights` and `counts` for the same rows.
#' @noRd
engine_data <- function(fit, columns, cases) {
  weights <- cases$weights
  by_class <- class_multipliers(fit)
  if (!is.null(by_class)) {
    weights <- if (is.null(weights)) 1 else weights / max(weights)
    weights <- weights * by_class[cases$y]
  }
  list(
    columns = columns, rows = length(cases$y), y = cases$y,
    weights = mean_one(weights, cases$counts), counts = cases$counts
  )
}

# Equal weights are no weights, which the engine handles faster.
mean_one <- function(weights, counts) {
  if (is.null(weights) || min(weights) == max(weights)) {
    return(NULL)
  }
  weights <- weights / max(weights)
  mean <- if (is.null(counts)) {
    mean(weights)
  } else {
    sum(weights * counts) / sum(counts)
  }
  pmax(weights / mean, 1e-100)
}

#' @return A weight for each class, or `NULL`.
#' @noRd
class_multipliers <- function(fit) {
  weights <- fit$settings$class_weights
  if (is.null(weights)) {
    return(NULL)
  }
  classes <- model_classes(fit)
  if (is.character(weights)) {
    training <- fit$training
    rows <- total_by_code(training$y, training$counts, length(classes))
    return(1 / pmax(rows, 1))
  }
  weights <- unname(weights[match(classes, names(weights))])
  replace(weights, is.na(weights), 1) / max(weights, 1, na.rm = TRUE)
}

#' Each predictor's training mean, or its most common level
#'
#' @param data From [engine_data()].
#' @noRd
with_fills <- function(fit, data) {
  if (fit$settings$missing == "impute") {
    fit$settings$fills <- call_find_fills(fit, data)
  }
  fit
}

#' Divides the training rows into those to grow on and those to validate on
#'
#' @param validation The `validation` argument.
#' @return A list of two [engine_data()]: `grow`, and `validation` or `NULL`;
#'   and `held_out`, whether any rows were taken from `grow`.
#' @noRd
divide_rows <- function(fit, columns, validation) {
  training <- fit$training
  share <- fit$settings$validation
  if (is.null(share) || count_cases(training) < 2) {
    return(list(
      grow = engine_data(fit, columns, training), held_out = FALSE,
      validation = if (!is.null(dim(validation))) {
        validation_data(fit, validation)
      }
    ))
  }
  copies <- training$counts %||% rep.int(1, length(training$y))
  held <- sample_copies(
    training$y, copies, share, fit$settings$seed %||% 0,
    most = sum(copies) - 1
  )
  part <- function(copies) {
    at <- which(copies > 0)
    counts <- if (!is.null(training$counts)) copies[at]
    cases <- take_cases(training, at, counts)
    engine_data(fit, take_columns(columns, at), cases)
  }
  list(grow = part(copies - held), validation = part(held), held_out = TRUE)
}

take_columns <- function(columns, at) {
  structure(lapply(columns, .subset, at), rows = length(at))
}

validation_data <- function(fit, validation) {
  validation <- check_scored_data(validation)
  cases <- scored_cases(fit, validation, arg = "validation")
  columns <- schema_columns(
    fit$schema, take_rows(validation, cases$rows), model_used(fit), "validation"
  )
  engine_data(fit, columns, cases)
}
