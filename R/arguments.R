# Checks each argument of the fitting functions on its own. R/settings.R then
# checks them against one another and the data.

prune_methods <- c("cv", "1se", "pessimistic", "reduced_error", "early", "none")

whole_from <- function(min, max = Inf, infinite = FALSE) {
  function(x, arg) check_number(x, arg, min, max, TRUE, infinite)
}

one_of <- function(choices) {
  function(x, arg) check_choice(x, choices, arg)
}

check_not_negative <- function(x, arg) {
  check_number(x, arg, 0)
}

check_share <- function(x, arg) {
  if (!is.numeric(x) || length(x) != 1L || !isTRUE(x > 0 && x <= 1)) {
    stop_argument(
      "{.arg {arg}} must be a number above 0 and at most 1, not
       {describe_value(x)}."
    )
  }
  as.double(x)
}

check_max_features <- function(x, arg) {
  if (is.character(x)) {
    return(check_choice(x, c("sqrt", "log2"), arg))
  }
  x <- check_number(x, arg, 0, open = TRUE, infinite = TRUE)
  if (x < 1) x else check_number(x, arg, 1, whole = TRUE, infinite = TRUE)
}

check_bins <- function(x, arg) {
  if (identical(x, Inf)) {
    return(x)
  }
  x <- check_number(x, arg, 2, whole = TRUE)
  if (x > 255) {
    stop_argument(
      "{.arg bins} must be at most 255, or {.code Inf} for the exact search, not
       {x}."
    )
  }
  x
}

check_validation <- function(x, arg) {
  if (is.data.frame(x) || is.matrix(x)) {
    return(x)
  }
  if (!is.numeric(x)) {
    stop_argument(
      "{.arg validation} must be a data frame or a share of the rows, not
       {describe_value(x)}."
    )
  }
  check_number(x, arg, 0, 1, open = TRUE)
}

check_shrink <- function(x, arg) {
  if (is.character(x)) check_choice(x, "cv", arg) else check_number(x, arg, 0)
}

# Names are matched against the data later.
check_named_numbers <- function(x, arg, example) {
  labels <- names(x)
  if (!is.numeric(x) || !all(is.finite(x)) || length(labels) == 0L ||
        anyDuplicated(labels) > 0L) {
    stop_argument(
      "{.arg {arg}} must be numbers with a different name each, as in
       {.code {example}}."
    )
  }
  stats::setNames(as.double(x), enc2utf8(labels))
}

check_class_weights <- function(x, arg) {
  if (is.character(x)) {
    return(check_choice(x, "balanced", arg))
  }
  x <- check_named_numbers(x, arg, "c(yes = 5, no = 1)")
  if (any(x <= 0)) {
    stop_argument(c(
      "{.arg class_weights} must all be above 0.",
      i = "To leave a class out, use {.arg subset}."
    ))
  }
  x
}

check_monotone <- function(x, arg) {
  x <- check_named_numbers(x, arg, "c(age = 1, price = -1)")
  if (!all(x %in% c(-1, 0, 1))) {
    stop_argument("{.arg monotone} must hold only 1 (up) and -1 (down).")
  }
  x
}

check_costs <- function(x, arg) {
  if (!is.matrix(x) || !is.numeric(x) || !all(is.finite(x) & x >= 0)) {
    stop_argument(
      "{.arg costs} must be a matrix of finite numbers of at least 0, with a row
       for each true class and a column for each prediction."
    )
  }
  x
}

argument_checks <- list(
  algorithm = function(x, arg) check_algorithm(x),
  criterion = one_of(names(engine_criteria)),
  prune = one_of(prune_methods),
  missing = one_of(missing_methods),
  metric = one_of(c(class_metrics, number_metrics)),
  loss = one_of(boost_losses),
  max_depth = whole_from(0, infinite = TRUE),
  max_leaves = whole_from(1, infinite = TRUE),
  min_split = whole_from(1),
  min_leaf = whole_from(1),
  folds = whole_from(2),
  trees = whole_from(1, 1e6),
  stop_iter = whole_from(1, 1e6),
  seed = whole_from(-2^53, 2^53),
  threads = function(x, arg) check_threads(x),
  min_gain = check_not_negative,
  cost_complexity = check_not_negative,
  l2 = check_not_negative,
  learn_rate = check_share,
  sample_size = check_share,
  replace = function(x, arg) check_flag(x, arg),
  max_features = check_max_features,
  bins = check_bins,
  validation = check_validation,
  shrink = check_shrink,
  class_weights = check_class_weights,
  monotone = check_monotone,
  costs = check_costs,
  cluster = function(x, arg) check_cluster(x)
)

#' @param given A named list of arguments, in which `NULL` means the default.
#' @return Those that are not `NULL`, tidied.
#' @noRd
check_arguments <- function(given) {
  given <- given[!vapply(given, is.null, NA)]
  for (arg in names(given)) {
    given[[arg]] <- argument_checks[[arg]](given[[arg]], arg)
  }
  given
}
