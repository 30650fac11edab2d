#' Use dtree in tidymodels
#'
#' `"dtree"` is a parsnip engine for `decision_tree()`, `rand_forest()` and
#' `boost_tree()`, in classification and regression, as soon as both packages
#' are loaded. Factors and missing values reach the model as they are, so a
#' recipe needs no dummy variables or imputation.
#'
#' | parsnip | [dtree()] | [dforest()] | [dboost()] |
#' |---|---|---|---|
#' | `cost_complexity` | `cost_complexity` | | |
#' | `tree_depth` | `max_depth` | | `max_depth` |
#' | `min_n` | `min_split` | `min_split` | `min_leaf` |
#' | `mtry` | | `max_features` | `max_features` |
#' | `trees` | | `trees` | `trees` |
#' | `loss_reduction` | | | `min_gain` |
#' | `learn_rate`, `sample_size`, `stop_iter` | | | the same names |
#'
#' Other arguments go in `set_engine()`. A tree without `cost_complexity` is
#' pruned by its own cross-validation. Importance weights become `weights`, and
#' frequency weights become `counts`. With `stop_iter`, boosting stops early and
#' `trees` is the most rounds that it may keep.
#'
#' @param formula,data A formula and a data frame.
#' @param weights Case weights: integers are frequencies, doubles importances.
#' @param model `"dtree"`, `"dforest"` or `"dboost"`.
#' @param ... Arguments of that function.
#' @return The model. parsnip calls `dt_parsnip_fit()`; there is no need to call
#'   it directly.
#' @family frameworks
#' @examplesIf requireNamespace("parsnip", quietly = TRUE)
#' fit <- parsnip::decision_tree(mode = "classification", tree_depth = 2) |>
#'   parsnip::set_engine("dtree", criterion = "entropy") |>
#'   parsnip::fit(Species ~ ., data = iris)
#' predict(fit, iris[c(1, 51, 101), ], type = "prob")
#' parsnip::extract_fit_engine(fit)
#' @name dtree-parsnip
#' @export
dt_parsnip_fit <- function(formula, data, weights = NULL, model = "dtree",
                           ...) {
  model <- check_choice(model, model_functions, "model")
  amounts <- list(weights)
  names(amounts) <- if (is.integer(weights)) "counts" else "weights"
  fit <- function(options) {
    fit_for_framework(
      model, formula, data, options, amounts$weights, amounts$counts
    )
  }
  options <- list(...)
  # In parsnip, `trees` beside `stop_iter` is only the most rounds to fit.
  if (!is.null(options$stop_iter) && !is.null(options$trees)) {
    stopped <- fit(options[names(options) != "trees"])
    if (stopped$rounds <= check_arguments(options["trees"])$trees) {
      return(stopped)
    }
  }
  fit(options)
}

parsnip_models <- c(
  decision_tree = "dtree", rand_forest = "dforest", boost_tree = "dboost"
)

parsnip_arguments <- list(
  decision_tree = c(
    cost_complexity = "cost_complexity", tree_depth = "max_depth",
    min_n = "min_split"
  ),
  rand_forest = c(mtry = "max_features", trees = "trees", min_n = "min_split"),
  boost_tree = c(
    mtry = "max_features", trees = "trees", min_n = "min_leaf",
    tree_depth = "max_depth", learn_rate = "learn_rate",
    loss_reduction = "min_gain", sample_size = "sample_size",
    stop_iter = "stop_iter"
  )
)

register_parsnip <- function(...) {
  for (model in names(parsnip_models)) {
    # parsnip's register outlives a reload of this package.
    if ("dtree" %in% parsnip::get_from_env(model)$engine) next
    for (mode in c("classification", "regression")) {
      register_parsnip_fit(model, mode)
      register_parsnip_predictions(model, mode)
    }
    register_parsnip_arguments(model)
  }
}

register_parsnip_fit <- function(model, mode) {
  parsnip::set_model_engine(model, mode, "dtree")
  parsnip::set_dependency(model, "dtree", "dtree", mode)
  # Through its other interfaces parsnip would drop rows with missing values.
  parsnip::set_fit(model, mode, "dtree", list(
    interface = "formula", protect = c("formula", "data", "weights"),
    func = c(pkg = "dtree", fun = "dt_parsnip_fit"),
    defaults = list(model = parsnip_models[[model]])
  ))
  parsnip::set_encoding(model, mode, "dtree", list(
    predictor_indicators = "none", compute_intercept = FALSE,
    remove_intercept = FALSE, allow_sparse_x = FALSE
  ))
}

register_parsnip_predictions <- function(model, mode) {
  types <- if (mode == "regression") "numeric" else c("class", "prob")
  for (type in c(types, "raw")) {
    args <- list(object = quote(object$fit), newdata = quote(new_data))
    if (type == "prob") args$type <- "prob"
    parsnip::set_pred(model, mode, "dtree", type, list(
      pre = NULL, post = if (type == "prob") parsnip_probabilities,
      func = c(fun = "predict"), args = args
    ))
  }
}

parsnip_probabilities <- function(prob, object) {
  tibble::as_tibble(prob, .name_repair = "minimal")
}

register_parsnip_arguments <- function(model) {
  arguments <- parsnip_arguments[[model]]
  for (name in names(arguments)) {
    dial <- if (name == "sample_size") "sample_prop" else name
    parsnip::set_model_arg(
      model, "dtree", name, arguments[[name]],
      func = list(pkg = "dials", fun = dial), has_submodel = FALSE
    )
  }
}
