test_that("the curve ends at the cross-validated score", {
  for (fit in small_models(mag ~ ., quakes)) {
    curve <- dt_learning_curve(fit, quakes, c(1, 0.05), folds = 4)
    results <- curve$results
    expect_equal(results$n, c(38, 750))
    expect_equal(results$mean[[2]], dt_cv(fit, quakes, 4)$metrics[["rmse"]])
    expect_gt(results$mean[[1]], results$mean[[2]])
    expect_true(all(results$train_mean < results$mean))
  }
  expect_output(print(curve), "Held-out rmse")
  expect_identical(draw_nowhere(plot(curve)), results)
})

test_that("sizes are shares of the counted cases", {
  table <- as.data.frame(Titanic)
  fit <- dtree(Survived ~ ., table, counts = Freq)
  curve <- dt_learning_curve(fit, table, c(0.1, 1), folds = 2)
  expect_equal(curve$results$n, c(110, 1100.5))
})

test_that("a small sample of a table of counts overfits, as one of rows does", {
  withr::local_seed(1)
  table <- expand.grid(x = factor(1:30), y = factor(1:2))
  table$n <- sample(c(20, 60), 60, TRUE)
  gap <- function(data, ...) {
    fit <- dtree(y ~ x, data, prune = "none", min_leaf = 1, min_split = 2, ...)
    curve <- dt_learning_curve(fit, data, 0.1, folds = 5)$results
    curve$mean - curve$train_mean
  }
  expect_equal(
    gap(table, counts = n) / gap(table[rep(1:60, table$n), ]), 1,
    tolerance = 0.5
  )
})

test_that("bad sizes are refused", {
  fit <- dtree(mpg ~ ., mtcars)
  for (sizes in list(0, 20, NA_real_, "a", numeric())) {
    expect_error(
      dt_learning_curve(fit, mtcars, sizes), "sizes",
      class = "dtree_error"
    )
  }
})
