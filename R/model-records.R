# Checks what a model records beside its trees. The engine never reads these
# parts, but printing, plotting and pruning rely on their shapes.

has_whole_records <- function(fit) {
  fit <- unclass(fit)
  width <- length(fit$schema$predictors$name)
  all(
    is.call(fit$call), is.list(fit$given %||% list()),
    !is.unsorted(fit$used, strictly = TRUE), has_whole_names(fit$schema),
    has_single_settings(fit$settings),
    is.null(fit$training) || has_whole_amounts(fit$training),
    if (is.null(fit[["trees"]])) {
      has_whole_pruning(fit)
    } else {
      is_amount(fit$importance, width) && has_whole_progress(fit)
    }
  )
}

is_amount <- function(x, size = 1L) {
  is.numeric(x) && length(x) == size && !anyNA(x)
}

has_whole_amounts <- function(training) {
  is_by_row <- function(x) is.null(x) || is_amount(x, length(training$y))
  is_amount(training$dropped) && is_by_row(training$counts) &&
    is_by_row(training$weights)
}

is_number_table <- function(x, columns) {
  is.list(x) && all(vapply(unclass(x)[columns], is.numeric, NA)) &&
    all(lengths(x) == length(x[[1L]]))
}

has_whole_names <- function(schema) {
  levels <- c(schema$predictors$levels, list(schema$response$levels))
  bindings <- schema$bindings %||% list()
  is_number <- schema$predictors$kind == "number"
  all(vapply(levels[lengths(levels) > 0L], is.character, NA)) &&
    identical(vapply(schema$predictors$levels, is.null, NA), is_number) &&
    is.list(bindings) && length(names(bindings)) == length(bindings)
}

has_single_settings <- function(settings) {
  several <- c("algorithm", "class_weights", "costs", "monotone", "fills")
  words <- c("missing", "criterion", "metric", "prune", "loss")
  given <- settings[!vapply(settings, is.null, NA)]
  numbers <- given[!names(given) %in% c(several, words, "replace")]
  all(
    vapply(given[names(given) %in% words], is_string, NA),
    vapply(numbers, is_amount, NA), length(settings[["replace"]]) <= 1L,
    is.null(settings$criterion) ||
      is_string(settings$criterion) &&
        settings$criterion %in% names(engine_criteria)
  )
}

has_whole_pruning <- function(fit) {
  path <- c("cost_complexity", "leaves", "risk", "cv", "cv_se")
  has_whole_routes <- function(leaves) {
    is.list(leaves) && length(leaves$row) == length(leaves$share)
  }
  all(
    is_string(fit$settings$prune),
    is.null(fit$path) ||
      is_number_table(fit$path, path) && isFALSE(is.unsorted(fit$path$leaves)),
    is.list(fit$tree) && is.double(fit$tree$fills) &&
      length(fit$tree$origin) == length(fit$tree$stop) &&
      (is.null(fit$training) || identical(fit$tree$origin[1L], 1L)),
    is.null(fit$training) || has_whole_routes(fit$training$leaves),
    is.null(fit$raised) ||
      is.list(fit$raised) && is_complete_tree(fit$raised$tree) &&
        has_whole_routes(fit$raised$leaves)
  )
}

# A forest's out-of-bag results, or boosting's loss curve.
has_whole_progress <- function(fit) {
  if (is.null(fit$settings$loss)) {
    shape <- c(length(fit$training$y), max(length(model_classes(fit)), 1L))
    return(
      is.list(fit$oob) && is.double(fit$oob$error) &&
        is.double(fit$oob$value) && identical(dim(fit$oob$value), shape)
    )
  }
  is_amount(fit$rounds) && !anyNA(fit[["base"]]) &&
    is_number_table(fit$curve, c("round", "train", "validation"))
}
