# Boosting against Newton's method written out in R.

fit_boost <- function(data, ...) {
  engine_fit(data, ..., learner = dboost)
}

# The prediction at these margins, the loss's gradient, and its hessian.
naive_derivatives <- function(margins, y) {
  targets <- naive_targets(y)
  if (!is.factor(y)) {
    return(list(value = margins, g = margins - targets, h = margins * 0 + 1))
  }
  if (nlevels(y) == 2) {
    p <- stats::plogis(margins)
    return(list(value = cbind(1 - p, p), g = p - targets[, 2], h = p * (1 - p)))
  }
  p <- exp(margins) / rowSums(exp(margins))
  # Friedman's factor, for K margins that have K - 1 degrees of freedom.
  list(value = p, g = p - targets, h = p * (1 - p) * ncol(p) / (ncol(p) - 1))
}

# Checks that `tree` takes the best splits for the gradients `g` and hessians
# `h`, and gives the Newton step of each row's leaf.
naive_newton_step <- function(tree, x, g, h, l2, min_leaf) {
  risk <- function(rows) -sum(g[rows])^2 / (sum(h[rows]) + l2)
  leaf <- tree_nodes(tree)$leaf
  audit <- naive_audit(tree, x, risk, min_leaf)
  testthat::expect_equal(audit$made[!leaf], audit$best[!leaf])
  step <- numeric(length(g))
  for (rows in naive_node_rows(tree, x)[leaf]) {
    step[rows] <- -sum(g[rows]) / (sum(h[rows]) + l2)
  }
  step
}

for (classes in c(0, 2, 3)) {
  test_that(paste("each round is a Newton step, with", classes, "classes"), {
    for (weighted in c(FALSE, TRUE)) {
      data <- mixed_data(1, 80, classes, 0.1, weighted, factors = FALSE)
      w <- engine_weights(data)
      fit <- fit_boost(
        data,
        trees = 2, learn_rate = 0.3, max_depth = 2, min_leaf = 5, l2 = 2,
        bins = Inf
      )
      margins <- matrix(fit$base, 80, length(fit$base), byrow = TRUE)
      expect_equal(
        colSums(w * naive_derivatives(margins, data$y)$g), 0 * unname(fit$base)
      )
      for (i in seq_len(model_size(fit))) {
        k <- (i - 1) %% ncol(margins) + 1
        if (k == 1) now <- naive_derivatives(margins, data$y)
        margins[, k] <- margins[, k] + 0.3 * naive_newton_step(
          model_tree(fit, i), data$x, w * now$g[, k], w * now$h[, k], 2, 5
        )
      }
      expect_equal(model_size(fit), 2 * ncol(margins))
      expect_equal(matrix(predict(fit, data$x, type = "link"), 80), margins)
      expect_equal(
        engine_values(fit, data$x), naive_derivatives(margins, data$y)$value
      )
    }
  })
}

test_that("one full step of squared loss is a regression tree", {
  data <- mixed_data(2, 200, missing = 0.1)
  fit <- fit_boost(
    data,
    trees = 1, learn_rate = 1, l2 = 0, max_depth = 3, min_leaf = 8, bins = Inf
  )
  tree <- engine_grow(data, max_depth = 3, min_leaf = 8)
  expect_equal(predict(fit, data$x), predict(tree, data$x))
})

test_that("absolute loss starts at the median and resists outliers", {
  data <- mixed_data(3, 401)
  clean <- data$y
  data$y[1:20] <- 1000
  robust <- fit_boost(data, trees = 60, loss = "absolute")
  expect_equal(unname(robust$base), median(data$y))
  expect_lt(mean(abs(predict(robust, data$x) - clean)), 0.7)
})

test_that("the trees taken out of a model add up to its margin", {
  data <- mixed_data(4, 200)
  fit <- fit_boost(data, trees = 5)
  steps <- vapply(1:5, function(i) predict(dt_tree(fit, i), data$x), data$y)
  expect_equal(unname(predict(fit, data$x)), fit$base + unname(rowSums(steps)))
  expect_true(all(diff(fit$curve$train) < 0))
})

test_that("early stopping keeps the round of least validation loss", {
  data <- mixed_data(5, 300)
  held <- mixed_data(6, 200)
  boost <- function(...) dboost(y ~ ., cbind(data$x, y = data$y), ...)
  fit <- boost(validation = cbind(held$x, y = held$y), stop_iter = 7)
  best <- which.min(fit$curve$validation)
  expect_equal(fit$rounds, fit$curve$round[best])
  expect_equal(max(fit$curve$round), fit$rounds + 7)
  expect_equal(
    fit$curve$validation[best], mean((predict(fit, held$x) - held$y)^2)
  )
  expect_equal(predict(fit, held$x), predict(boost(trees = fit$rounds), held$x))
})

test_that("after stopping on held-out rows, the model is refitted on all", {
  data <- mixed_data(7, 300, classes = 2)
  fit <- fit_boost(data, seed = 1)
  expect_gt(fit$rounds, 5)
  expect_equal(
    engine_values(fit, data$x),
    engine_values(fit_boost(data, trees = fit$rounds), data$x)
  )
})

test_that("a boosted model depends on its seed and not on threads", {
  parts <- c("trees", "base", "importance", "curve")
  for (classes in c(0, 2, 3)) {
    data <- mixed_data(8, 30000, classes, 0.1, weighted = classes == 2)
    boost <- function(...) {
      fit_boost(data, trees = 3, sample_size = 0.8, max_features = 3, ...)
    }
    model <- boost(seed = 1, threads = 1)[parts]
    expect_identical(boost(seed = 1, threads = 2)[parts], model)
    expect_false(identical(boost(seed = 2)$trees, model$trees))
  }
})
