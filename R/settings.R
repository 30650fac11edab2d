# Turns checked arguments into a model's settings: fills in the defaults, and
# refuses combinations that have no meaning. Nothing here reads the rows.

#' @param given Checked arguments.
#' @param size The number of training rows, as `counts` repeats them.
#' @return A list of settings by their public names.
#' @noRd
tree_settings <- function(given, schema, size) {
  algorithm <- given$algorithm %||% dt_cart()
  own <- algorithms[[algorithm$name]]
  if (algorithm$name == "chaid") {
    check_chaid_levels(schema$predictors)
    own$min_split <- min(max(ceiling(size / 10), 2), 100)
    own$min_leaf <- min(ceiling(size / 20), 50)
  }
  settings <- growth_defaults(given, schema, own)
  settings$algorithm <- algorithm
  settings$criterion <- choose_criterion(given$criterion, algorithm, schema)
  if (!is.null(given$monotone) && algorithm$name != "cart") {
    stop_combination("monotone", "{.code algorithm = \"cart\"}")
  }
  settings$shrink <- given$shrink %||% 0
  settings$metric <- choose_metric(given, settings, schema)
  c(settings, pruning_settings(given, own$prune, schema))
}

forest_settings <- function(given, schema, size) {
  is_class <- !is.null(schema$response$levels)
  settings <- ensemble_defaults(given, schema, list(
    min_split = if (is_class) 2 else 6, min_leaf = 1, max_features = "sqrt"
  ))
  settings$criterion <- choose_criterion(
    given$criterion, settings$algorithm, schema
  )
  c(settings, list(
    trees = given$trees %||% 500, replace = given$replace %||% TRUE
  ))
}

boost_settings <- function(given, schema, size) {
  settings <- ensemble_defaults(given, schema, list(
    min_split = 2, min_leaf = min(max(size %/% 20, 1), 20), max_depth = 6,
    bins = 255
  ))
  loss <- choose_loss(given$loss, length(schema$response$levels))
  if (!is.null(given$monotone) && !loss %in% c("squared", "logistic")) {
    stop_combination("monotone", "{.val squared} or {.val logistic} loss")
  }
  c(settings, list(
    loss = loss, trees = given$trees, learn_rate = given$learn_rate %||% 0.1,
    l2 = given$l2 %||% 1, stop_iter = given$stop_iter %||% 20,
    validation = validation_setting(given$validation, is.null(given$trees))
  ))
}

#' @param needs A cli template.
#' @noRd
stop_combination <- function(arg, needs, envir = parent.frame()) {
  stop_argument(paste0("{.arg ", arg, "} needs ", needs, "."), envir = envir)
}

#' @param defaults A list, of which only the growth limits are read.
#' @noRd
growth_defaults <- function(given, schema, defaults) {
  classes <- schema$response$levels
  list(
    missing = given$missing %||% defaults$missing,
    max_depth = given$max_depth %||% defaults$max_depth %||% Inf,
    max_leaves = given$max_leaves %||% Inf,
    min_split = given$min_split %||% defaults$min_split,
    min_leaf = given$min_leaf %||% defaults$min_leaf,
    min_gain = given$min_gain %||% 0,
    max_features = count_features(
      given$max_features %||% defaults$max_features,
      length(schema$predictors$name)
    ),
    bins = given$bins %||% defaults$bins %||% Inf,
    class_weights = match_class_weights(given$class_weights, classes),
    costs = match_costs(given$costs, classes),
    monotone = match_monotone(given$monotone, schema), seed = given$seed
  )
}

ensemble_defaults <- function(given, schema, defaults) {
  settings <- growth_defaults(given, schema, c(defaults, missing = "learn"))
  if (!settings$missing %in% c("learn", "impute")) {
    stop_argument(
      "An ensemble's {.arg missing} must be {.val learn} or {.val impute}, not
       {.val {settings$missing}}."
    )
  }
  c(settings, list(
    algorithm = dt_cart(), sample_size = given$sample_size %||% 1
  ))
}

count_features <- function(max_features, width) {
  if (is.null(max_features) || identical(max_features, Inf) || width == 0L) {
    return(width)
  }
  if (is.character(max_features)) {
    count <- if (max_features == "sqrt") sqrt(width) else log2(width)
  } else {
    count <- if (max_features < 1) max_features * width + 1e-9 else max_features
  }
  if (count >= width + 1) {
    stop_argument(
      "{.arg max_features} is {max_features}, but there
       {cli::qty(width)}{?is/are} only {width} predictor{?s}."
    )
  }
  max(as.integer(count), 1L)
}

response_task <- function(schema) {
  if (is.null(schema$response$levels)) "a numeric response" else "classes"
}

choose_criterion <- function(criterion, algorithm, schema) {
  own <- algorithms[[algorithm$name]]
  allowed <- if (is.null(schema$response$levels)) own$number else own$classes
  if (is.null(allowed)) {
    stop_argument(c(
      "{.code algorithm = \"{algorithm$name}\"} needs classes, but the response
       {.var {schema$response$name}} is numeric.",
      i = "Use {.val cart} or {.val chaid}, or make the response a factor."
    ))
  }
  if (is.null(criterion) || criterion %in% allowed) {
    return(criterion %||% if (length(allowed) > 0L) allowed[[1L]])
  }
  if (length(allowed) == 0L) {
    stop_argument(c(
      "CHAID has no {.arg criterion}: it tests for significance.",
      i = "{.fn dt_chaid} allows the {.val pearson} and
           {.val likelihood_ratio} statistics."
    ))
  }
  stop_argument(
    "With {.val {algorithm$name}} and {response_task(schema)}, {.arg criterion}
     must be {.or {.val {allowed}}}, not {.val {criterion}}."
  )
}

