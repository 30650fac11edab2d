#' Use dtree in mlr3
#'
#' Once both packages are loaded, `mlr3::lrn()` knows six more learners:
#'
#' | Model | Classification | Regression |
#' |---|---|---|
#' | [dtree()] | `"classif.dtree"` | `"regr.dtree"` |
#' | [dforest()] | `"classif.dforest"` | `"regr.dforest"` |
#' | [dboost()] | `"classif.dboost"` | `"regr.dboost"` |
#'
#' Their hyperparameters are the model's arguments, with the same names and
#' defaults, except that `threads` is 1 as usual in mlr3. They take every type
#' of feature, missing values, new levels and weights, and have `$importance()`
#' and `$selected_features()`. Forests also have `$oob_error()`.
#'
#' @family frameworks
#' @examplesIf requireNamespace("mlr3", quietly = TRUE)
#' learner <- mlr3::lrn("classif.dtree", max_depth = 2, predict_type = "prob")
#' learner$train(mlr3::tsk("penguins"))
#' learner$model
#' learner$importance()
#' @name dtree-mlr3
NULL

# R6 binds these in the methods of a class.
utils::globalVariables(c("self", "private", "super"))

register_mlr3 <- function(...) {
  for (model in model_functions) {
    for (type in c("classif", "regr")) {
      mlr3::mlr_learners$add(paste0(type, ".", model), mlr3_class(type, model))
    }
  }
}

mlr3_class <- function(type, model) {
  classify <- type == "classif"
  kind <- if (classify) "Classif" else "Regr"
  forest <- model == "dforest"
  R6::R6Class(
    paste0("Learner", kind, sub("d", "D", model)),
    inherit = if (classify) mlr3::LearnerClassif else mlr3::LearnerRegr,
    public = c(
      list(
        initialize = function() {
          do.call(super$initialize, mlr3_description(type, model))
        },
        importance = function() named_importance(mlr3_model(self)),
        selected_features = function() used_predictors(mlr3_model(self))
      ),
      if (forest) list(oob_error = function() oob_error(mlr3_model(self)))
    ),
    private = list(
      .train = function(task) {
        fit_for_framework(
          model, task$data(cols = task$feature_names), task$truth(),
          self$param_set$get_values(tags = "train"), private$.get_weights(task)
        )
      },
      .predict = function(task) mlr3_predict(self, task),
      .extract_oob_error = function() oob_error(self$model)
    )
  )
}

mlr3_description <- function(type, model) {
  classify <- type == "classif"
  list(
    id = paste0(type, ".", model), label = model_titles[[model]],
    param_set = mlr3_parameters(model, classify),
    predict_types = c("response", if (classify) "prob"),
    feature_types = unname(mlr3::mlr_reflections$task_feature_types),
    properties = c(
      "weights", "missings", "new_levels", "importance", "selected_features",
      if (classify) c("twoclass", "multiclass"),
      if (model == "dforest") "oob_error"
    ),
    packages = "dtree", man = "dtree::dtree-mlr3"
  )
}

mlr3_model <- function(learner) {
  if (is.null(learner$model)) stop_dtree("No model stored: train it first.")
  learner$model
}

mlr3_predict <- function(learner, task) {
  fit <- learner$model
  newdata <- task$data(cols = task$feature_names)
  # mlr3 would break ties at random and ignore costs, so classes come from here.
  predictions <- list(response = stats::predict(fit, newdata))
  if (learner$predict_type == "prob") {
    predictions$prob <- predict_again(fit, newdata, "prob")
  }
  predictions
}

mlr3_parameters <- function(model, classify) {
  whole <- function(lower, ...) paradox::p_int(lower, ..., tags = "train")
  number <- function(...) paradox::p_dbl(..., tags = "train")
  choice <- function(...) paradox::p_fct(c(...), tags = "train")
  anything <- function() paradox::p_uty(tags = "train")
  known <- list(
    algorithm = choice("cart", if (classify) c("c45", "id3"), "chaid"),
    criterion = choice(
      if (classify) c("gini", "entropy", "gain_ratio") else c("mse", "mae")
    ),
    prune = choice(
      "cv", "1se", if (classify) "pessimistic", "reduced_error", "early", "none"
    ),
    missing = choice("learn", "surrogate", "fractional", "impute"),
    max_depth = whole(0L, special_vals = list(Inf)),
    max_leaves = whole(1L, special_vals = list(Inf)),
    min_split = whole(1L), min_leaf = whole(1L), min_gain = number(0),
    max_features = number(0, special_vals = list("sqrt", "log2")),
    cost_complexity = number(0), folds = whole(2L),
    shrink = number(0, special_vals = list("cv")),
    bins = whole(2L, special_vals = list(Inf)),
    trees = whole(1L), sample_size = number(0), learn_rate = number(0, 1),
    l2 = number(0), stop_iter = whole(1L), seed = whole(-Inf),
    replace = paradox::p_lgl(tags = "train"),
    threads = paradox::p_int(1L, init = 1L, tags = c("train", "threads"))
  )
  names <- setdiff(
    names(formals(get(model))),
    c("x", "y", "formula", "data", "...", "weights", "counts", "subset",
      "cluster", if (!classify) c("class_weights", "costs"))
  )
  known[setdiff(names, names(known))] <- list(anything())
  do.call(paradox::ps, known[names])
}
