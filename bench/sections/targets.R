# The headline workloads, against the fastest peer that R offers for each.

# The largest fits come last, since their remains in R's heap slow later work.
bench_trees <- function() {
  smaller <- rbind(lean_trees(), default_trees())
  rbind(million_rows(), smaller)
}

# rpart drops the splits that leave the training error as it was, so the trees
# are compared by that error.
same_error <- function(ours, theirs, data) {
  both(
    "training error", loss(predict(ours$value, data$x), data$y),
    loss(predict(theirs$value, type = "class"), data$y)
  )
}

million_rows <- function() {
  options(dtree.threads = 2)
  data <- friedman(1e6)
  one <- timed(lean_dtree(data))
  two <- timed(lean_dtree(data, threads = 2))
  lightgbm <- timed_peer(fit_lightgbm(data, 1, depth = 10, min_leaf = 7), 5)
  xgboost <- timed_peer(fit_xgboost(data, 1, depth = 10, method = "exact"))
  ours <- timed(predict(one$value, data$x, type = "prob"))
  by_xgboost <- timed_peer(predict(xgboost$value, data$x))
  rpart <- timed_peer(lean_rpart(data))
  by_rpart <- timed_peer(predict(rpart$value, data$x))
  row <- data$x[1, ]
  work <- "Lean, depth 10, 1,000,000 rows"
  scoring <- "Predict 1,000,000 rows, depth 10"
  rbind(
    result(
      work, 1, one, "rpart", rpart, 20, 40,
      note = same_error(one, rpart, data)
    ),
    result(work, 2, two, "LightGBM, binned", lightgbm, 3, 6),
    result(work, 2, two, "XGBoost, exact", xgboost),
    result(scoring, 2, ours, "rpart", by_rpart, first = 30),
    result(scoring, 2, ours, "XGBoost", by_xgboost, goal = 5),
    result(
      "Predict one row", 1, timed(predict(one$value, row, type = "prob")),
      "rpart", timed_peer(predict(rpart$value, row)), 4, 10
    )
  )
}

lean_trees <- function() {
  compare <- function(work, data, depth, first, goal) {
    ours <- timed(lean_dtree(data, depth))
    theirs <- timed_peer(lean_rpart(data, depth), 5)
    result(
      work, 1, ours, "rpart", theirs, first, goal,
      note = same_error(ours, theirs, data)
    )
  }
  rbind(
    compare("Lean, full depth, 100,000 rows", friedman(1e5), 30, 12, 20),
    compare("Lean, depth 10, flights", flights(), 10, 10, 25)
  )
}

default_trees <- function() {
  compare <- function(work, frame, threads, first, goal) {
    force(frame)
    result(
      work, threads, timed(dtree(y ~ ., frame, threads = threads)),
      "rpart", timed_peer(rpart::rpart(y ~ ., frame)), first, goal
    )
  }
  flowers <- workload(iris[1:4], iris$Species)$frame
  wide <- friedman(200, columns = scaled(1e4))$frame
  rbind(
    compare("Default call, 100,000 rows", friedman(1e5)$frame, 2, 8, 15),
    compare("Default call, iris", flowers, 1, 1.5, 3),
    compare("Default call, 200 rows by 10,000 columns", wide, 2, 5, 15)
  )
}

bench_c45 <- function() {
  data <- friedman(1e5)
  fresh <- friedman(1e5, seed = 2)
  ours <- timed(fit_c45(data))
  theirs <- timed_peer(fit_c50(data))
  error <- function(fit) loss(predict(fit$value, fresh$x), fresh$y)
  result(
    "C4.5, 100,000 rows", 2, ours, "C50", theirs, 20, 50,
    note = both("held-out error", error(ours), error(theirs))
  )
}

bench_forest <- function() {
  options(dtree.threads = 2)
  data <- friedman(1e5)
  fresh <- friedman(1e5, seed = 2)
  forest <- timed(fit_forest(data, 100))
  ranger <- timed_peer(fit_ranger(data, 100))
  ours <- timed(predict(forest$value, fresh$x))
  theirs <- timed_peer(predict_ranger(ranger$value, fresh$x), 8)
  rbind(
    result(
      "Forest, 100 trees, 100,000 rows", 2, forest, "ranger", ranger, 10, 20,
      note = both(
        "held-out error", loss(ours$value, fresh$y), loss(theirs$value, fresh$y)
      )
    ),
    result("Its prediction", 2, ours, "ranger", theirs, 5, 11),
    result(
      "Its size from saveRDS()", NA, saved_size(forest$value),
      "ranger", unless_alone(saved_size(ranger$value)), 1
    )
  )
}

saved_size <- function(model) {
  path <- tempfile()
  on.exit(unlink(path))
  saveRDS(model, path)
  sized(file.size(path))
}

bench_boost <- function() {
  options(dtree.threads = 2)
  data <- friedman(1e6, classes = 0)
  fresh <- friedman(1e6, classes = 0, seed = 2)
  boost <- timed(fit_boost(data, 100))
  lightgbm <- timed_peer(fit_lightgbm(data, 100))
  xgboost <- timed_peer(fit_xgboost(data, 100))
  ours <- timed(predict(boost$value, fresh$x))
  by_lightgbm <- timed_peer(predict_lightgbm(lightgbm$value, fresh$x))
  by_xgboost <- timed_peer(predict(xgboost$value, fresh$x))
  mse <- function(theirs) {
    both("held-out MSE", loss(ours$value, fresh$y), loss(theirs$value, fresh$y))
  }
  work <- "Boosting, 100 rounds, depth 6, 1,000,000 rows"
  rbind(
    result(work, 2, boost, "LightGBM", lightgbm, 1, 2, note = mse(by_lightgbm)),
    result(work, 2, boost, "XGBoost", xgboost, note = mse(by_xgboost)),
    result("Its prediction", 2, ours, "XGBoost", by_xgboost, 1, 2),
    result("Its prediction", 2, ours, "LightGBM", by_lightgbm)
  )
}
