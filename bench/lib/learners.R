# Each library's call for a job, from data frame to model, at like settings.

# "Lean": no pruning, surrogates or competitors.
lean <- list(prune = "none", min_split = 20, min_leaf = 7)
lean_control <- list(
  cp = 0, xval = 0, maxcompete = 0, maxsurrogate = 0, minsplit = 20,
  minbucket = 7
)

# Calls `learner` by formula, naming the data so that no call holds a copy.
by_formula <- function(learner, data, ...) {
  formula <- y ~ .
  environment(formula) <- list2env(list(w = data$w), parent = globalenv())
  weights <- if (!is.null(data$w)) list(weights = quote(w))
  call <- as.call(c(quote(learner), formula, quote(frame), weights, list(...)))
  eval(call, list(learner = learner, frame = data$frame, w = data$w))
}

lean_dtree <- function(data, depth = 10, threads = 1, ...) {
  settings <- c(lean, list(max_depth = depth, threads = threads, ...))
  do.call(by_formula, c(list(dtree::dtree, data), settings))
}

lean_rpart <- function(data, depth = 10) {
  by_formula(rpart::rpart, data, control = c(lean_control, maxdepth = depth))
}

fit_c45 <- function(data, threads = 2) {
  by_formula(dtree::dtree, data, algorithm = "c45", threads = threads)
}

fit_c50 <- function(data) {
  C50::C5.0(data$x, data$y, weights = data$w)
}

fit_forest <- function(data, trees, threads = 2) {
  by_formula(dtree::dforest, data, trees = trees, threads = threads, seed = 1)
}

fit_ranger <- function(data, trees, threads = 2) {
  ranger::ranger(
    x = data$x, y = data$y, case.weights = data$w, num.trees = trees,
    num.threads = threads, seed = 1, verbose = FALSE
  )
}

predict_ranger <- function(fit, x, threads = 2) {
  predict(fit, x, num.threads = threads, seed = 1, verbose = FALSE)$predictions
}

fit_boost <- function(data, rounds, threads = 2) {
  by_formula(
    dtree::dboost, data,
    trees = rounds, threads = threads, learn_rate = 0.1, max_depth = 6,
    min_leaf = 20, l2 = 1, bins = 255
  )
}

boosting_label <- function(y) {
  if (is.factor(y)) as.integer(y) - 1 else y
}

# Of the names for squared, logistic and softmax loss, the one that suits `y`.
boosting_objective <- function(y, names) {
  classes <- nlevels(y)
  c(
    list(objective = names[1 + (classes > 0) + (classes > 2)]),
    if (classes > 2) list(num_class = classes)
  )
}

fit_lightgbm <- function(data, rounds, threads = 2, depth = 6, min_leaf = 20) {
  params <- c(
    boosting_objective(data$y, c("regression", "binary", "multiclass")),
    max_depth = depth, num_leaves = 2^depth, min_data_in_leaf = min_leaf,
    learning_rate = 0.1, lambda_l2 = 1, num_threads = threads
  )
  rows <- lightgbm::lgb.Dataset(
    data.matrix(data$x),
    label = boosting_label(data$y), weight = data$w,
    categorical_feature = names(Filter(Negate(is.numeric), data$x))
  )
  lightgbm::lgb.train(params, rows, nrounds = rounds, verbose = -1)
}

predict_lightgbm <- function(fit, x, threads = 2) {
  predict(fit, data.matrix(x), params = list(num_threads = threads))
}

# XGBoost limits a leaf's hessian, which counts rows only under squared loss.
fit_xgboost <- function(data, rounds, threads = 2, depth = 6, method = "hist") {
  losses <- c("reg:squarederror", "binary:logistic", "multi:softprob")
  params <- c(
    boosting_objective(data$y, losses),
    max_depth = depth, min_child_weight = if (is.factor(data$y)) 1 else 20,
    eta = 0.1, lambda = 1, tree_method = method, nthread = threads
  )
  rows <- xgboost::xgb.DMatrix(
    data$x,
    label = boosting_label(data$y), nthread = threads
  )
  xgboost::xgb.train(params, rows, nrounds = rounds, verbose = 0)
}

# The error rate of classes, the log loss of probabilities, or the MSE.
loss <- function(prediction, y) {
  if (is.factor(prediction)) {
    return(mean(as.character(prediction) != y))
  }
  if (!is.factor(y)) {
    return(mean((prediction - y)^2))
  }
  if (!is.matrix(prediction)) prediction <- cbind(1 - prediction, prediction)
  -mean(log(pmax(prediction[cbind(seq_along(y), as.integer(y))], 1e-15)))
}
