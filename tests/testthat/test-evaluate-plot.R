test_that("the curves equal yardstick's", {
  skip_if_not_installed("MASS")
  skip_if_not_installed("yardstick")
  fit <- dtree(type ~ ., MASS::Pima.tr, prune = "none", min_leaf = 10)
  test <- MASS::Pima.te
  test$p <- predict(fit, test, type = "prob")[, "Yes"]
  scores <- dt_evaluate(fit, test)
  roc <- draw_nowhere(plot(scores))
  theirs <- yardstick::roc_curve(test, type, p, event_level = "second")[-1, ]
  expect_equal(roc$recall, rev(theirs$sensitivity))
  expect_equal(roc$false_positive_rate, 1 - rev(theirs$specificity))
  pr <- draw_nowhere(plot(scores, "pr"))
  theirs <- yardstick::pr_curve(test, type, p, event_level = "second")
  expect_equal(pr$recall, theirs$recall)
  expect_equal(pr$precision[-1], theirs$precision[-1])
})

test_that("a tree is calibrated on its own training rows", {
  fit <- dtree(Species ~ Sepal.Width, iris, prune = "none", min_leaf = 15)
  points <- draw_nowhere(plot(dt_evaluate(fit, iris), "calibration", bins = 5))
  expect_equal(points$observed, points$predicted)
  expect_equal(c(unname(rowsum(points$n, points$class))), rep(150, 3))
})

test_that("plots return their points and leave the settings alone", {
  scores <- dt_evaluate(dtree(Species ~ ., iris), iris)
  draw_nowhere({
    before <- par("mar")
    expect_equal(plot(scores, "confusion")$n, c(scores$confusion))
    expect_identical(par("mar"), before)
  })
  fit <- dtree(mpg ~ ., mtcars)
  for (type in c("observed", "residuals")) {
    points <- draw_nowhere(plot(dt_evaluate(fit, mtcars), type))
    expect_equal(points$residual, unname(residuals(fit)))
  }
  expect_error(plot(dt_evaluate(fit, mtcars), "roc"), class = "dtree_error")
})

test_that("data with one class still draws", {
  scores <- dt_evaluate(dtree(Species ~ ., iris), iris[1:9, ])
  expect_equal(unique(draw_nowhere(plot(scores))$class), "setosa")
})
