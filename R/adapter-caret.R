#' Use dtree in caret
#'
#' Gives the `method` for `caret::train()`. Pass the predictors and response as
#' `x` and `y`: caret's formula interface turns factors into dummy variables and
#' refuses missing values, and dtree handles both better itself.
#'
#' | `model` | Tuned |
#' |---|---|
#' | `"dtree"` | `cost_complexity`; one tree per resample serves every value |
#' | `"dforest"` | `max_features` |
#' | `"dboost"` | `trees`, `max_depth`, `learn_rate` |
#'
#' Further arguments of `train()` go to the model, and so do its `weights`.
#'
#' @param model `"dtree"`, `"dforest"` or `"dboost"`: the function to fit with.
#' @return A list, as caret describes a custom model.
#' @family frameworks
#' @examplesIf requireNamespace("caret", quietly = TRUE)
#' set.seed(1)
#' trained <- caret::train(
#'   x = iris[1:4], y = iris$Species, method = dt_caret(),
#'   trControl = caret::trainControl("cv", number = 5)
#' )
#' trained$results
#' trained$finalModel
#' @export
dt_caret <- function(model = c("dtree", "dforest", "dboost")) {
  model <- check_choice(model, model_functions, "model")
  tuned <- caret_parameters[[model]]
  list(
    label = paste(model_titles[[model]], "(dtree)"), library = "dtree",
    type = c("Classification", "Regression"),
    parameters = data.frame(
      parameter = names(tuned), class = "numeric", label = unname(tuned)
    ),
    grid = switch(model,
      dtree = caret_tree_grid,
      dforest = caret_forest_grid,
      dboost = caret_boost_grid
    ),
    loop = if (model == "dtree") caret_tree_loop,
    # nolint start: object_name_linter. caret names these arguments.
    fit = function(x, y, wts, param, lev, last, classProbs, ...) {
      fit_for_framework(model, x, y, c(as.list(param), list(...)), wts)
    },
    predict = function(modelFit, newdata, submodels = NULL) {
      caret_predict(modelFit, newdata, submodels, "response")
    },
    prob = function(modelFit, newdata, submodels = NULL) {
      caret_predict(modelFit, newdata, submodels, "prob")
    },
    # nolint end
    varImp = function(object, ...) {
      data.frame(Overall = named_importance(object, ...))
    },
    predictors = function(x, ...) used_predictors(x),
    levels = function(x) model_classes(x),
    # Simplest first, for caret's one-standard-error rule.
    sort = function(x) {
      columns <- unname(as.list(x[names(tuned)]))
      rows <- do.call(order, c(columns, decreasing = model == "dtree"))
      x[rows, , drop = FALSE]
    },
    tags = c("Tree-Based Model", "Accepts Case Weights")
  )
}

caret_parameters <- list(
  dtree = c(cost_complexity = "Cost-complexity penalty"),
  dforest = c(max_features = "Predictors per node"),
  dboost = c(trees = "Rounds", max_depth = "Depth", learn_rate = "Shrinkage")
)

# `len` values from `from` to `to`, evenly spaced or random on a log scale.
caret_values <- function(from, to, len, search) {
  if (search != "grid") {
    return(from * (to / from)^stats::runif(len))
  }
  from * (to / from)^(if (len == 1L) 0.5 else seq(0, 1, length.out = len))
}

# A fixed range, since one taken from a tree of all the data would leak.
caret_tree_grid <- function(x, y, len = 3L, search = "grid") {
  penalties <- caret_values(1e-3, 0.05, len, search)
  data.frame(cost_complexity = signif(penalties, 3L))
}

caret_forest_grid <- function(x, y, len = 3L, search = "grid") {
  counts <- caret_values(min(2, ncol(x)), ncol(x), len, search)
  data.frame(max_features = unique(round(counts)))
}

caret_boost_grid <- function(x, y, len = 3L, search = "grid") {
  values <- list(
    trees = round(caret_values(50, 200, len, search)),
    max_depth = round(caret_values(2, 8, len, search)),
    learn_rate = if (search == "grid") 0.1 else caret_values(0.02, 0.3, len, "")
  )
  unique(if (search == "grid") expand.grid(values) else data.frame(values))
}

caret_tree_loop <- function(grid) {
  others <- grid[-1L, , drop = FALSE]
  list(loop = grid[1L, , drop = FALSE], submodels = list(others))
}

caret_predict <- function(fit, newdata, submodels, type) {
  predict_one <- function(fit) {
    value <- stats::predict(fit, newdata, type = type)
    if (type == "prob") as.data.frame(value) else value
  }
  if (is.null(submodels)) {
    return(predict_one(fit))
  }
  pruned <- lapply(submodels$cost_complexity, function(penalty) {
    predict_one(dt_prune(fit, cost_complexity = penalty))
  })
  c(list(predict_one(fit)), pruned)
}
