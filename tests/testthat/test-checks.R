test_that("numbers are checked against their bounds and come back plain", {
  expect_identical(check_number(c(a = 3L), "n", 1, 5, whole = TRUE), 3)
  expect_identical(check_number(Inf, "n", 0, infinite = TRUE), Inf)
  expect_identical(check_number(0, "n", 0, 1), 0)
  for (bad in list(0, 1, NA_real_, Inf, "0.5", c(0.2, 0.3), NULL, TRUE)) {
    expect_error(
      check_number(bad, "n", 0, 1, open = TRUE),
      class = "dtree_error_argument"
    )
  }
})

test_that("no model swallows a misspelt or surplus argument", {
  expect_refused(Species ~ ., iris, maxdepth = 2, regexp = "max_depth")
  expect_refused(Species ~ ., iris, 3, regexp = "unnamed")
  expect_refused(Species ~ ., iris, missing = "imput", regexp = "mean \"impute")
  expect_refused(Species ~ ., iris, max_depth = -1, regexp = "at least 0")
  expect_refused(
    Species ~ ., iris,
    class_weights = c(setsoa = 2), regexp = "mean \"setosa"
  )
  for (learner in exact_learners) {
    fit <- learner(Species ~ ., iris)
    expect_error(predict(fit, new_data = iris), "newdata")
    expect_error(fitted(fit, newdata = iris), class = "dtree_error_argument")
    expect_error(residuals(fit, kind = "prob"), class = "dtree_error_argument")
  }
})

test_that("a suggestion is near, or absent", {
  valid <- c("max_depth", "min_leaf", NA, "")
  expect_identical(nearest_spelling("MaxDepth", valid), "max_depth")
  expect_identical(nearest_spelling("min", valid), "min_leaf")
  expect_identical(nearest_spelling("zebra", valid), character())
  expect_identical(nearest_spelling("zebra", character()), character())
})

test_that("messages about arguments name the cause", {
  fit <- dtree(Species ~ ., iris)
  expect_snapshot({
    said(dtree(Species ~ ., iris, maxdepth = 2))
    said(dtree(Species ~ ., iris, prune = "pesimistic"))
    said(dtree(Species ~ ., iris, min_leaf = 1.5))
    said(dtree(Species ~ ., iris, class_weights = c(setsoa = 2)))
    said(dforest(Species ~ ., iris, replace = "yes"))
    said(dforest(Species ~ ., iris, mtry = 2))
    said(dboost(Species ~ ., iris, n.trees = 5, shrinkage = 0.1, cp = 0))
    said(predict(fit, new_data = iris))
    said(predict(fit, iris, type = "{probs}"))
    said(check_suggested("dtree.absent", "to do this"))
  })
})
