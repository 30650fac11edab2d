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

test_that("bad sizes are refused", {
  fit <- dtree(mpg ~ ., mtcars)
  for (sizes in list(0, 20, NA_real_, "a", numeric())) {
    expect_error(
      dt_learning_curve(fit, mtcars, sizes), "sizes",
      class = "dtree_error"
    )
  }
})
