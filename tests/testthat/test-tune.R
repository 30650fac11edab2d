test_that("each setting scores as it does in cross-validation", {
  grow <- function(...) dtree(mag ~ ., quakes, prune = "none", ...)
  grid <- list(max_depth = c(1, 4), min_leaf = c(5, 60))
  tuned <- dt_tune(grow(), quakes, grid, folds = 3, metric = "r2")
  for (i in 1:4) {
    fit <- do.call(grow, as.list(tuned$results[i, names(grid)]))
    expect_equal(tuned$results$mean[[i]], dt_cv(fit, quakes, 3)$metrics[["r2"]])
  }
  expect_equal(which(tuned$results$chosen), which.max(tuned$results$mean))
  expect_equal(tuned$best$tree, do.call(grow, tuned$setting)$tree)
})

test_that("the 1se rule takes the smallest model near the best", {
  results <- data.frame(
    mean = c(5, 3.9, 3.5, 3, 3), se = 1, leaves = c(2, 9, 4, 30, 20)
  )
  expect_equal(choose_result(results, "rmse", "best"), 5)
  expect_equal(choose_result(results, "rmse", "1se"), 3)
  expect_equal(choose_result(results, "auc", "1se"), 1)
  fit <- dtree(mag ~ ., quakes, prune = "none")
  size <- function(rule) {
    dt_tune(fit, quakes, list(max_leaves = 30:10), rule = rule)$setting[[1]]
  }
  expect_lt(size("1se"), size("best"))
})

test_that("forests and boosted models are tuned", {
  fits <- small_models(mag ~ ., quakes)
  forest <- dt_tune(fits$forest, quakes, list(trees = c(1, 20)), 3)
  expect_equal(model_size(forest$best), 20)
  boosting <- dt_tune(fits$boosting, quakes, list(learn_rate = c(1e-3, 0.2)), 3)
  expect_equal(boosting$best$settings$learn_rate, 0.2)
})

test_that("random models tune repeatably and leave R's generator alone", {
  set.seed(1)
  fits <- list(dforest(mpg ~ ., mtcars, trees = 5), dtree(mpg ~ ., mtcars))
  state <- .Random.seed
  for (fit in fits) {
    tune <- function() dt_tune(fit, mtcars, list(max_features = 1:2), 3)
    expect_identical(tune(), tune())
  }
  expect_identical(.Random.seed, state)
})

test_that("a grid may hold factors and objects", {
  fit <- dtree(Species ~ ., iris)
  by_name <- dt_tune(fit, iris, expand.grid(algorithm = c("cart", "c45")), 3)
  c45 <- dt_cv(dtree(Species ~ ., iris, algorithm = "c45"), iris, 3)
  expect_equal(by_name$results$mean[[2]], c45$metrics[["brier"]])
  grid <- list(algorithm = list("cart", dt_c45(confidence = 0.25)))
  by_object <- dt_tune(fit, iris, grid, 3)
  expect_equal(by_object$results$mean, by_name$results$mean)
  expect_output(print(by_object), "c45, confidence = 0.25")
  expect_identical(draw_nowhere(plot(by_object)), by_object$results)
})

test_that("a bad grid fails before anything is fitted", {
  fit <- dtree(Species ~ ., iris)
  # Data that no fit could use shows that the grid is what failed.
  fails <- function(grid, text) {
    expect_error(dt_tune(fit, iris[5], grid), text, class = "dtree_error")
  }
  fails(list(maxdepth = 1:2), "max_depth")
  fails(list(max_depth = c(1, 2, -1)), "max_depth")
  fails(list(criterion = c("gini", "mse")), "criterion")
  fails(list(trees = 5), "trees")
  fails(list(max_depth = integer()), "no values")
  fails(list(1:3), "grid")
  fails(list(weights = 1), "cannot be tuned")
  expect_error(dt_tune(fit, iris), "grid", class = "dtree_error")
  expect_error(
    dt_tune(fit, iris, list(max_depth = 1), metric = "rmse"), "metric",
    class = "dtree_error"
  )
})

test_that("tuning on noise finds nothing", {
  data <- noise_classes(600, seed = 2)
  fit <- dtree(y ~ ., data, prune = "none")
  tuned <- dt_tune(fit, data, list(max_depth = c(0, 3, 9)), folds = 5)
  expect_equal(tuned$setting, list(max_depth = 0))
  expect_output(print(tuned), "Chosen: max_depth = 0")
})

test_that("pruning in the grid replaces the template's", {
  plain <- dtree(mag ~ ., quakes)
  templates <- list(
    dt_prune(plain, leaves = 2),
    dtree(mag ~ ., quakes, prune = "early", validation = 0.2)
  )
  for (grid in list(list(prune = c("cv", "none")), list(cost_complexity = 0))) {
    expected <- dt_tune(plain, quakes, grid, 2)
    for (fit in templates) {
      tuned <- dt_tune(fit, quakes, grid, 2)
      expect_equal(tuned$results, expected$results)
      expect_equal(update(tuned$best, data = quakes)$tree, expected$best$tree)
    }
  }
})
