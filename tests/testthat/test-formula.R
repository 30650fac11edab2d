test_that("sums, differences and dots choose predictors as terms() does", {
  formulas <- list(
    mpg ~ ., mpg ~ . - cyl - hp, mpg ~ wt + cyl, mpg ~ wt + ., mpg ~ wt - 1,
    mpg ~ . - (cyl + hp), mpg ~ wt + cyl - wt, mpg ~ 0 + wt + wt, mpg ~ 1,
    log(mpg) ~ ., mpg ~ . - wt + log(wt)
  )
  for (formula in formulas) {
    expected <- attr(stats::terms(formula, data = mtcars), "term.labels")
    expect_identical(predictor_names(exact_tree(formula, mtcars)), expected)
  }
})

test_that("interactions, offsets and constants are refused", {
  formulas <- list(
    mpg ~ wt:hp, mpg ~ wt * hp, mpg ~ .^2, mpg ~ wt + offset(hp), mpg ~ 2,
    mpg ~ wt + stats::offset(hp), mpg ~ (1 | cyl), ~wt, mpg ~ mpg + wt
  )
  for (formula in formulas) {
    expect_refused(formula, mtcars, class = "dtree_error_formula")
  }
})

test_that("a column is never taken from the workspace when data is given", {
  stray <- mtcars$wt
  expect_refused(mpg ~ stray, mtcars, class = "dtree_error_column")
  expect_refused(stray ~ wt, mtcars, class = "dtree_error_column")
  expect_refused(mpg ~ I(hp / stray), mtcars, class = "dtree_error_formula")
  expect_refused(mpg ~ mtcars$wt, mtcars, class = "dtree_error_formula")
  lookup <- mtcars["wt"]
  expect_refused(mpg ~ I(hp / lookup$wt), mtcars, class = "dtree_error_formula")
})

test_that("without data, variables are columns that new data must have", {
  x <- c(1, 2)
  y <- c(10, 20)
  for (learner in exact_learners) {
    fit <- learner(y ~ x)
    expect_equal(predict(fit, frame_of(x = 2)), 20)
    expect_error(predict(fit, frame_of(z = 1:2)), class = "dtree_error_column")
  }
})

test_that("twenty thousand columns fit, by a dot or by name", {
  columns <- rep(list(c(1, 1, 1, 1)), 20000)
  names(columns) <- paste0("v", seq_along(columns))
  data <- list2DF(c(columns, list(last = c(1, 1, 2, 2), y = c(3, 3, 7, 7))))
  expect_learnt(data, data["last"])
  long <- stats::reformulate(c(names(columns)[1:3000], "last"), "y")
  expect_learnt(data, data["last"], formula = long)
})

test_that("messages about formulas say what to do", {
  expect_snapshot({
    said(dtree(mpg ~ wt * hp, mtcars))
    said(dtree(mpg ~ wt + offset(hp), mtcars))
    said(dtree(mpg ~ "wt", mtcars))
    said(dtree(~wt, mtcars))
    said(dtree(mpg ~ mpg + wt, mtcars))
    said(dtree(mpg ~ wt + hpp, mtcars))
    said(dtree("mpg ~ wt", mtcars))
    said(dtree(mpg ~ .))
  })
})
