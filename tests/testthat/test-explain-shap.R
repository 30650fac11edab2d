# A tree's expected prediction for a row of which only `known` is known.
expected_value <- function(nodes, takes, values, known) {
  reach <- rep(1, nrow(nodes))
  for (node in nodes$node[-1]) {
    parent <- nodes$parent[node]
    reach[node] <- reach[parent] * if (nodes$variable[parent] %in% known) {
      takes[node]
    } else {
      nodes$weight[node] / nodes$weight[parent]
    }
  }
  sum((reach * values)[nodes$leaf])
}

# Shapley's definition, over every subset of the predictors.
brute_shap <- function(tree, row, column) {
  nodes <- dt_nodes(tree)
  takes <- c(NA, vapply(r_branch_conditions(tree)[-1], function(code) {
    eval(str2lang(code), row)
  }, NA))
  players <- setdiff(names(row), "y")
  count <- length(players)
  subsets <- as.matrix(expand.grid(rep(list(c(FALSE, TRUE)), count)))
  worth <- apply(subsets, 1, function(has) {
    expected_value(nodes, takes, nodes[[column]], players[has])
  })
  values <- vapply(seq_len(count), function(j) {
    without <- which(!subsets[, j])
    size <- rowSums(subsets)[without]
    gain <- worth[without + 2^(j - 1)] - worth[without]
    sum(gain / choose(count - 1, size)) / count
  }, 0)
  c(worth[[1]], values)
}

expect_brute_shap <- function(fit, data, trees, column = "prediction",
                              class = NULL) {
  for (row in split(data, seq_len(nrow(data)))) {
    each <- vapply(trees, function(i) {
      brute_shap(dt_tree(fit, i), row, column)
    }, numeric(6))
    lines <- suppressWarnings(dt_explain(fit, row, class = class))
    found <- lines$contribution[match(c(NA, names(row)[1:5]), lines$variable)]
    found[is.na(found)] <- 0
    if (inherits(fit, "dforest")) {
      testthat::expect_equal(found, rowMeans(each), tolerance = 1e-10)
    } else {
      testthat::expect_equal(found[-1], rowSums(each)[-1], tolerance = 1e-10)
    }
  }
}

test_that("a forest's SHAP values equal brute force", {
  rows <- unruly_frame(32)[c(1, 16, 30, 31), ]
  weights <- rep(1:3, 20)
  forest <- dforest(
    y ~ ., gappy_frame(31, n = 60),
    trees = 3, weights = weights, seed = 1
  )
  expect_brute_shap(forest, rows, 1:3)
  forest <- dforest(y ~ ., gappy_frame(33, 3, n = 60), trees = 2, seed = 1)
  expect_brute_shap(forest, rows, 1:2, "prob_B", "B")
})

test_that("a boosted model's SHAP values equal brute force", {
  rows <- unruly_frame(32)[c(2, 17, 40), ]
  boost <- function(classes, ...) {
    dboost(y ~ ., gappy_frame(34, classes), trees = 2, min_leaf = 5, ...)
  }
  expect_brute_shap(boost(0, missing = "impute"), rows, 1:2)
  expect_brute_shap(boost(2), rows, 1:2)
  expect_brute_shap(boost(3), rows, c(2, 5), class = "B")
})

test_that("SHAP values sum to the prediction", {
  for (classes in c(0, 2, 3)) {
    data <- gappy_frame(35, classes)
    total <- function(fit, class = levels(data$y)) {
      table <- as.matrix(dt_explain(fit, data, class = class))
      unname(rowSums(table)) + attr(table, "baseline")
    }
    forest <- dforest(y ~ ., data, trees = 10, seed = 1)
    type <- if (classes > 0) "prob" else "response"
    expect_equal(total(forest), c(t(predict(forest, data, type))))
    boosted <- dboost(y ~ ., data, trees = 10)
    link <- c(t(predict(boosted, data, "link")))
    if (classes == 2) link <- c(rbind(-link, link))
    expect_equal(total(boosted), link)
  }
})

test_that("SHAP values stay exact on paths of many predictors", {
  data <- data.frame(diag(120), y = 1.05^(1:120))
  forest <- dforest(
    y ~ ., data,
    trees = 1, max_features = 120, min_split = 2, replace = FALSE,
    sample_size = 1
  )
  expect_gt(summary(forest)$trees$depth, 100)
  lines <- dt_explain(forest, data)
  expect_equal(c(rowsum(lines$contribution, lines$row)), data$y)
})

test_that("SHAP values do not depend on the number of threads", {
  data <- gappy_frame(36, 3)
  forest <- dforest(y ~ ., data, trees = 40, seed = 1)
  expect_identical(
    dt_explain(forest, data, threads = 1), dt_explain(forest, data, threads = 2)
  )
  expect_identical(nrow(dt_explain(forest, data[0, ])), 0L)
})

test_that("an ensemble without splits has only a baseline", {
  flat <- data.frame(y = 1:30 / 2, x = 1)
  fit <- dboost(y ~ x, flat, trees = 2)
  expect_equal(dt_explain(fit, flat[1, ])$contribution, mean(flat$y))
})

test_that("SHAP values print from the largest", {
  forest <- dforest(mpg ~ ., mtcars, trees = 10, max_features = 3, seed = 1)
  boosted <- dboost(Species ~ ., iris, trees = 5, max_depth = 2, min_leaf = 5)
  expect_snapshot({
    print(dt_explain(forest, mtcars[1, ]), max_variables = 3)
    dt_explain(boosted, iris[71, ])
  })
})
