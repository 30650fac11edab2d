test_that("class weights multiply the rows' weights", {
  data <- frame_of(x = rep(1, 4), y = c("a", "a", "a", "b"))
  share <- function(...) {
    predict(dtree(y ~ x, data, ...), data, type = "prob")[[1, "b"]]
  }
  expect_equal(share(class_weights = "balanced"), 1 / 2)
  expect_equal(share(class_weights = c(b = 6)), 6 / 9)
  expect_equal(share(class_weights = c(b = 2), weights = 1:4), 8 / 14)
  expect_equal(share(class_weights = "balanced", counts = 1:4), 1 / 2)
})

test_that("imputing uses the weighted mean or the commonest level", {
  data <- frame_of(
    x = c(1, 5, NA, Inf), g = c("a", "b", "a", NA), y = c(1, 2, 3, 4)
  )
  for (learner in exact_learners) {
    fit <- learner(y ~ ., data, missing = "impute", weights = c(1, 3, 1, 1))
    expect_equal(fit$settings$fills, c(4, 2))
    expect_identical(
      predict(fit, frame_of(x = c(NA, 1), g = c("a", NA))),
      predict(fit, frame_of(x = c(4, 1), g = c("a", "b")))
    )
  }
})

test_that("a held-out share is exact, stratified, and blind to counts", {
  y <- rep(1:2, c(80, 20))
  held <- sample_copies(y, rep(1, 100), 0.3, seed = 0)
  expect_equal(c(rowsum(held, y)), c(24, 6))
  expect_true(all(held %in% 0:1))
  expect_equal(sample_copies(1:2, c(80, 20), 0.3, seed = 0), c(24, 6))
  expect_false(identical(held, sample_copies(y, rep(1, 100), 0.3, seed = 1)))
  expect_equal(sum(sample_copies(1:2, c(1, 1), 0.99, 0, most = 1)), 1)
})

test_that("errors in validation data name that argument", {
  for (validation in list(iris[0, ], iris[1:4])) {
    expect_error(
      dboost(Species ~ ., iris, validation = validation), "`validation`",
      class = "dtree_error"
    )
  }
})
