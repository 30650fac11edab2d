# Pruning, shrinkage and costs against their definitions.

costs <- matrix(
  c(0, 4, 1, 1, 0, 6, 2, 1, 0), 3,
  dimnames = list(LETTERS[1:3], LETTERS[1:3])
)

metric_classes <- c(
  brier = 3, error = 3, cost = 3, log_loss = 2, auc = 2, mse = 0, mae = 0
)

fit_by_metric <- function(data, metric, ...) {
  engine_fit(data, metric = metric, costs = if (metric == "cost") costs, ...)
}

# From the root alone to the largest tree.
sorted_path <- function(fit) {
  path <- dt_complexity(fit)
  path[order(path$leaves), ]
}

test_that("the path is the exact sequence of weakest links", {
  columns <- c("cost_complexity", "leaves", "risk")
  for (metric in c("brier", "error", "cost", "mse")) {
    for (seed in 1:4) {
      data <- mixed_data(seed, 120, metric_classes[[metric]], 0.1, seed > 2)
      fit <- fit_by_metric(data, metric)
      expected <- naive_path(fit$grown, metric, costs)
      expect_equal(c(sorted_path(fit))[columns], expected[columns])
    }
  }
})

test_that("a link is weighed against its fully pruned branch", {
  data <- list(x = data.frame(x = 1:6), y = c(5, 7, 1, 8, 1, 8))
  path <- sorted_path(engine_fit(data, min_split = 2, min_leaf = 1))
  expect_equal(path$cost_complexity[1], 13 / 54)
  expect_equal(path$leaves[1:2], c(1, 5))
})

test_that("a penalty or a size picks its tree from the path", {
  data <- mixed_data(5, 100)
  fit <- engine_fit(data)
  path <- naive_path(fit$grown, "mse")
  for (step in c(1, 2, 5, length(path$leaves))) {
    expected <- naive_pruned_values(fit$grown, path$splits[[step]], data$x)
    penalty <- path$cost_complexity[step] + 1e-7
    for (pruned in list(
      dt_prune(fit, cost_complexity = penalty),
      dt_prune(fit, leaves = path$leaves[step]),
      engine_fit(data, cost_complexity = penalty)
    )) {
      expect_equal(engine_values(pruned, data$x), expected)
    }
  }
})

for (metric in setdiff(names(metric_classes), "auc")) {
  test_that(paste("cross-validated", metric, "equals refitting each fold"), {
    for (weighted in c(FALSE, TRUE)) {
      data <- mixed_data(6, 120, metric_classes[[metric]], 0.1, weighted)
      folds <- rep_len(1:4, 120)
      w <- engine_weights(data)
      losses <- vapply(
        naive_held_out(data, folds, metric, costs), naive_losses, numeric(120),
        y = data$y, metric = metric, costs = costs
      )
      total <- colSums(w * losses)
      spread <- sqrt(colSums(w * losses^2) - total^2 / sum(w))
      fit <- fit_by_metric(data, metric, folds = folds)
      root <- tree_nodes(fit$tree)$value[rep(1, 120), , drop = FALSE]
      scale <- sum(w * naive_losses(root, data$y, metric, costs))
      path <- sorted_path(fit)
      expect_equal(path$cv, total / scale)
      expect_equal(path$cv_se, spread / scale)

      best <- which(total <= min(total) + 1e-9)[1]
      expect_equal(which(path$chosen), best)
      expect_equal(engine_leaves(fit), path$leaves[best])
      simple <- fit_by_metric(data, metric, folds = folds, prune = "1se")
      expect_equal(
        engine_leaves(simple),
        path$leaves[which(total <= total[best] + spread[best])[1]]
      )
    }
  })
}

test_that("cross-validated AUC equals counting pairs in each fold", {
  data <- mixed_data(7, 120, classes = 2)
  folds <- rep_len(1:4, 120)
  misordered <- function(prob, y) {
    gap <- round(outer(prob[y == "B"], prob[y == "A"], "-"), 9)
    mean((gap < 0) + (gap == 0) / 2)
  }
  expected <- vapply(naive_held_out(data, folds, "auc"), function(values) {
    mean(mapply(misordered, split(values[, 2], folds), split(data$y, folds)))
  }, numeric(1))
  path <- sorted_path(engine_fit(data, metric = "auc", folds = folds))
  expect_equal(path$cv, expected / 0.5)
  expect_equal(which(path$chosen), which.min(expected))
})

