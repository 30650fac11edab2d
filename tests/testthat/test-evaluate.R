cars <- transform(mtcars, am = factor(am, labels = c("auto", "manual")))

test_that("counts are repeated rows, and the scale of weights is nothing", {
  fit <- dtree(am ~ hp, cars, prune = "none")
  counted <- dt_evaluate(fit, cars, counts = carb)
  repeated <- dt_evaluate(fit, cars[rep(1:32, cars$carb), ])
  parts <- c("metrics", "confusion", "by_class", "n")
  expect_equal(counted[parts], repeated[parts])
  expect_equal(
    dt_evaluate(fit, cars, weights = wt * 1e300)[parts],
    dt_evaluate(fit, cars, weights = wt)[parts]
  )
})

test_that("the model's own weights and counts apply if the data has them", {
  fit <- dtree(mpg ~ hp, cars, weights = wt, counts = carb)
  error <- abs(cars$mpg - predict(fit, cars))
  mae <- function(...) dt_evaluate(fit, ...)$metrics[["mae"]]
  expect_equal(mae(cars), weighted.mean(error, cars$wt * cars$carb))
  expect_equal(mae(cars, weights = NULL), weighted.mean(error, cars$carb))
  expect_equal(mae(cars[c("mpg", "hp")]), mean(error))
})

test_that("rows without a response or a weight are left out", {
  fit <- dtree(Ozone ~ ., airquality)
  expect_equal(
    dt_evaluate(fit, airquality, weights = as.numeric(Month > 5))$metrics,
    dt_evaluate(fit, subset(airquality, Month > 5 & !is.na(Ozone)))$metrics
  )
  expect_equal(dt_evaluate(fit, airquality)$n, 116)
})

test_that("decisions follow threshold, positive and costs", {
  fit <- dtree(am ~ hp, cars, prune = "none")
  scores <- dt_evaluate(fit, cars, threshold = 0.2, positive = "auto")
  class <- predict(fit, cars, threshold = 0.2, positive = "auto")
  expect_equal(c(scores$confusion), c(table(cars$am, class)))
  expect_equal(
    scores$metrics[["recall"]], mean(class[cars$am == "auto"] == "auto")
  )
  costs <- rbind(manual = c(manual = 0, auto = 7), auto = c(1, 0))
  fit <- dtree(am ~ hp, cars, costs = costs)
  paid <- costs[cbind(as.character(cars$am), as.character(predict(fit, cars)))]
  expect_equal(dt_evaluate(fit, cars)$metrics[["cost"]], mean(paid))
})

test_that("classes are matched by label", {
  fit <- dtree(Species ~ ., iris)
  other <- transform(iris, Species = factor(Species, rev(levels(Species))))
  expect_equal(dt_evaluate(fit, other)$metrics, dt_evaluate(fit, iris)$metrics)
})

test_that("a forest without data is scored out of bag", {
  fit <- dforest(mpg ~ ., mtcars, trees = 40, seed = 1)
  expect_equal(dt_evaluate(fit)$metrics[["rmse"]]^2, fit$oob$error[[40]])
  expect_output(print(dt_evaluate(fit)), "32 out-of-bag cases")
})

test_that("bad input is named", {
  fit <- dtree(Species ~ ., iris)
  fails <- function(code, text) expect_error(code, text, class = "dtree_error")
  fails(dt_evaluate(fit), "data")
  fails(dt_evaluate(fit, 1:3), "data frame")
  fails(dt_evaluate(fit, iris[0, ]), "no row")
  fails(dt_evaluate(fit, iris[1:4]), "Species")
  fails(dt_evaluate(fit, iris, threshold = 0.5), "two classes")
  fails(dt_evaluate(fit, iris, weights = -Sepal.Width), "weights")
  fails(dt_evaluate(fit, iris, weigths = 1), "weights")
  fails(dt_evaluate(dtree(am ~ hp, cars), cars, positive = "manul"), "manual")
})

test_that("print shows the scores and the confusion matrix", {
  scores <- dt_evaluate(dtree(am ~ wt, cars), cars, threshold = 0.3)
  expect_output(print(scores), "manual, from a probability of 0.3")
  expect_output(print(scores), "truth +auto +manual")
})
