test_that("a forest plots its out-of-bag error, if it has one", {
  local_page()
  fit <- dforest(mpg ~ ., mtcars, trees = 20, seed = 1)
  expect_identical(plot(fit)$error, fit$oob$error)
  expect_axis_covers(fit$oob$error)
  whole <- dforest(mpg ~ ., mtcars, trees = 2, replace = FALSE, seed = 1)
  expect_error(plot(whole), "out-of-bag", class = "dtree_error")
})

test_that("a boosted model plots its losses", {
  local_page()
  for (trees in list(NULL, 1)) {
    fit <- dboost(Species ~ ., iris, trees = trees, seed = 1)
    expect_identical(plot(fit), fit$curve)
    expect_axis_covers(c(fit$curve$train, fit$curve$validation))
  }
})

test_that("a pruning path plots with and without cross-validation", {
  local_page()
  for (prune in c("cv", "none")) {
    path <- dt_complexity(dtree(mpg ~ ., mtcars, prune = prune))
    expect_identical(plot(path), path)
    expect_axis_covers(c(path$risk, path$cv + path$cv_se))
  }
  expect_error(plot(path[0L, ]), "one row", class = "dtree_error")
})

test_that("importance shows the top predictors and restores the margins", {
  local_page()
  margins <- graphics::par("mar")
  importance <- dt_importance(dforest(mpg ~ ., mtcars, trees = 20, seed = 1))
  expect_identical(plot(importance, top = 3)$variable, importance$variable[1:3])
  expect_identical(graphics::par("mar"), margins)
  expect_error(plot(importance, tops = 3), "top", class = "dtree_error")
})
