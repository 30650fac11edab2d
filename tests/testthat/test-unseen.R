towns <- frame_of(
  town = factor(c("a", "a", "b", NA), c("a", "b", "c")), y = c(1, 1, 2, 3)
)

expect_unseen <- function(fit, new, value, named) {
  warnings <- testthat::capture_warnings(predicted <- predict(fit, new))
  testthat::expect_length(warnings, 1)
  for (text in named) testthat::expect_match(warnings, text, fixed = TRUE)
  testthat::expect_equal(predicted, value)
}

test_that("a declared level that no training row had is unseen", {
  for (learner in exact_learners) {
    fit <- learner(y ~ town, towns)
    expect_silent(predict(fit, towns))
    new <- frame_of(town = factor(c("c", "b"), levels(towns$town)))
    expect_unseen(fit, new, c(3, 2), '`town`: "c"')
    expect_unseen(fit, frame_of(town = c("c", "d")), c(3, 3), c('"c"', '"d"'))
  }
  fit <- exact_tree(y ~ town, towns, subset = -3)
  expect_unseen(fit, towns, c(1, 1, 3, 3), '`town`: "b"')
})

test_that("it takes the route of a missing value under every method", {
  cars <- transform(mtcars, cyl = factor(cyl, c(2, 4, 6, 8)))
  new <- transform(cars, cyl = "2")
  for (algorithm in c("cart", "chaid")) {
    for (missing in missing_methods) {
      fit <- dtree(mpg ~ cyl + qsec, cars, algorithm = algorithm,
                   missing = missing)
      expected <- predict(fit, transform(cars, cyl = NA))
      expect_unseen(fit, new, expected, '`cyl`: "2"')
    }
  }
})

test_that("a declared level with a place or a branch of its own is known", {
  ranks <- frame_of(x = ordered(c(1, 2, NA), 1:3), y = c(1, 2, 9))
  fit <- exact_tree(y ~ x, ranks)
  expect_equal(expect_silent(predict(fit, frame_of(x = "3"))), 2)
  fit <- dtree(factor(y) ~ town, towns[1:3, ], algorithm = "id3")
  prob <- expect_silent(predict(fit, frame_of(town = "c"), "prob"))
  expect_equal(c(prob), c(2, 1) / 3)
})

test_that("a new value inside factor() is named, wherever that stands", {
  data <- frame_of(x = c(1, 1, 2, NA), y = c(1, 1, 2, 3))
  formulas <- list(
    y ~ factor(x, labels = c("p", "q")), y ~ relevel(as.factor(x), "2"),
    y ~ as.integer(ordered(x)), y ~ factor(x, 2:1)
  )
  for (formula in formulas) {
    fit <- exact_tree(formula, data)
    expect_silent(predict(fit, data))
    expect_unseen(fit, frame_of(x = c(7, 2)), c(3, 2), '`x`: "7"')
  }
  # Here the formula itself makes values missing.
  fit <- exact_tree(y ~ factor(x, levels = 1), data)
  expect_equal(expect_silent(predict(fit, frame_of(x = 2))), 2.5)
})

test_that("terms and plain columns share one warning", {
  data <- frame_of(
    rank = ordered(c(1, 2, 1, 1)), flag = c(FALSE, FALSE, TRUE, FALSE),
    town = c("a", "a", "a", "b"), y = 1:4
  )
  fit <- exact_tree(y ~ as.integer(rank) + I(flag + 1) + town, data)
  new <- frame_of(rank = "9", flag = "maybe", town = "z")
  expect_unseen(fit, new, 1, c('`rank`: "9"', '`flag`: "maybe"', '`town`: "z"'))
})

test_that("a new class inside a relabelled response is not silently dropped", {
  fit <- dtree(factor(am, labels = c("auto", "manual")) ~ wt, mtcars)
  new <- transform(mtcars, am = replace(am, 1, 2))
  expect_error(dt_evaluate(fit, new), 'know: "2"', class = "dtree_error")
})
