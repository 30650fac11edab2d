test_that("fitted values are the predictions for the training rows", {
  data <- mixed_data(3, n = 120, classes = 3, missing = 0.15)
  options <- list(
    list(), list(missing = "surrogate"), list(missing = "fractional"),
    list(missing = "impute"), list(algorithm = "c45"), list(shrink = 5),
    list(algorithm = "id3", prune = "reduced_error"), list(algorithm = "chaid")
  )
  fits <- lapply(options, function(given) do.call(dtree, c(data[1:2], given)))
  fits <- c(fits, list(
    dt_prune(fits[[1]], leaves = 9), dt_prune(fits[[5]], leaves = 4)
  ))
  for (fit in fits) {
    for (type in c("response", "prob", "node")) {
      expect_equal(fitted(fit, type), predict(fit, data$x, type))
    }
  }
  for (rounds in list(3, NULL)) {
    fit <- dboost(data$x, data$y, trees = rounds, stop_iter = 2)
    for (type in c("response", "prob", "link")) {
      expect_equal(fitted(fit, type), predict(fit, data$x, type))
    }
    expect_identical(predict(fit), fitted(fit))
  }
})

test_that("a forest's fitted values are out of bag", {
  data <- frame_of(x = 1:20, y = 2^(1:20))
  fit <- dforest(y ~ x, data, trees = 1, min_split = 2, seed = 1)
  predicted <- predict(fit, data)
  expect_equal(fitted(fit), replace(predicted, predicted == data$y, NA))
  classes <- dforest(Species ~ ., iris, trees = 1, seed = 1)
  unscored <- is.na(fitted(classes, "prob")[, 1])
  expect_true(any(unscored))
  expect_identical(is.na(residuals(classes)), unscored)
  expect_identical(is.na(fitted(classes)), unscored)
})

test_that("residuals are errors of the fitted values", {
  fit <- dtree(Ozone ~ ., airquality)
  known <- airquality[!is.na(airquality$Ozone), ]
  expect_equal(residuals(fit), known$Ozone - predict(fit, known))
  data <- frame_of(x = rep(1, 4), y = c("a", "a", "a", "b"))
  fit <- dtree(y ~ x, data)
  expect_identical(residuals(fit), c(0, 0, 0, 1))
  expect_equal(residuals(fit, type = "prob"), c(0.25, 0.25, 0.25, 0.75))
})

test_that("nobs() counts rows as counts repeats them", {
  people <- as.data.frame(Titanic)
  for (learner in exact_learners) {
    expect_equal(nobs(learner(Survived ~ ., people, counts = Freq)), 2201)
    expect_equal(nobs(learner(Survived ~ ., people, weights = Freq)), 24)
  }
})

test_that("formula() can be fitted again", {
  fit <- local({
    power <- 2
    dtree(mpg ~ I(wt^power) + hp, mtcars)
  })
  expect_equal(formula(fit), mpg ~ I(wt^power) + hp, ignore_attr = TRUE)
  expect_identical(dtree(formula(fit), mtcars)$tree, fit$tree)
  table <- dtree(mtcars[c("wt", "hp")], mtcars["mpg"])
  expect_equal(formula(table), mpg ~ wt + hp, ignore_attr = TRUE)
})

test_that("update() changes the formula, the data or any argument", {
  fit <- dtree(mpg ~ ., mtcars, max_depth = 1)
  same <- function(a, b) expect_identical(model_trees(a), model_trees(b))
  same(update(fit, max_depth = NULL), dtree(mpg ~ ., mtcars))
  same(update(fit, . ~ . - wt), dtree(mpg ~ . - wt, mtcars, max_depth = 1))
  same(update(fit, log(.) ~ hp), dtree(log(mpg) ~ hp, mtcars, max_depth = 1))
  same(
    update(fit, data = mtcars[1:20, ], weights = hp),
    dtree(mpg ~ ., mtcars[1:20, ], weights = hp, max_depth = 1)
  )
  forest <- mtcars |> dforest(mpg ~ wt, trees = 2, seed = 1)
  same(
    update(forest, ~ . + hp, trees = 3),
    dforest(mpg ~ wt + hp, mtcars, trees = 3, seed = 1)
  )
  expect_identical(
    update(dboost(mtcars[-1], mtcars$mpg, trees = 1), l2 = 0, evaluate = FALSE),
    quote(dboost(x = mtcars[-1], y = mtcars$mpg, trees = 1, l2 = 0))
  )
})

test_that("what a model cannot recall is an error that says so", {
  forest <- dforest(mtcars[-1], mtcars$mpg, trees = 2, seed = 1)
  expect_snapshot({
    said(fitted(dt_tree(forest, 1)))
    said(fitted(forest, type = "node"))
    said(residuals(forest, type = "prob"))
    said(update(forest, . ~ . - wt))
    said(update(forest, NULL, 3))
  })
})

test_that("a training row's leaf must be a node of the tree", {
  fit <- dtree(Species ~ ., data = iris, prune = "none")
  for (node in c(NA, 0L, -1L, length(fit$grown$n) + 1L)) {
    fit$training$leaves$node[[150L]] <- node
    expect_error(fitted(fit), class = "dtree_error_model")
    expect_error(summary(fit), class = "dtree_error_model")
  }
})
