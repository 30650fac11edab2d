# Forests against the trees that they are made of.

fit_forest <- function(data, ...) {
  engine_fit(data, ..., learner = dforest)
}

member_values <- function(fit, x) {
  lapply(seq_len(model_size(fit)), function(i) {
    engine_values(dt_tree(fit, i), x)
  })
}

test_that("a forest predicts the mean of its trees", {
  for (classes in c(0, 3)) {
    data <- mixed_data(1, 150, classes, missing = 0.1, weighted = TRUE)
    fresh <- mixed_data(2, 50, classes, missing = 0.1)$x
    fit <- fit_forest(data, trees = 7, seed = 1)
    members <- member_values(fit, fresh)
    expect_equal(engine_values(fit, fresh), Reduce(`+`, members) / 7)
    tree <- model_tree(fit, 3)
    expect_equal(
      members[[3]], naive_pruned_values(tree, !tree_nodes(tree)$leaf, fresh)
    )
  }
})

test_that("a tree of a forest is the exact tree of its sample", {
  for (classes in c(0, 2, 3)) {
    data <- mixed_data(3, 300, classes, missing = 0.1, weighted = classes == 2)
    limits <- list(min_split = 10, min_leaf = 4)
    fit <- rlang::exec(
      fit_forest, data, !!!limits,
      trees = 1, replace = FALSE, sample_size = 0.6, max_features = 5, seed = 1
    )
    sample <- some_rows(data, is.na(fit$oob$value[, 1]))
    expect_length(sample$y, 180)
    expect_equal(
      engine_values(fit, data$x),
      engine_values(rlang::exec(engine_grow, sample, !!!limits), data$x)
    )
  }
})

test_that("out-of-bag values average the trees that did not see the row", {
  data <- mixed_data(4, 200)
  fit <- fit_forest(data, trees = 6, min_split = 2, max_features = 5, seed = 1)
  # A full tree returns the response of exactly those rows that it has seen.
  values <- do.call(cbind, member_values(fit, data$x))
  values[abs(values - data$y) < 1e-9] <- NA
  expect_equal(mean(is.na(values)), 1 - exp(-1), tolerance = 0.05)
  means <- function(trees) {
    result <- rowMeans(values[, seq_len(trees), drop = FALSE], na.rm = TRUE)
    replace(result, is.nan(result), NA)
  }
  expect_equal(c(fit$oob$value), means(6))
  expect_equal(fit$oob$error, vapply(1:6, function(trees) {
    mean((means(trees) - data$y)^2, na.rm = TRUE)
  }, numeric(1)))
})

test_that("counts give the out-of-bag values of repeated rows", {
  table <- as.data.frame(Titanic)
  table <- table[table$Freq > 0, ]
  row <- rep(seq_len(nrow(table)), table$Freq)
  formula <- Survived ~ Class + Sex + Age
  for (seed in 1:4) {
    grow <- function(...) {
      dforest(formula, ..., replace = seed < 3, sample_size = 0.8, seed = seed)
    }
    counted <- grow(table, counts = Freq)$oob
    repeated <- grow(table[row, ])$oob
    means <- rowsum(repeated$value, row) / table$Freq
    expect_lt(max(abs(counted$value - means)), 0.01)
    expect_lt(abs(counted$error[500] - repeated$error[500]), 0.02)
  }
})

test_that("the out-of-bag error of pure noise is that of chance", {
  data <- mixed_data(5, 600, classes = 2)
  data$y <- withr::with_seed(1, sample(data$y))
  fit <- fit_forest(data, trees = 40, seed = 1)
  expect_equal(
    fit$oob$error[40], mean(naive_losses(fit$oob$value, data$y, "error"))
  )
  expect_gt(fit$oob$error[40], 0.44)
  expect_lt(mean(predict(fit, data$x) != data$y), 0.02)
})

test_that("a forest's importance is the total gain of each predictor", {
  data <- mixed_data(6, 100)
  fit <- fit_forest(
    data,
    trees = 1, replace = FALSE, max_features = 5, min_split = 6, min_leaf = 3
  )
  splits <- tree_splits(engine_grow(data)$tree)
  expected <- vapply(1:5, function(i) sum(splits$gain[splits$variable == i]), 0)
  expect_equal(unname(fit$importance), expected)
})

test_that("a forest depends on its seed and not on threads", {
  parts <- c("trees", "importance", "oob")
  for (classes in c(0, 3)) {
    data <- mixed_data(7, 21000, classes, 0.1, weighted = classes == 0)
    grow <- function(...) fit_forest(data, trees = 5, ...)[parts]
    forest <- grow(seed = 1, threads = 1)
    expect_identical(grow(seed = 1, threads = 2), forest)
    expect_false(identical(grow(seed = 2)$trees, forest$trees))
    expect_equal(anyDuplicated(forest$trees), 0)
  }
})

test_that("a forest without a seed follows set.seed()", {
  data <- mixed_data(8, 80)
  grow <- function(seed) withr::with_seed(seed, fit_forest(data, trees = 3))
  expect_identical(grow(1)$trees, grow(1)$trees)
  expect_false(identical(grow(1)$trees, grow(2)$trees))
})

test_that("a forest predicts better than one tree", {
  data <- mixed_data(9, 400)
  fresh <- mixed_data(10, 1000)
  error <- function(fit) mean((predict(fit, fresh$x) - fresh$y)^2)
  expect_lt(
    error(fit_forest(data, trees = 50, seed = 1)), 0.9 * error(engine_fit(data))
  )
})

test_that("in an ensemble, many levels of noise do not crowd out a signal", {
  withr::local_seed(1)
  x <- data.frame(signal = runif(400), noise = factor(sample(60, 400, TRUE)))
  root <- function(y, learner, ...) {
    fit <- learner(x, y, max_depth = 1, ...)
    tree_splits(model_tree(fit))$variable
  }
  weak <- x$signal + rnorm(400)
  by_level <- weak + rnorm(60)[x$noise]
  expect_equal(root(weak, dtree, prune = "none"), 2)
  for (case in list(list(weak, 1), list(by_level, 2))) {
    expect_equal(root(case[[1]], dboost, trees = 1), case[[2]])
    expect_equal(
      root(case[[1]], dforest, trees = 1, replace = FALSE, max_features = 2),
      case[[2]]
    )
  }
})

test_that("counts in the billions are drawn with the right chances", {
  data <- data.frame(x = 1:4, y = c(0, 1, 100, 300), n = c(1e9, 5e8, 7, 1))
  total <- sum(data$n)
  for (replace in c(TRUE, FALSE)) {
    fit <- dforest(
      y ~ x, data,
      counts = n, trees = 1000, replace = replace, sample_size = 0.5,
      min_split = 2, seed = 1
    )
    drawn <- vapply(fit$trees, function(tree) {
      vapply(data$y, function(y) sum(tree$weight[tree$value == y]), 0)
    }, numeric(4))
    draws <- round(total / 2)
    share <- data$n / total
    variance <- draws * share * (1 - share) * if (replace) 1 else 0.5
    expect_equal(colSums(drawn), rep(draws, 1000))
    expect_lt(
      max(abs(rowMeans(drawn) - draws * share) / sqrt(variance / 1000)), 4
    )
    expect_lt(max(abs(apply(drawn, 1, stats::var) / variance - 1)), 0.25)
    expect_identical(max(drawn[3, ]) > 7, replace)
    # Out of bag, the last row is predicted by trees that never saw it.
    expect_lte(fitted(fit)[[4]], 100)
  }
})
