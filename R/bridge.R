# The only calls into the engine. Choices cross as positions in the vectors
# here, which follow the C enums.

#' @useDynLib dtree, .registration = TRUE, .fixes = "C_"
NULL

missing_methods <- c("learn", "surrogate", "fractional", "impute")
class_metrics <- c("brier", "error", "log_loss", "auc", "cost")
number_metrics <- c("mse", "mae")
boost_losses <- c("squared", "absolute", "logistic", "softmax")
search_paths <- c("auto", "table", "sorted")
engine_prunings <- c(
  "none", "cost_complexity", "pessimistic", "reduced_error", "early"
)
engine_criteria <- c(gini = 1, mse = 1, entropy = 2, gain_ratio = 2, mae = 3)

#' What the engine needs of the session
#'
#' @param label The label of a progress bar, which ends with the calling
#'   function, or `NULL` for none.
#' @noRd
engine_host <- function(label = NULL) {
  threads <- getOption("dtree.threads")
  limit <- getOption("dtree.memory_limit")
  list(
    threads = if (!is.null(threads)) check_threads(threads),
    memory_limit = if (!is.null(limit)) {
      check_number(limit, "dtree.memory_limit", 0, infinite = TRUE)
    },
    progress = if (!is.null(label)) progress_reporter(label, parent.frame())
  )
}

check_threads <- function(threads) {
  check_number(threads, "threads", 1, whole = TRUE)
}

# Holds every use of the engine to `threads` until the calling function returns.
# rlang::local_options() would add a tenth to the time of a small fit.
local_threads <- function(threads) {
  if (!is.null(threads)) {
    before <- options(dtree.threads = check_threads(threads))
    restore <- as.call(list(options, before))
    do.call(on.exit, list(restore, add = TRUE), envir = parent.frame())
  }
}

# The bar is made at the first report, so that a short fit pays nothing.
progress_reporter <- function(label, frame) {
  force(frame)
  bar <- NULL
  function(share) {
    bar <<- bar %||% cli::cli_progress_bar(label, total = 100, .envir = frame)
    cli::cli_progress_update(set = min(floor(100 * share), 99), id = bar)
  }
}

# Called from C, after the engine has freed its memory.
stop_engine <- function(cause) {
  if (cause == "model") {
    stop_damaged()
  }
  stop_dtree(
    c(
      "There is not enough memory for this.",
      i = "See {.code help(\"dtree-limits\")}."
    ),
    "dtree_error_memory"
  )
}

#' How to grow a model's trees
#'
#' @param fit A model, which need have only its schema and settings.
#' @noRd
engine_plan <- function(fit) {
  settings <- fit$settings
  predictors <- fit$schema$predictors
  algorithm <- settings$algorithm
  monotone <- if (!is.null(settings$monotone)) {
    at <- match(predictors$name, names(settings$monotone))
    directions <- settings$monotone[at]
    as.integer(replace(directions, is.na(directions), 0))
  }
  path <- getOption("dtree.search")
  criterion <- settings$criterion
  c(
    list(
      predictors = predictors, classes = length(model_classes(fit)),
      algorithm = match(algorithm$name, names(algorithms)), options = algorithm,
      likelihood_ratio = identical(algorithm$statistic, "likelihood_ratio"),
      criterion = if (!is.null(criterion)) engine_criteria[[criterion]],
      by_ratio = identical(criterion, "gain_ratio"),
      missing = match(settings$missing, missing_methods), monotone = monotone,
      linear = if (isTRUE(algorithm$oblique)) {
        as.integer(
          predictors$class %in% c("numeric", "integer") &
            (monotone %||% 0L) == 0L
        )
      },
      path = if (!is.null(path)) {
        match(check_choice(path, search_paths, "dtree.search"), search_paths)
      },
      charges_levels = !inherits(fit, "dtree"),
      draws_again = inherits(fit, "dtree"), newton = inherits(fit, "dboost")
    ),
    # The engine reads the first of two elements with the same name.
    settings
  )
}

#' Some of a model's trees
#'
#' @param trees A list of flat trees; by default all that the model predicts by.
#' @noRd
engine_model <- function(fit, trees = model_trees(fit)) {
  settings <- fit$settings
  list(
    trees = trees, predictors = fit$schema$predictors,
    classes = length(model_classes(fit)), outputs = length(fit[["base"]]),
    fractional = identical(settings$missing, "fractional"),
    costs = settings$costs
  )
}

engine_rows <- function(columns) {
  list(columns = columns, rows = attr(columns, "rows"))
}

engine_pruning <- function(settings, ...) {
  confidence <- settings$algorithm$confidence %||% default_confidence
  list(
    ...,
    metric = match(settings$metric, c(class_metrics, number_metrics)),
    costs = settings$costs, confidence = confidence,
    z = stats::qnorm(1 - confidence)
  )
}

# `data` below is a list: `columns` and `rows`, with `y`, `weights` and `counts`
# where the response is needed.

