# What every kind of model has, and the checks that it is whole.

# Raise this with any change to what a saved model holds, migrate the old, and
# run tools/save-models.R.
model_format <- 1L

model_kinds <- c(
  dtree = "a tree from dtree()", dforest = "a forest from dforest()",
  dboost = "a boosted model from dboost()"
)

stop_damaged <- function() {
  stop_dtree(
    c("The model is damaged, or has been edited.", i = "Fit it again."),
    "dtree_error_model"
  )
}

#' Checks a model and every tree in it
#'
#' @param classes The kinds of model that the caller can use.
#' @noRd
check_model <- function(fit, classes = names(model_kinds)) {
  check_outline(fit, classes)
  is_whole <- has_whole_schema(fit$schema) && has_whole_training(fit) &&
    has_whole_settings(fit$settings) && has_whole_records(fit)
  if (!is_whole) {
    stop_damaged()
  }
  trees <- model_trees(fit)
  if (inherits(fit, "dtree")) {
    trees <- c(trees, list(fit$grown))
    if (!all(vapply(trees, is_complete_tree, NA))) stop_damaged()
  }
  call_check_trees(fit, trees)
  invisible(fit)
}

# As much as prediction needs, since the engine checks the trees that it reads.
check_outline <- function(fit, classes = names(model_kinds)) {
  if (!inherits(fit, classes) || !is.list(fit)) {
    stop_argument(c(
      "{.arg fit} must be {.or {model_kinds[classes]}}, not
       {describe_value(fit)}.",
      i = if (inherits(fit, "dtree_model") && identical(classes, "dtree")) {
        "{.fn dt_tree} takes one tree out of an ensemble."
      }
    ))
  }
  fit <- unclass(fit)
  if (!identical(fit$format, model_format)) {
    stop_format(fit$format)
  }
  has_parts <- is.list(fit$settings) && is.list(fit$schema) &&
    is.list(fit$schema$predictors) && is.list(fit$schema$response) &&
    is.logical(fit$schema$predictors$plain) && is.list(model_trees(fit))
  if (!has_parts || !is_index(fit$used, length(fit$schema$predictors$name))) {
    stop_damaged()
  }
}

stop_format <- function(format) {
  if (!is.numeric(format) || !isTRUE(format > model_format)) {
    stop_damaged()
  }
  stop_dtree(
    c(
      "The model has format {format}, but this version of dtree reads only up
       to format {model_format}.",
      i = "Install a newer dtree."
    ),
    "dtree_error_model"
  )
}

predictor_types <- c(
  name = "character", kind = "character", class = "character", levels = "list",
  source = "character", unit = "character", labels = "list", plain = "logical",
  term = "integer", part = "integer"
)

has_whole_schema <- function(schema) {
  predictors <- schema$predictors
  types <- vapply(predictors[names(predictor_types)], typeof, "")
  identical(types, predictor_types) &&
    all(lengths(predictors) == length(predictors$name)) &&
    !anyNA(predictors[c("name", "kind", "class", "levels", "plain")], TRUE) &&
    all(vapply(schema$response[c("name", "kind", "class")], is_string, NA))
}

has_whole_settings <- function(settings) {
  is_among <- function(x, choices) is_string(x) && x %in% choices
  is.list(settings$algorithm) &&
    is_among(settings$algorithm$name, names(algorithms)) &&
    is_among(settings$missing, missing_methods)
}

has_whole_training <- function(fit) {
  training <- fit$training
  if (is.null(training)) {
    return(!is.null(fit$member))
  }
  classes <- length(model_classes(fit))
  is.list(training) &&
    (if (classes > 0L) is_index(training$y, classes) else is.double(training$y))
}

is_complete_tree <- function(tree) {
  is.list(tree) && is.integer(tree$stop) && is.matrix(tree$value) &&
    identical(dim(tree$observed), dim(tree$value)) &&
    ncol(tree$value) == length(tree$stop)
}

model_classes <- function(fit) {
  .subset2(fit, "schema")$response$levels
}

model_trees <- function(fit) {
  .subset2(fit, "trees") %||% list(.subset2(fit, "tree"))
}

model_size <- function(fit) {
  length(model_trees(fit))
}

#' @return Flat tree `i`, with every field.
#' @noRd
model_tree <- function(fit, i = 1L) {
  if (inherits(fit, "dtree")) {
    return(fit$tree)
  }
  call_complete_tree(fit, fit$trees[[i]])
}

model_used <- function(fit) {
  .subset2(fit, "used")
}

#' @param trees A list of flat trees.
#' @param width The number of predictors.
#' @return The indices of the predictors that the trees read, ascending.
#' @noRd
used_by <- function(trees, width) {
  used <- logical(width)
  for (tree in trees) {
    used[tree$variable] <- TRUE
    if (!is.null(tree$fills) && any(tree$variable == 0L)) {
      used[tree$targets[rep.int(tree$variable == 0L, tree$entries)]] <- TRUE
    }
    if (all(used)) break
  }
  which(used)
}

model_columns <- function(fit, newdata) {
  schema_columns(.subset2(fit, "schema"), newdata, model_used(fit))
}

#' Take one tree out of an ensemble
#'
#' @param fit A model from [dforest()] or [dboost()].
#' @param i A whole number: which tree. With several classes, each round of
#'   boosting adds one tree per class, in the order of the levels.
#' @return A `dtree` that prints, plots, predicts and exports like any other. It
#'   has no training rows, and in regression no impurities. A boosted tree
#'   predicts its own addition to the margin, learning rate included.
#' @examples
#' forest <- dforest(Species ~ ., data = iris, trees = 20, seed = 1)
#' dt_tree(forest, 3)
#' @export
dt_tree <- function(fit, i = 1) {
  check_outline(fit, c("dforest", "dboost"))
  i <- check_number(i, "i", 1, model_size(fit), whole = TRUE)
  tree <- model_tree(fit, i)
  schema <- fit$schema
  settings <- fit$settings
  if (inherits(fit, "dboost")) {
    schema$response[c("levels", "kind", "class")] <-
      list(NULL, "number", "numeric")
    settings$costs <- NULL
  }
  is_class <- !is.null(schema$response$levels)
  settings[c("criterion", "metric", "prune", "shrink")] <- list(
    if (is_class) "gini" else "mse", if (is_class) "brier" else "mse", "none", 0
  )
  structure(
    list(
      format = model_format, call = fit$call, schema = schema,
      settings = settings, tree = tree, grown = tree,
      used = used_by(list(tree), length(schema$predictors$name)),
      member = list(model = class(fit)[[1L]], index = as.integer(i))
    ),
    class = c("dtree", "dtree_model")
  )
}
