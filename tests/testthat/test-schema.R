test_that("a logical, text or factor response has a column for each level", {
  responses <- list(
    list(c(TRUE, FALSE), c("FALSE", "TRUE")), list(c("b", "a"), c("a", "b")),
    list(c(TRUE, TRUE), c("FALSE", "TRUE")),
    list(factor(c("b", "a"), c("b", "unused", "a")), c("b", "unused", "a")),
    list(ordered(c("b", "a")), c("a", "b"))
  )
  for (response in responses) {
    data <- frame_of(x = 1:2, y = response[[1]])
    expect_learnt(data, expected = factor(paste(data$y), response[[2]]))
    for (learner in exact_learners) {
      prob <- predict(learner(y ~ x, data), data, type = "prob")
      expect_identical(colnames(prob), response[[2]])
      expect_equal(rowSums(prob), c(1, 1))
    }
  }
})

test_that("zeros and ones are a regression, and print() says so", {
  data <- frame_of(x = c(1, 1, 2), y = c(0L, 1L, 1L))
  expect_learnt(data, expected = c(0.5, 0.5, 1))
  for (learner in exact_learners) {
    expect_output(print(learner(y ~ x, data)), "factor")
  }
})

test_that("rows without a response are left out and counted", {
  known <- airquality[!is.na(airquality$Ozone), ]
  for (learner in exact_learners) {
    fit <- learner(Ozone ~ ., airquality)
    expect_identical(nobs(fit), 116L)
    expect_identical(model_trees(fit), model_trees(learner(Ozone ~ ., known)))
    expect_output(print(fit), "37 rows")
  }
})

test_that("an infinite, absent or wide response is an error", {
  for (y in list(c(1, Inf), c(-Inf, 1), c(NA, NaN), c(NA, NA), diag(2))) {
    expect_refused(y ~ x, frame_of(x = 1:2, y = y), class = "dtree_error_data")
  }
  expect_refused(Species ~ ., iris[0, ], regexp = "No rows")
  expect_refused(iris[1:4], iris$Species[-1], regexp = "150 rows")
})

test_that("data that allow no split give a root that every method takes", {
  tables <- list(
    one_class = frame_of(x = 1:8, y = rep("a", 8)),
    one_value = frame_of(x = 1:8, y = rep(3, 8)),
    one_row = frame_of(x = 1, y = 3),
    constant = frame_of(x = rep(1, 8), z = rep(NA, 8), y = rep(c(2, 4), 4)),
    no_predictor = frame_of(y = rep(c(2, 4), 4))
  )
  bagged <- function(...) dforest(..., trees = 3, seed = 1)
  for (data in tables) {
    for (learner in c(dtree, exact_learners$boost, bagged)) {
      fit <- learner(y ~ ., data)
      verbs <- model_verbs(fit)
      # These have nothing to show, and say so.
      if (ncol(data) == 1) verbs$splits <- NULL
      if (nrow(data) == 1 && inherits(fit, "dforest")) verbs$plot <- NULL
      for (verb in verbs) expect_error(verb(fit, data), NA)
    }
    usual <- if (is.numeric(data$y)) 3 else factor("a")
    expect_learnt(data, data[1, , drop = FALSE], usual)
  }
  reason <- function(data) dt_nodes(dtree(y ~ ., data))$stop
  expect_identical(
    unname(vapply(tables[-3], reason, "")),
    c("pure", "pure", "no_split", "no_split")
  )
})

test_that("messages about the response name it", {
  expect_snapshot({
    said(dtree(y ~ x, frame_of(x = 1:2, y = c(1, Inf))))
    said(dtree(y ~ x, frame_of(x = 1:2, y = c(NA, NA))))
    said(dtree(cbind(mpg, hp) ~ wt, mtcars))
    said(dtree(mpg ~ wt, mtcars, subset = wt > 99))
    said(dtree(iris[1:4], 1:3))
  })
})