call_fit_tree <- function(fit, data, pruning) {
  host <- engine_host("Growing the tree")
  .Call(C_fit_tree, host, list(
    plan = engine_plan(fit), data = data, pruning = pruning
  ))
}

call_find_fills <- function(fit, data) {
  .Call(C_find_fills, engine_host(), list(
    predictors = fit$schema$predictors, classes = length(model_classes(fit)),
    data = data
  ))
}

call_prune_tree <- function(fit, tree, pruning, data = NULL) {
  .Call(C_prune_tree, engine_host(), list(
    model = engine_model(fit, list(tree)), data = data, pruning = pruning
  ))
}

call_pruning_path <- function(fit) {
  .Call(C_pruning_path, engine_host(), list(
    model = engine_model(fit, list(fit$grown)),
    pruning = engine_pruning(fit$settings)
  ))
}

#' @param node A list of the node's `row` numbers and their `count`s.
#' @noRd
call_inspect_node <- function(fit, data, node) {
  .Call(C_inspect_node, engine_host(), list(
    plan = engine_plan(fit), data = data, node = node
  ))
}

#' @param weights A matrix of doubles with a row per class.
#' @return The entropy or Gini index of each column.
#' @noRd
class_impurity <- function(weights, entropy) {
  .Call(C_class_impurity, NULL, list(weights = weights, entropy = entropy))
}

#' How many copies of each row each stratified fold holds out
#'
#' @param y Class codes (integers) or numbers (doubles).
#' @param wanted With two folds, the size of the first; 0 for equal folds.
#' @return An integer matrix with a column per fold.
#' @noRd
held_out_counts <- function(y, counts, folds, seed, wanted = 0) {
  .Call(C_held_out_counts, engine_host(), list(
    y = y, counts = counts, folds = folds, seed = seed, wanted = wanted,
    classes = if (is.integer(y)) max(y)
  ))
}

#' @param first,count Which trees to grow, counting from 0.
#' @param block Importance is totalled for each run of this many trees.
#' @noRd
call_fit_forest <- function(plan, data, first, count, block) {
  host <- engine_host("Growing the forest")
  .Call(C_fit_forest, host, list(
    plan = plan, data = data, first = first, count = count, block = block
  ))
}

call_out_of_bag <- function(fit, data) {
  .Call(C_out_of_bag, engine_host(), list(
    model = engine_model(fit), data = data, bags = fit$settings
  ))
}

call_fit_boost <- function(fit, data, validation, rounds, patience) {
  host <- engine_host("Boosting")
  .Call(C_fit_boost, host, list(
    plan = engine_plan(fit), data = data, validation = validation,
    loss = match(fit$settings$loss, boost_losses), rounds = rounds,
    patience = patience, learn_rate = fit$settings$learn_rate
  ))
}

call_sum_trees <- function(fit, columns) {
  .Call(C_sum_trees, engine_host(), list(
    model = engine_model(fit), data = engine_rows(columns),
    base = fit[["base"]],
    divisor = if (inherits(fit, "dforest")) length(fit$trees)
  ))
}

call_shap_sums <- function(fit, columns) {
  host <- engine_host("Explaining")
  .Call(C_shap_sums, host, list(
    model = engine_model(fit), data = engine_rows(columns)
  ))
}

call_find_leaves <- function(fit, tree, columns, decide = FALSE) {
  .Call(C_find_leaves, engine_host(), list(
    model = engine_model(fit, list(tree)), data = engine_rows(columns),
    decide = decide
  ))
}

call_route_rows <- function(fit, tree, columns, every_node) {
  .Call(C_route_rows, engine_host(), list(
    model = engine_model(fit, list(tree)), data = engine_rows(columns),
    every_node = every_node
  ))
}

call_decide_classes <- function(prob, costs) {
  .Call(C_decide_classes, NULL, list(prob = prob, costs = costs))
}

call_check_trees <- function(fit, trees) {
  .Call(C_check_trees, engine_host(), list(model = engine_model(fit, trees)))
}

call_complete_tree <- function(fit, tree) {
  model <- engine_model(fit, list(tree))
  model$outputs <- min(model$outputs, 1L)
  .Call(C_complete_tree, NULL, list(model = model))
}

tree_shape <- function(branches) {
  .Call(C_tree_shape, NULL, branches)
}

#' @param x A character vector.
#' @return A list: its `distinct` strings, `NA` included, and each element's
#'   place among them, `codes`. A string in two encodings counts twice.
#' @noRd
number_strings <- function(x) {
  .Call(C_number_strings, NULL, x)
}

# Whether `x` is integers from 1 to `size`.
is_index <- function(x, size) {
  is.integer(x) && .Call(C_are_codes, NULL, list(codes = x, count = size))
}

#' @param row,column Parallel integer codes; `column` may be `NULL`, for ones.
#' @param weight Doubles, or `NULL` for ones.
#' @return A matrix of `rows` by `columns`: the total weight of each pair.
#' @noRd
total_by_cell <- function(row, column, weight, rows, columns) {
  .Call(C_total_by_cell, NULL, list(
    row = row, column = column, weight = weight, rows = rows, columns = columns
  ))
}
