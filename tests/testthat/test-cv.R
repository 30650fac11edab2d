test_that("each fold's score is that of a fit that never saw the fold", {
  data <- transform(airquality, w = Day)
  fitters <- list(
    function(d) dtree(Ozone ~ . - Day, d, weights = w, missing = "impute"),
    function(d) dforest(Ozone ~ . - Day, d, weights = w, trees = 9, seed = 3),
    function(d) dboost(Ozone ~ . - Day, d, weights = w, learn_rate = 0.5)
  )
  for (fitter in fitters) {
    cv <- dt_cv(fitter(data), data, folds = 3)
    expect_identical(is.na(cv$folds[, 1]), is.na(data$Ozone))
    by_hand <- vapply(1:3, function(fold) {
      held <- cv$folds[, 1] %in% fold
      dt_evaluate(fitter(data[!held, ]), data[held, ])$metrics
    }, numeric(3))
    expect_equal(t(cv$scores[rownames(by_hand)]), by_hand, ignore_attr = TRUE)
    expect_equal(cv$metrics, rowMeans(by_hand))
    expect_equal(cv$results$se, unname(apply(by_hand, 1, sd)) / sqrt(3))
  }
})

test_that("scores on pure noise stay at chance", {
  data <- noise_classes(1000, seed = 1)
  fits <- c(small_models(y ~ ., data), list(dtree(y ~ ., data, prune = "none")))
  expect_gt(dt_evaluate(fits[[4]], data)$metrics[["accuracy"]], 0.8)
  for (fit in fits) {
    metrics <- dt_cv(fit, data, folds = 5)$metrics
    expect_lt(max(abs(metrics[c("accuracy", "auc")] - 0.5)), 0.06)
  }
})

test_that("counts are the same as repeated rows", {
  table <- as.data.frame(Titanic)
  long <- table[rep(seq_len(nrow(table)), table$Freq), 1:4]
  counted <- dt_cv(dtree(Survived ~ ., table, counts = Freq), table, folds = 4)
  repeated <- dt_cv(dtree(Survived ~ ., long), long, folds = 4)
  expect_equal(counted$scores, repeated$scores)
  expect_equal(counted$pooled$confusion, repeated$pooled$confusion)
  expect_null(counted$folds)
})

test_that("weights and subsets from outside the data are kept", {
  outside <- mtcars$wt
  chosen <- which(mtcars$carb < 6)
  fit <- dtree(mpg ~ hp, mtcars, weights = outside, subset = chosen)
  rm(outside, chosen)
  inside <- dtree(mpg ~ hp, mtcars, weights = wt, subset = carb < 6)
  cv <- dt_cv(fit, mtcars, 3)
  expect_equal(cv$scores, dt_cv(inside, mtcars, 3)$scores)
  expect_output(print(cv), "30 cases (the model's `subset`)", fixed = TRUE)
  expect_error(dt_cv(fit, mtcars[32:1, ], 3), class = "dtree_error")
})

test_that("classes and levels that a fold lacks cause no trouble", {
  data <- data.frame(
    y = c("a", rep(c("b", "c"), 15)), x = c("rare", rep(c("u", "v"), 15))
  )
  fits <- list(
    dtree(y ~ x, data, class_weights = c(a = 2, b = 1, c = 1)),
    dtree(factor(y) ~ x, data)
  )
  for (fit in fits) {
    expect_silent(cv <- dt_cv(fit, data, folds = 3))
    expect_equal(unname(diag(cv$pooled$confusion)), c(0, 15, 15))
  }
})

test_that("a model fitted to x and y is a template too", {
  data <- data.frame(iris[1:4], y = iris$Species)
  expect_equal(
    dt_cv(dtree(iris[1:4], iris$Species), data, 3)$scores,
    dt_cv(dtree(y ~ ., data), data, 3)$scores
  )
})

test_that("cross-validation prints and plots", {
  cv <- dt_cv(dtree(Species ~ ., iris), iris, 3, 2)
  expect_output(print(cv), "150 cases in 3 folds, repeated 2 times")
  expect_identical(draw_nowhere(plot(cv, "auc")), cv$scores)
})
