# Monotone and oblique splits.

# Rises with `up` and falls with `down` overall, but not locally.
wavy_data <- function(classes, n = 600) {
  withr::local_seed(1)
  x <- data.frame(up = runif(n), down = runif(n), free = runif(n))
  y <- 2 * x$up + sin(12 * x$up) - 2 * x$down + cos(9 * x$down * x$free) +
    rnorm(n, sd = 0.3)
  x$up[1:30] <- NA
  list(x = x, y = if (classes) factor(y > median(y)) else y)
}

# The least step of the prediction along `up`, and against `down`.
least_steps <- function(fit) {
  axis <- seq(0, 1, length.out = 60)
  grid <- expand.grid(up = axis, down = axis, free = 0:6 / 6)
  values <- engine_values(fit, grid)
  cube <- array(values[, ncol(values)], c(60, 60, 7))
  c(min(cube[-1, , ] - cube[-60, , ]), min(cube[, -60, ] - cube[, -1, ]))
}

monotone_models <- list(
  `a full tree` = list(prune = "none"),
  `a pruned tree` = list(),
  `a shrunk tree` = list(prune = "none", shrink = 30),
  `a tree with surrogates` = list(prune = "none", missing = "surrogate"),
  `a forest` = list(learner = dforest, trees = 10, seed = 1),
  `a boosted model` = list(learner = dboost, trees = 30)
)

for (name in names(monotone_models)) {
  test_that(paste(name, "is monotone on a dense grid when asked"), {
    for (classes in c(FALSE, TRUE)) {
      data <- wavy_data(classes)
      arguments <- c(list(data), monotone_models[[name]])
      expect_lt(min(least_steps(do.call(engine_fit, arguments))), -1e-3)
      arguments$monotone <- c(down = -1, up = 1)
      fit <- do.call(engine_fit, arguments)
      expect_gte(min(least_steps(fit)), -1e-12)
      values <- engine_values(fit, data$x)
      expect_gt(cor(values[, ncol(values)], as.numeric(data$y)), 0.5)
    }
  })
}

test_that("a constraint that the data obey changes nothing", {
  data <- list(x = data.frame(x = 1:50), y = sqrt(1:50))
  expect_same_flat_tree(
    engine_grow(data, monotone = c(x = 1))$tree, engine_grow(data)$tree
  )
  expect_equal(engine_leaves(engine_grow(data, monotone = c(x = -1))), 1)
})

test_that("median leaves are monotone too", {
  fit <- engine_grow(
    wavy_data(FALSE),
    criterion = "mae", monotone = c(up = 1, down = -1)
  )
  expect_gte(min(least_steps(fit)), 0)
  expect_gt(engine_leaves(fit), 5)
})

diagonal_data <- function(seed, n = 1000) {
  withr::local_seed(seed)
  x <- data.frame(x1 = runif(n), x2 = runif(n), noise = runif(n))
  list(x = x, y = factor(x$x1 + x$x2 > 1))
}

grow_oblique_stump <- function(data) {
  engine_grow(data, algorithm = dt_cart(oblique = TRUE), max_depth = 1)
}

test_that("one oblique split separates x1 + x2 > 1, in any units", {
  for (unit in c(1, 1e6)) {
    data <- diagonal_data(1)
    fresh <- diagonal_data(2)
    data$x$x2 <- data$x$x2 * unit
    fresh$x$x2 <- fresh$x$x2 * unit
    fit <- grow_oblique_stump(data)
    expect_gte(mean(predict(fit, fresh$x) == fresh$y), 0.98)
    split <- tree_splits(fit$tree)
    expect_equal(split$kind, "linear")
    expect_equal(split$targets[[1]], 1:2)
    sums <- drop(as.matrix(fresh$x[1:2]) %*% split$keys[[1]])
    expect_equal(
      unname(predict(fit, fresh$x, type = "node")), 2 + (sums > split$cut)
    )
  }
})

test_that("an oblique split is used only where it beats the plain one", {
  data <- diagonal_data(3)
  data$y <- factor(data$x$x1 > 0.4)
  expect_equal(tree_splits(grow_oblique_stump(data)$tree)$kind, "cut")
  for (seed in 1:5) {
    data <- mixed_data(seed, 200, classes = seed %% 2 * 3, missing = 0.05)
    expect_gte(
      tree_splits(grow_oblique_stump(data)$tree)$gain,
      tree_splits(engine_grow(data, max_depth = 1)$tree)$gain - 1e-9
    )
  }
})
