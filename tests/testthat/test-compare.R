test_that("models are compared fold by fold", {
  fits <- small_models(mag ~ ., quakes)
  comparison <- dt_compare(fits, quakes, folds = 4, metric = "mae")
  mae <- unname(sapply(fits, function(fit) dt_cv(fit, quakes, 4)$scores$mae))
  best <- which.min(colMeans(mae))
  results <- comparison$results
  expect_equal(results$model, names(fits))
  expect_equal(results$mean, colMeans(mae))
  expect_equal(comparison$metrics$mae, colMeans(mae))
  expect_equal(which(results$best), best)
  expect_equal(results$difference_se, apply(mae - mae[, best], 2, sd) / 2)
  expect_output(print(comparison), "Held-out mae")
  expect_identical(draw_nowhere(plot(comparison)), results)
})

test_that("models without names get distinct ones", {
  fit <- dtree(mpg ~ ., mtcars)
  comparison <- dt_compare(list(fit, fit, mine = fit), mtcars, 2)
  expect_equal(comparison$results$model, c("dtree", "dtree 1", "mine"))
})

test_that("models of different things are refused", {
  fit <- dtree(mpg ~ ., mtcars)
  others <- list(
    dtree(hp ~ ., mtcars), dtree(factor(am) ~ ., mtcars),
    dtree(mpg ~ ., mtcars, subset = cyl > 4), lm(mpg ~ wt, mtcars)
  )
  for (other in others) {
    expect_error(
      dt_compare(list(fit, other), mtcars), "fits",
      class = "dtree_error"
    )
  }
  expect_error(dt_compare(fit, mtcars), "list of models", class = "dtree_error")
})
