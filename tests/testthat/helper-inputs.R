# Each kind of model, set to reproduce its training rows.
exact_learners <- list(
  tree = function(...) dtree(..., prune = "none", min_split = 2, min_leaf = 1),
  forest = function(...) {
    dforest(...,
      trees = 2, max_features = Inf, replace = FALSE, min_split = 2, seed = 1
    )
  },
  boost = function(...) {
    dboost(..., trees = 1, learn_rate = 1, l2 = 0, min_leaf = 1, bins = Inf)
  }
)

exact_tree <- exact_learners$tree

# Every kind of model, fitted to `data`, predicts `expected` for `newdata`.
expect_learnt <- function(data, newdata = data, expected = data$y,
                          formula = y ~ .) {
  for (kind in names(exact_learners)) {
    fit <- exact_learners[[kind]](formula, data)
    testthat::expect_equal(predict(fit, newdata), expected, info = kind)
  }
}

# Every kind of model refuses these arguments.
expect_refused <- function(..., class = "dtree_error", regexp = NULL) {
  for (learner in exact_learners) {
    testthat::expect_error(learner(...), regexp, class = class)
  }
}

# A data frame that keeps its columns and their names exactly as given.
frame_of <- function(...) {
  columns <- list(...)
  structure(
    columns,
    class = "data.frame", row.names = c(NA, -NROW(columns[[1L]]))
  )
}

predictor_names <- function(fit) {
  fit$schema$predictors$name
}

# Prints the first condition that `code` signals. Unlike testthat's own record
# of one, this is the same in every version of it.
said <- function(code) {
  condition <- rlang::catch_cnd(code, c("error", "warning", "message"))
  writeLines(c(class(condition)[[1L]], conditionMessage(condition)))
}

# Everything that can be done with a model of this kind, as functions of the
# model and its data.
model_verbs <- function(fit) {
  shown <- function(x) utils::capture.output(print(x))
  shared <- list(
    predict = function(fit, data) predict(fit, data),
    node = function(fit, data) predict(fit, data, type = "node"),
    print = function(fit, data) shown(fit),
    summary = function(fit, data) shown(summary(fit)),
    plot = function(fit, data) withr::with_pdf(NULL, plot(fit)),
    fitted = function(fit, data) list(fitted(fit), residuals(fit)),
    recall = function(fit, data) list(nobs(fit), formula(fit)),
    importance = function(fit, data) dt_importance(fit),
    explain = function(fit, data) shown(dt_explain(fit, utils::head(data, 2))),
    export = function(fit, data) Map(dt_export, list(fit), c("sql", "c", "r")),
    evaluate = function(fit, data) dt_evaluate(fit, data)
  )
  if (!inherits(fit, "dtree")) {
    return(c(shared, tree = function(fit, data) shown(dt_tree(fit, 1))))
  }
  c(shared, list(
    nodes = function(fit, data) dt_nodes(fit),
    rules = function(fit, data) shown(dt_rules(fit, data)),
    complexity = function(fit, data) dt_complexity(fit),
    prune = function(fit, data) dt_prune(fit, leaves = 1),
    splits = function(fit, data) shown(dt_splits(fit, data))
  ))
}
