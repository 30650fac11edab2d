test_that("a pruned tree can move to any other rule without a refit", {
  grow <- function(...) dtree(mag ~ ., quakes, ...)
  stump <- dt_prune(grow(), leaves = 2)
  for (rule in c("cv", "1se", "none")) {
    expect_equal(dt_prune(stump, rule = rule)$tree, grow(prune = rule)$tree)
  }
  expect_equal(update(stump)$tree, stump$tree)
})

test_that("a validation set prunes afterwards as it would have in the fit", {
  odd <- seq(1, 1000, 2)
  grow <- function(...) dtree(mag ~ ., quakes[odd, ], ...)
  expect_equal(
    dt_prune(grow(max_leaves = 30), validation = quakes[-odd, ])$tree,
    grow(
      max_leaves = 30, prune = "reduced_error", validation = quakes[-odd, ]
    )$tree
  )
})

test_that("the prune generics of other packages work", {
  for (package in c("rpart", "generics")) skip_if_not_installed(package)
  fit <- dtree(mpg ~ ., mtcars)
  expect_equal(rpart::prune(fit, cp = 0.1), dt_prune(fit, 0.1))
  expect_equal(generics::prune(fit, leaves = 3), dt_prune(fit, leaves = 3))
})

test_that("pruning that cannot be done is refused", {
  fit <- dtree(mpg ~ ., mtcars, prune = "none")
  fails <- function(code, text) expect_error(code, text, class = "dtree_error")
  fails(dt_prune(fit), "exactly one")
  fails(dt_prune(fit, 0.1, leaves = 2), "exactly one")
  fails(dt_prune(fit, leaves = 0), "leaves")
  fails(dt_prune(fit, rule = "1se"), "cross-validated")
  fails(dt_prune(fit, rule = "early"), "validation")
  fails(dt_prune(dforest(mpg ~ ., mtcars, trees = 2, seed = 1), 0), "dt_tree")
})
