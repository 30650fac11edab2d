test_that("folds are stratified, repeated, and shared through the seed", {
  fit <- dtree(Species ~ ., iris, prune = "none")
  set.seed(1)
  state <- .Random.seed
  folds <- dt_cv(fit, iris, folds = 5, repeats = 2)$folds
  expect_identical(.Random.seed, state)
  for (i in 1:2) expect_true(all(table(folds[, i], iris$Species) == 10))
  expect_lt(mean(folds[, 1] == folds[, 2]), 0.5)
  expect_identical(dt_compare(list(fit), iris, 5, 2)$folds, folds)
  expect_false(identical(dt_cv(fit, iris, 5, 2, seed = 2)$folds, folds))
  expect_identical(
    dt_cv(fit, iris, folds)$scores, dt_cv(fit, iris, 5, 2)$scores
  )
})

test_that("repeats differ for a numeric response too", {
  fit <- dtree(mag ~ ., quakes, max_depth = 1, prune = "none")
  data <- transform(quakes, mag = mag + seq_along(mag) / 1e5)
  folds <- dt_cv(fit, data, folds = 5, repeats = 2)$folds
  expect_gt(min(table(folds[, 1], folds[, 2])), 10)
})

test_that("a NULL seed follows set.seed()", {
  fit <- dtree(mpg ~ wt, mtcars)
  draw <- function(seed) {
    set.seed(seed)
    dt_cv(fit, mtcars, 4, seed = NULL)$folds
  }
  expect_identical(draw(1), draw(1))
  expect_false(identical(draw(1), draw(2)))
})

test_that("folds may be a column, or one per row", {
  fit <- dtree(mpg ~ wt, mtcars, max_depth = 0)
  by_column <- dt_cv(fit, mtcars, folds = cyl)
  expect_equal(by_column$scores$fold, c(4, 6, 8))
  single <- dt_cv(fit, mtcars, folds = 100)
  others <- (sum(mtcars$mpg) - mtcars$mpg) / 31
  expect_equal(single$scores$mae, abs(mtcars$mpg - others))
})

test_that("a share of the training part is stratified and holds nothing out", {
  cases <- list(rows = 1:100, y = rep(1:2, c(80, 20)))
  fold <- list(held = seq(1L, 100L, 2L), seed = 1)
  training <- training_cases(cases, fold, 0.2)
  expect_equal(tabulate(training$y), c(8, 2))
  expect_length(intersect(training$rows, fold$held), 0)
})

test_that("bad folds are refused", {
  fit <- dtree(mpg ~ wt, mtcars)
  for (folds in list(1, 2.5, 1:5, rep(1, 32), c(NA, 1:31), NULL, "cyl")) {
    expect_error(dt_cv(fit, mtcars, folds), "folds", class = "dtree_error")
  }
  expect_error(dt_cv(fit, mtcars, cyl, 2), "repeats", class = "dtree_error")
  expect_error(dt_cv(fit, mtcars[1, ]), "two cases", class = "dtree_error")
})

test_that("sorted rows and tables of counts leak nothing to held-out cases", {
  withr::local_seed(1)
  cells <- expand.grid(x = factor(1:20), z = factor(1:10), y = 0:1)
  few <- cbind(cells, n = stats::rpois(400, 12))
  many <- cbind(cells, n = stats::rpois(400, 1e4))
  sorted <- cbind(cells[rep(1:400, few$n), ], n = 1)
  for (data in list(sorted, few, many)) {
    for (formula in c(y ~ x + z, factor(y) ~ x + z)) {
      grow <- function(prune) dtree(formula, data, counts = n, prune = prune)
      full <- grow("none")
      expect_lt(engine_leaves(grow("1se")), 4)
      expect_lt(engine_leaves(grow("reduced_error")), 0.7 * engine_leaves(full))
      # On noise, a full tree does worse on new cases than a bare root.
      scores <- dt_cv(full, data, folds = 5)$metrics
      error <- if ("brier" %in% names(scores)) "brier" else "rmse"
      root <- dt_evaluate(dt_prune(full, leaves = 1), data)$metrics
      expect_gt(scores[[error]], root[[error]])
    }
  }
})

test_that("folds of counts are even, and use every copy once", {
  y <- rep(1:3, 4)
  for (scale in c(1, 1e6)) {
    counts <- (1:12) * scale + 1
    held <- held_out_counts(y, counts, 7, seed = 1)
    expect_equal(rowSums(held), counts)
    expect_lte(diff(range(colSums(held))), 1)
    expect_lte(max(abs(rowsum(held, y) - c(rowsum(counts, y)) / 7)), 2)
    taken <- sample_copies(y, counts, 0.3, seed = 1)
    expect_equal(sum(taken), round(0.3 * sum(counts)))
    expect_true(all(taken <= counts))
  }
})