test_that("pruning on a validation set follows its definition", {
  rules <- list(reduced_error = naive_reduced_error, early = naive_early)
  cases <- expand.grid(
    rule = names(rules), metric = c("error", "brier", "mse", "mae"), seed = 1:2,
    stringsAsFactors = FALSE
  )
  for (case in split(cases, seq_len(nrow(cases)))) {
    data <- mixed_data(case$seed, 200, metric_classes[[case$metric]], 0.1)
    held <- mixed_data(99, 100, metric_classes[[case$metric]], 0.1)
    grown <- engine_grow(data)$tree
    nodes <- tree_nodes(grown)
    losses <- naive_validation_losses(grown, held, case$metric)
    splits <- rules[[case$rule]](nodes, losses)
    fit <- dtree(
      y ~ ., cbind(data$x, y = data$y),
      prune = case$rule, metric = case$metric,
      validation = cbind(held$x, y = held$y)
    )
    expect_equal(engine_leaves(fit), length(naive_leaves(nodes, splits)))
    expect_equal(
      engine_values(fit, data$x), naive_pruned_values(grown, splits, data$x)
    )
  }
})

test_that("a validation share is kept out of growing", {
  data <- mixed_data(8, 200, classes = 2)
  fit <- engine_fit(data, prune = "reduced_error", validation = 0.25)
  expect_equal(tree_nodes(fit$tree)$n[1], 150)
})

test_that("shrinkage divides each step from parent to child", {
  for (classes in c(0, 3)) {
    data <- mixed_data(9, 150, classes)
    nodes <- tree_nodes(engine_grow(data)$tree)
    expected <- nodes$value
    for (node in seq_along(nodes$n)[-1]) {
      parent <- nodes$parent[node]
      step <- nodes$value[node, ] - nodes$value[parent, ]
      expected[node, ] <- expected[parent, ] + step / (1 + 20 / nodes$n[parent])
    }
    fit <- engine_grow(data, shrink = 20)
    expect_equal(tree_nodes(fit$tree)$value, expected)
    expect_equal(tree_nodes(fit$tree)$observed, nodes$observed)
  }
})

test_that("cross-validated shrinkage scores better than none on noisy data", {
  data <- mixed_data(10, 300)
  score <- function(...) min(dt_complexity(engine_fit(data, ...))$cv)
  expect_lt(score(shrink = "cv"), score())
})

test_that("costs change decisions, not splits or probabilities", {
  data <- mixed_data(11, 200, classes = 3)
  plain <- engine_grow(data, max_depth = 3)
  prob <- engine_values(plain, data$x)
  cheapest <- max.col(-round(prob %*% costs, 9), "first")
  expect_true(any(cheapest != as.integer(predict(plain, data$x))))
  for (given in list(costs, costs[3:1, c(2, 3, 1)])) {
    fit <- engine_grow(data, max_depth = 3, costs = given)
    expect_equal(engine_values(fit, data$x), prob)
    expect_equal(as.integer(predict(fit, data$x)), cheapest)
  }
})

test_that("class weights are row weights, matched by name", {
  data <- mixed_data(12, 150, classes = 3, weighted = TRUE)
  by_class <- c(C = 0.5, A = 3, B = 1)
  fit <- engine_fit(data, class_weights = by_class)
  data$w <- data$w * unname(by_class[as.character(data$y)])
  expect_same_flat_tree(fit$tree, engine_fit(data)$tree)
})

test_that("a rare class that pruning on errors drops is kept by default", {
  x <- data.frame(risk = rep(1:10, each = 100))
  y <- factor(x$risk == 10 & seq_len(1000) %% 3 == 0)
  expect_equal(engine_leaves(dtree(x, y)), 2)
  expect_equal(engine_leaves(dtree(x, y, metric = "error")), 1)
})
