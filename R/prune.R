#' Change the size of a tree
#'
#' A model keeps the whole tree that it grew, so `dt_prune()` can make it
#' smaller or larger without fitting again. Give one of `cost_complexity`,
#' `leaves` and `rule`. `rpart::prune()` and `generics::prune()` work too.
#'
#' @param fit A tree from [dtree()].
#' @param cost_complexity A number: the penalty for each leaf, relative to the
#'   root's risk.
#' @param leaves A whole number. The result is the largest tree in
#'   [dt_complexity()] with at most so many.
#' @param rule Any `prune` method of [dtree()]. `"cv"` and `"1se"` need a tree
#'   that was cross-validated. `"pessimistic"` raises subtrees only if the fit
#'   did.
#' @param validation A data frame, for the rules `"reduced_error"` (the default
#'   with it) and `"early"`.
#' @return A `dtree`.
#' @examples
#' fit <- dtree(mpg ~ ., data = mtcars)
#' dt_prune(fit, leaves = 2)
#' dt_prune(fit, rule = "1se")
#' dt_prune(fit, cost_complexity = 0)
#' @export
dt_prune <- function(fit, cost_complexity = NULL, leaves = NULL, rule = NULL,
                     validation = NULL) {
  check_model(fit, "dtree")
  if (!is.null(validation)) rule <- rule %||% "reduced_error"
  if (sum(!is.null(cost_complexity), !is.null(leaves), !is.null(rule)) != 1L) {
    stop_argument(
      "Give exactly one of {.arg cost_complexity}, {.arg leaves} and
       {.arg rule}."
    )
  }
  if (!is.null(leaves)) {
    leaves <- check_number(leaves, "leaves", 1, whole = TRUE, infinite = TRUE)
    if (leaves >= sum(fit$grown$branches == 0L)) {
      rule <- "none"
    } else {
      path <- tree_path(fit)
      step <- findInterval(leaves, path$leaves)
      cost_complexity <- typical_penalty(path, step)
    }
  }
  if (!is.null(rule)) rule <- check_choice(rule, prune_methods, "rule")
  changes <- list(prune = rule, cost_complexity = cost_complexity)
  pruning <- pruning_settings(
    check_arguments(c(changes, list(validation = validation))), "none",
    fit$schema
  )
  check_prunable(fit, pruning$prune, validation)
  fit$settings[names(changes)] <- pruning[names(changes)]
  fit <- with_pruning_arguments(fit, changes)
  if (!is.null(validation)) {
    fit$used <- used_by(list(fit$grown), length(fit$schema$predictors$name))
    validation <- validation_data(fit, validation)
  }
  apply_pruning(fit, validation)
}

# Midway, on a log scale, through the penalties that choose a step of the path.
typical_penalty <- function(path, step) {
  penalty <- path$cost_complexity
  if (step == 1L) penalty[[1L]] else sqrt(prod(penalty[step - 0:1]))
}

check_prunable <- function(fit, prune, validation) {
  if (anyNA(fit$grown$impurity) && prune == "cost_complexity") {
    stop_no_impurity()
  }
  if (uses_folds(prune) && is.null(fit$path) && length(fit$grown$n) > 1L) {
    stop_argument(c(
      "{.code rule = \"{prune}\"} needs a tree that was cross-validated.",
      i = "Fit it with {.code prune = \"{prune}\"}."
    ))
  }
  if (uses_validation(prune) && is.null(dim(validation))) {
    stop_argument(
      "{.code rule = \"{prune}\"} needs a data frame as {.arg validation}."
    )
  }
}

stop_no_impurity <- function() {
  stop_argument(
    "A regression tree from {.fn dt_tree} has no impurities, and so no pruning
     path."
  )
}

# So that update() and resampling prune as this model now does.
with_pruning_arguments <- function(fit, changes) {
  changes["validation"] <- list(NULL)
  if (identical(fit$given$shrink, "cv") && !uses_folds(fit$settings$prune)) {
    changes$shrink <- fit$settings$shrink
  }
  fit$given <- utils::modifyList(as.list(fit$given), changes)
  fit$call <- as.call(utils::modifyList(as.list(fit$call), changes))
  fit
}

#' Prunes and shrinks the grown tree as the settings say
#'
#' @param validation From [engine_data()], or `NULL`.
#' @noRd
apply_pruning <- function(fit, validation) {
  settings <- fit$settings
  method <- settings$prune
  penalty <- settings$cost_complexity
  if (uses_folds(method)) {
    penalty <- fit$path$cost_complexity[chosen_step(fit$path, method)]
    method <- "cost_complexity"
  }
  is_settled <- method == "pessimistic" && !is.null(fit$raised)
  if (is_settled || (uses_validation(method) && is.null(validation))) {
    method <- "none"
  }
  tree <- pruning_source(fit)$tree
  if (method != "none" || is_settled || settings$shrink > 0) {
    pruning <- engine_pruning(
      settings,
      method = match(method, engine_prunings), penalty = penalty,
      shrink = settings$shrink
    )
    tree <- call_prune_tree(fit, tree, pruning, validation)
  } else {
    tree$origin <- seq_along(tree$origin)
  }
  fit$tree <- tree
  fit$used <- used_by(list(tree), length(fit$schema$predictors$name))
  fit
}

# Losses that differ only by rounding are a tie.
first_least <- function(loss, allowance = 0) {
  which.max(loss <= min(loss) + allowance + 1e-10)
}

chosen_step <- function(path, rule) {
  if (is.null(path)) {
    return(1L)
  }
  best <- first_least(path$cv)
  if (rule == "1se") first_least(path$cv, path$cv_se[[best]]) else best
}

#' @rawNamespace S3method(rpart::prune, dtree)
#' @rawNamespace S3method(generics::prune, dtree)
prune.dtree <- function(tree, cp = NULL, ..., # nolint: object_name_linter.
                        cost_complexity = cp, leaves = NULL, rule = NULL,
                        validation = NULL) {
  check_dots(...)
  dt_prune(tree, cost_complexity, leaves, rule, validation)
}
