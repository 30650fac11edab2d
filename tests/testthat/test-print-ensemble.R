test_that("a forest prints and summarises", {
  forest <- dforest(
    Species ~ ., iris,
    trees = 20, max_features = 2, sample_size = 0.6, replace = FALSE, seed = 1
  )
  expect_snapshot({
    forest
    summary(forest)
    print(dt_tree(forest, 2), max_depth = 1)
  })
  parts <- summary(forest)
  expect_identical(parts$metrics, dt_evaluate(forest)$metrics)
  nodes <- dt_nodes(dt_tree(forest, 7))
  expect_equal(
    unlist(parts$trees[7, ]),
    c(leaves = sum(nodes$leaf), depth = max(nodes$depth))
  )
})

test_that("a regression forest reports its out-of-bag RMSE", {
  forest <- dforest(mpg ~ ., mtcars, trees = 30, seed = 1)
  shown <- sub(".*: ", "", grep("RMSE", printed(forest), value = TRUE))
  expect_equal(
    as.numeric(shown), dt_evaluate(forest)$metrics[["rmse"]],
    tolerance = 1e-3
  )
})

test_that("a boosted model prints and summarises", {
  odd <- seq(1, 150, by = 2)
  boosted <- dboost(
    Species ~ ., iris[odd, ],
    validation = iris[-odd, ], learn_rate = 0.3, max_depth = 2, min_leaf = 5,
    stop_iter = 5
  )
  expect_snapshot({
    boosted
    summary(boosted)
  })
})

test_that("ensembles with nothing to report say so", {
  flat <- data.frame(y = 1:30 / 2, x = 1)
  for (learner in c(dforest, dboost)) {
    fit <- learner(y ~ x, flat, trees = 3)
    expect_output(print(fit), "No tree found a useful split")
    expect_output(print(summary(fit)), "leaves +1 +1 +1")
    expect_error(print(fit, trees = 1), "trees", class = "dtree_error")
  }
  whole <- dforest(mpg ~ ., mtcars, trees = 2, sample_size = 1, replace = FALSE)
  expect_output(print(whole), "No row was out of bag")
  expect_null(summary(whole)$metrics)
})
