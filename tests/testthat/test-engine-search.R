# The split search against a splitter that tries everything.

n_classes <- c(gini = 2, gini = 4, entropy = 2, entropy = 3, mse = 0, mae = 0)

for_each_criterion <- function(seeds, check) {
  for (seed in seeds) {
    for (i in seq_along(n_classes)) {
      check(100 * seed + i, names(n_classes)[i], n_classes[[i]])
    }
  }
}

for (path in c("table", "sorted")) {
  test_that(paste("every split is the first best on the", path, "path"), {
    withr::local_options(dtree.search = path)
    cases <- expand.grid(missing = c(0, 0.2), weighted = c(FALSE, TRUE))
    for_each_criterion(seq_len(nrow(cases)), function(seed, criterion, k) {
      case <- cases[seed %/% 100, ]
      data <- mixed_data(
        seed, 40, k, case$missing, case$weighted,
        factors = criterion != "mae"
      )
      expect_naive_tree(data, criterion, info = seed)
    })
  })

  test_that(paste("size limits count rows on the", path, "path"), {
    withr::local_options(dtree.search = path)
    for_each_criterion(5, function(seed, criterion, k) {
      data <- mixed_data(seed, 70, k, 0.15, weighted = TRUE, factors = FALSE)
      expect_naive_tree(data, criterion, min_split = 15, min_leaf = 6)
    })
  })
}

test_that("the best cut is found inside a bin of many values", {
  withr::local_options(dtree.search = "table")
  for_each_criterion(6, function(seed, criterion, k) {
    data <- mixed_data(seed, 700, k, 0.1 * (seed %% 2), weighted = k == 2)
    data$x <- data$x["skewed"]
    expect_naive_tree(data, criterion, min_leaf = 5, max_depth = 1)
  })
})

test_that("min_gain is a decrease in impurity per unit of total weight", {
  for_each_criterion(7, function(seed, criterion, k) {
    data <- mixed_data(seed, 50, k, weighted = TRUE, factors = FALSE)
    expect_naive_tree(data, criterion, min_gain = 0.03)
  })
})

test_that("a cut lies midway between its neighbours in the node", {
  data <- mixed_data(1, 200, factors = FALSE)
  data$x$grade <- NULL
  tree <- engine_grow(data)$tree
  nodes <- tree_nodes(tree)
  splits <- tree_splits(tree)
  rows <- naive_node_rows(tree, data$x)
  second <- which(nodes$branch == 2)
  second <- second[order(nodes$parent[second])]
  high <- mapply(
    function(variable, node) min(data$x[rows[[node]], variable]),
    splits$variable, second
  )
  expect_equal(splits$high, high)
  expect_equal(splits$cut, (splits$low + high) / 2)
})

test_that("nodes predict weighted shares, means or medians", {
  for_each_criterion(8, function(seed, criterion, k) {
    data <- mixed_data(seed, 120, k, 0.1, weighted = seed %% 2 == 1)
    fit <- engine_grow(data, criterion = criterion)
    w <- engine_weights(data)
    values <- lapply(naive_node_rows(fit$tree, data$x), function(rows) {
      if (criterion == "mae") {
        return(naive_median(data$y[rows], w[rows]))
      }
      w[rows] %*% naive_targets(data$y[rows]) / sum(w[rows])
    })
    nodes <- tree_nodes(fit$tree)
    expect_equal(unname(nodes$value), do.call(rbind, values))
    expect_equal(
      engine_values(fit, data$x),
      naive_pruned_values(fit$tree, !nodes$leaf, data$x)
    )
  })
})

test_that("a missing value not met in training follows the larger child", {
  data <- mixed_data(2, 150)
  tree <- engine_grow(data)$tree
  nodes <- tree_nodes(tree)
  sizes <- split(nodes$n, nodes$parent)
  expect_equal(
    unname(mapply(`[`, sizes, tree_splits(tree)$missing)),
    unname(vapply(sizes, max, numeric(1)))
  )
})

test_that("max_leaves grows the best split first", {
  for_each_criterion(9, function(seed, criterion, k) {
    data <- mixed_data(seed, 150, k, weighted = TRUE)
    full <- engine_grow(data, criterion = criterion)$tree
    nodes <- tree_nodes(full)
    gains <- tree_splits(full)$gain[nodes$split]
    splits <- logical(length(gains))
    for (step in 1:6) {
      leaves <- naive_leaves(nodes, splits)
      splits[leaves[which.max(gains[leaves])]] <- TRUE
    }
    fit <- engine_grow(data, criterion = criterion, max_leaves = 7)
    expect_equal(engine_leaves(fit), 7)
    expect_equal(
      engine_values(fit, data$x), naive_pruned_values(full, splits, data$x)
    )
  })
})

test_that("bins limits the search to quantile cuts, and finds their best", {
  data <- mixed_data(3, 400)
  data$x <- data$x[c("smooth", "skewed")]
  tree <- engine_grow(data, bins = 8, min_split = 2, min_leaf = 1)$tree
  splits <- tree_splits(tree)
  cuts <- lapply(split(splits$cut, names(data$x)[splits$variable]), unique)
  for (name in names(data$x)) {
    shares <- sort(stats::ecdf(data$x[[name]])(cuts[[name]]))
    expect_lte(length(shares), 8)
    expect_lt(max(abs(diff(c(0, shares, 1)) - 1 / 8)), 0.02)
  }
  audit <- naive_audit(tree, data$x, naive_risk(data, "mse"), cuts = cuts)
  expect_equal(splits$gain, audit$best[!tree_nodes(tree)$leaf])
})

test_that("with a bin for every value, bins groups rows as the exact search", {
  data <- mixed_data(4, 100, classes = 3)
  expect_equal(
    fitted(engine_grow(data, bins = 200)), fitted(engine_grow(data))
  )
})

test_that("CART takes a split of no gain to learn XOR, and the others stop", {
  x <- expand.grid(a = c("no", "yes"), b = c("no", "yes"))[rep(1:4, 10), ]
  data <- list(x = x, y = factor(x$a != x$b))
  expect_equal(unname(predict(engine_fit(data), x)), data$y)
  expect_equal(engine_leaves(engine_grow(data, algorithm = "id3")), 1)
  expect_equal(engine_leaves(engine_grow(data, algorithm = "c45")), 1)
})

test_that("impute grows the tree of data filled with means and modes", {
  data <- mixed_data(5, 203, missing = 0.15)
  data$x$grade <- NULL
  filled <- data
  filled$x[] <- lapply(data$x, function(x) {
    fill <- if (is.factor(x)) names(which.max(table(x))) else mean(na.omit(x))
    replace(x, is.na(x), fill)
  })
  expect_equal(
    engine_values(engine_grow(data, missing = "impute"), data$x),
    engine_values(engine_grow(filled), filled$x)
  )
})

test_that("max_features draws predictors anew at each node, by seed", {
  data <- mixed_data(6, 200)
  grow <- function(seed) engine_grow(data, max_features = 1, seed = seed)
  expect_identical(grow(1)$tree, grow(1)$tree)
  expect_setequal(engine_variables(grow(1)), names(data$x))
  roots <- vapply(1:40, function(seed) engine_variables(grow(seed))[1], "")
  expect_setequal(roots, names(data$x))
})
