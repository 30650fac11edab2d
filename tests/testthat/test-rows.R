cars <- mtcars[c("mpg", "wt", "hp", "qsec")]

test_that("a row of zero weight or count is a deleted row", {
  kept <- rep(c(1, 1, 0, 1), 8)
  data <- cbind(cars, label = ifelse(kept == 1, c("a", "b"), "gone"))
  data$mpg[[3]] <- Inf
  for (learner in c(exact_learners, dtree)) {
    deleted <- learner(mpg ~ ., data[kept == 1, ])
    for (fit in list(
      learner(mpg ~ ., data, weights = kept),
      learner(mpg ~ ., data, counts = kept),
      learner(mpg ~ ., data, subset = kept == 1)
    )) {
      expect_equal(model_trees(fit), model_trees(deleted))
      expect_identical(fit$schema$predictors, deleted$schema$predictors)
      expect_equal(nobs(fit), 24)
    }
  }
})

test_that("weights count, and their scale does not", {
  tied <- frame_of(x = c(1, 1), y = c(0, 4))
  w <- cars$qsec^2
  for (learner in c(exact_learners, dtree)) {
    root <- learner(y ~ x, tied, weights = c(3, 1))
    expect_equal(predict(root, tied), c(1, 1))
    expected <- predict(learner(mpg ~ ., cars, weights = w), cars)
    for (scale in c(1 / sum(w), 1e-300, 1e300)) {
      fit <- learner(mpg ~ ., cars, weights = w * scale)
      expect_equal(predict(fit, cars), expected)
    }
  }
})

test_that("negative, missing and infinite weights and counts are errors", {
  for (bad in c(-1, NA, Inf)) {
    w <- replace(rep(1, 32), 7, bad)
    expect_refused(mpg ~ ., cars, weights = w, regexp = "`weights`.*row 7")
    expect_refused(mpg ~ ., cars, counts = w, regexp = "`counts`.*row 7")
  }
  expect_refused(mpg ~ ., cars, counts = wt, regexp = "whole")
  expect_refused(mpg ~ ., cars, weights = 0 * wt, regexp = "No rows")
})

test_that("per-row arguments come from the data first, and leave the dot", {
  data <- cbind(cars, n = 1:2, fold = c("a", "b", "c", "d"))
  n <- "not this"
  fit <- dtree(mpg ~ ., data, weights = data$qsec, counts = n, folds = fold)
  expect_identical(predictor_names(fit), c("wt", "hp"))
  expect_identical(nobs(fit), 48)
  expect_identical(fit$training$folds, rep(1:4, 8))
  picked <- dtree(mpg ~ ., cars, weights = cars[, "wt"], counts = cars[["hp"]])
  expect_identical(predictor_names(picked), "qsec")
  named <- dtree(mpg ~ qsec, data, weights = qsec, subset = hp > 100)
  expect_identical(predictor_names(named), "qsec")
})

test_that("subset chooses the rows that lm() does", {
  subsets <- list(
    cars$hp > 100, replace(cars$hp > 100, 1, NA), c(5, 1, 9), -(1:20),
    c("Valiant", "Fiat 128"), c(2, 2, 3)
  )
  for (rows in subsets) {
    expected <- do.call(stats::lm, list(mpg ~ wt, cars, subset = rows))$model
    fit <- exact_tree(mpg ~ wt, cars, subset = rows)
    expect_identical(fit$training$y, expected$mpg)
  }
  for (rows in list(33, c(-1, 1), c(TRUE, FALSE), "Tesla", 1.5)) {
    expect_error(dtree(mpg ~ wt, cars, subset = rows), "`subset`")
  }
})

test_that("messages about per-row arguments name the cause", {
  expect_snapshot({
    said(dtree(mpg ~ ., cars, weights = wt - 2))
    said(dtree(mpg ~ ., cars, weights = "wt"))
    said(dtree(mpg ~ ., cars, weights = factor(wt)))
    said(dtree(mpg ~ ., cars, counts = wt))
    said(dtree(mpg ~ ., cars, weights = qsecs))
    said(dtree(mpg ~ ., cars, subset = 40))
    said(dtree(mpg ~ ., cars, folds = rep(1, 32)))
  })
})

test_that("a per-row argument is evaluated once", {
  calls <- 0
  counted <- function(value) {
    calls <<- calls + 1
    value
  }
  dtree(Species ~ ., iris, subset = counted(51:150), weights = counted(1:150))
  expect_equal(calls, 2)
})
