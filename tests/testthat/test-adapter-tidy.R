test_that("tidy() has a row per node", {
  skip_if_not_installed("generics")
  fits <- small_models(Species ~ ., iris)
  expect_identical(generics::tidy(fits$tree), dt_nodes(fits$tree))
  for (fit in fits[-1]) {
    nodes <- generics::tidy(fit)
    expect_equal(sum(nodes$leaf), generics::glance(fit)$leaves)
    expect_equal(
      nodes[nodes$tree == 2, -1], dt_nodes(dt_tree(fit, 2)),
      ignore_attr = "row.names"
    )
    expect_equal(unique(generics::tidy(fit, trees = 3:4)$tree), 3:4)
  }
})

test_that("glance() has one row", {
  skip_if_not_installed("generics")
  fit <- dtree(Ozone ~ ., airquality, max_depth = 1)
  expect_equal(generics::glance(fit), data.frame(
    model = "dtree", task = "regression", nobs = 116, predictors = 5, used = 1,
    trees = 1, leaves = 2
  ))
})

test_that("augment() adds predictions to every row", {
  skip_if_not_installed("generics")
  for (fit in small_models(Ozone ~ ., airquality)) {
    added <- generics::augment(fit, airquality)
    expect_equal(added$.resid, airquality$Ozone - predict(fit, airquality))
    expect_null(generics::augment(fit, newdata = airquality[-1])$.resid)
  }
  fit <- dtree(Species ~ ., iris)
  added <- generics::augment(fit, iris)
  expect_equal(added$.fitted, predict(fit, iris))
  expect_equal(added$.node, predict(fit, iris, type = "node"))
  expect_equal(added$.prob_virginica, predict(fit, iris, type = "prob")[, 3])
  expect_error(generics::augment(fit), "data", class = "dtree_error")
})