choose_metric <- function(given, settings, schema) {
  is_class <- !is.null(schema$response$levels)
  metric <- given$metric
  if (is.null(metric)) {
    if (!is_class) {
      return(settings$criterion %||% "mse")
    }
    return(if (is.null(settings$costs)) "brier" else "cost")
  }
  allowed <- if (is_class) class_metrics else number_metrics
  if (!metric %in% allowed) {
    stop_argument(
      "With {response_task(schema)}, {.arg metric} must be
       {.or {.val {allowed}}}, not {.val {metric}}."
    )
  }
  if (metric == "cost" && is.null(settings$costs)) {
    stop_argument("{.code metric = \"cost\"} needs {.arg costs}.")
  }
  metric
}

choose_loss <- function(loss, classes) {
  allowed <- switch(as.character(classes),
    "0" = c("squared", "absolute"),
    "2" = c("logistic", "softmax"),
    "softmax"
  )
  if (!is.null(loss) && !loss %in% allowed) {
    stop_argument(
      "For this response {.arg loss} must be {.or {.val {allowed}}}, not
       {.val {loss}}."
    )
  }
  loss %||% allowed[[1L]]
}

uses_folds <- function(prune) prune == "cv" || prune == "1se"

uses_validation <- function(prune) prune == "reduced_error" || prune == "early"

# A penalty that is given stands in for the one that cross-validation would
# choose, and then `prune` is "cost_complexity".
pruning_settings <- function(given, default, schema) {
  prune <- given$prune %||% default
  if (!is.null(given$cost_complexity)) {
    if (!is.null(given$prune) && !prune %in% c("cv", "1se", "none")) {
      stop_combination(
        "cost_complexity",
        "{.arg prune} to be {.val cv}, {.val 1se} or {.val none}, not
         {.val {prune}}"
      )
    }
    prune <- "cost_complexity"
  }
  check_pruning(prune, given, schema)
  list(
    prune = prune, cost_complexity = given$cost_complexity,
    folds = if (uses_folds(prune)) given$folds %||% 10,
    validation = validation_setting(given$validation, uses_validation(prune))
  )
}

check_pruning <- function(prune, given, schema) {
  if (prune == "pessimistic" && is.null(schema$response$levels)) {
    stop_argument(
      "With a numeric response, {.arg prune} must be
       {.or {.val {setdiff(prune_methods, prune)}}}, not {.val {prune}}."
    )
  }
  if (!is.null(given$validation) && !uses_validation(prune)) {
    stop_combination(
      "validation", "{.arg prune} to be {.val reduced_error} or {.val early}"
    )
  }
  if (identical(given$shrink, "cv") && !uses_folds(prune)) {
    stop_argument(
      "{.code shrink = \"cv\"} needs {.arg prune} to be {.val cv} or
       {.val 1se}, and no {.arg cost_complexity}."
    )
  }
}

# The share to hold out. A data frame is not kept in the model.
validation_setting <- function(validation, needed) {
  if (is.null(validation)) {
    return(if (needed) 0.3)
  }
  if (is.null(dim(validation))) validation
}

check_chaid_levels <- function(predictors) {
  many <- lengths(predictors$levels) > most_chaid_levels &
    predictors$kind == "nominal"
  if (any(many)) {
    stop_dtree(
      c(
        "CHAID merges at most {most_chaid_levels} levels, but
         {.var {predictors$name[many]}} ha{?s/ve} more.",
        i = "Use {.code algorithm = \"cart\"}, which has no such limit."
      ),
      "dtree_error_limit"
    )
  }
}

check_for_classes <- function(classes, arg) {
  if (is.null(classes)) {
    stop_combination(arg, "classes, but the response is numeric")
  }
}

match_class_weights <- function(weights, classes) {
  if (!is.null(weights)) {
    check_for_classes(classes, "class_weights")
    check_names(names(weights), classes, "class_weights", "class")
  }
  weights
}

match_costs <- function(costs, classes) {
  if (is.null(costs)) {
    return(NULL)
  }
  check_for_classes(classes, "costs")
  sides <- list(truth = rownames(costs), prediction = colnames(costs))
  check_names(unlist(sides), classes, "costs", "class")
  at <- lapply(sides, match, x = classes)
  if (anyNA(unlist(at)) || any(dim(costs) != length(classes))) {
    stop_argument(
      "{.arg costs} must have one named row and one named column for each of
       {.val {classes}}."
    )
  }
  matrix(
    as.double(costs[at$truth, at$prediction]), length(classes),
    dimnames = list(truth = classes, prediction = classes)
  )
}

match_monotone <- function(monotone, schema) {
  if (is.null(monotone)) {
    return(NULL)
  }
  predictors <- schema$predictors
  check_names(names(monotone), predictors$name, "monotone", "predictor")
  if (!length(schema$response$levels) %in% c(0L, 2L)) {
    stop_combination("monotone", "a numeric response or two classes")
  }
  monotone <- monotone[monotone != 0]
  kinds <- predictors$kind[match(names(monotone), predictors$name)]
  if (any(kinds == "nominal")) {
    stop_combination(
      "monotone",
      "numbers or ordered factors, but
       {.var {names(monotone)[kinds == 'nominal']}} ha{?s/ve} no order"
    )
  }
  if (length(monotone) > 0L) monotone
}
