# The worked examples of Zhou (Machine Learning, chapter 4) and Li (Statistical
# Learning Methods, chapter 5), recomputed exactly.

expect_figures <- function(actual, expected) {
  testthat::expect_equal(round(unname(actual), 6), expected)
}

# A one-split tree on each predictor alone. The response is the last column.
stumps <- function(data, algorithm = "id3", ...) {
  lapply(data[-ncol(data)], function(x) {
    dtree(
      data.frame(x), data[[ncol(data)]],
      algorithm = algorithm, prune = "none", max_depth = 1, min_split = 2,
      min_leaf = 1, ...
    )$tree
  })
}

gains <- function(data) {
  vapply(stumps(data), function(tree) tree_splits(tree)$gain, 0) / nrow(data)
}

# Missing values count as a branch.
split_infos <- function(data) {
  vapply(data[-ncol(data)], function(x) dt_entropy(paste(x)), 0)
}

grow_id3 <- function(data, formula = good ~ ., ...) {
  dtree(formula, data, algorithm = "id3", ...)
}

# Each leaf's training counts, as "yes/no".
leaf_counts <- function(fit) {
  nodes <- tree_nodes(fit$tree)
  counts <- round(nodes$n * nodes$observed, 2)[nodes$leaf, , drop = FALSE]
  paste(counts[, 1], counts[, 2], sep = "/")
}

test_that("the watermelons' entropies, gains and Gini indices are exact", {
  expect_figures(dt_entropy(watermelon$good), 0.997503)
  expect_figures(dt_gini(watermelon$good), 0.498270)
  expect_figures(
    gains(watermelon),
    c(0.108125, 0.142675, 0.140781, 0.380592, 0.289159, 0.006046)
  )
  expect_figures(
    split_infos(watermelon),
    c(1.579863, 1.402081, 1.332820, 1.446648, 1.548565, 0.873981)
  )
  expect_figures(
    gains(watermelon) / split_infos(watermelon),
    c(0.068440, 0.101759, 0.105627, 0.263085, 0.186727, 0.006918)
  )
  gini_index <- function(x) {
    weighted.mean(tapply(watermelon$good, x, dt_gini), table(x))
  }
  expect_figures(
    vapply(watermelon[1:6], gini_index, 0),
    c(0.427451, 0.422269, 0.423529, 0.277124, 0.344538, 0.494118)
  )
  clear <- watermelon[watermelon$texture == "clear", -4]
  expect_figures(
    gains(clear), c(0.043068, 0.458106, 0.330856, 0.458106, 0.458106)
  )
})

test_that("a row number gains everything, at a poor ratio", {
  figures <- function(y) {
    data <- data.frame(row = factor(seq_along(y)), y = y)
    gain <- tree_splits(grow_id3(data, y ~ row)$tree)$gain / length(y)
    c(gain, split_infos(data), gain / split_infos(data))
  }
  expect_figures(figures(watermelon$good), c(0.997503, 4.087463, 0.244040))
  expect_figures(figures(loan$loan), c(0.970951, 3.906891, 0.248523))
})

test_that("ID3 and C4.5 grow the watermelon trees", {
  fit <- grow_id3(watermelon)
  expect_equal(
    engine_variables(fit), c("texture", "root", "colour", "surface", "surface")
  )
  expect_equal(
    leaf_counts(fit),
    c("5/0", "1/0", "1/0", "0/1", "0/0", "0/1", "0/4", "1/0", "0/3")
  )
  empty_branch <- transform(watermelon[6, ], colour = "light")
  expect_equal(c(engine_values(fit, empty_branch)), c(2, 1) / 3)

  fit <- dtree(good ~ ., watermelon, algorithm = "c45")
  expect_equal(engine_variables(fit), c("texture", "surface"))
  expect_equal(leaf_counts(fit), c("6/0", "1/2", "1/4", "0/3"))
})

held_out <- c(4, 5, 8, 9, 11, 12, 13)
book_order <- union("navel", names(watermelon))

grow_zhou <- function(columns, prune = "none", ...) {
  train <- watermelon[-held_out, columns]
  if (prune == "none") {
    return(grow_id3(train, ...))
  }
  grow_id3(
    train,
    prune = prune, metric = "error", validation = watermelon[held_out, ]
  )
}

rows_right <- function(fit) {
  held_out[predict(fit, watermelon[held_out, ]) == watermelon$good[held_out]]
}

test_that("Zhou's pruning example is reproduced", {
  tied <- watermelon[-held_out, c("navel", "colour", "good")]
  expect_figures(gains(tied), c(0.275489, 0.275489))
  full <- grow_zhou(book_order)
  expect_equal(
    engine_variables(full), c("navel", "colour", "root", "colour", "texture")
  )
  expect_equal(rows_right(full), c(4, 11, 12))
  expect_length(rows_right(grow_zhou(book_order, max_depth = 0)), 3)
  for (prune in c("early", "reduced_error")) {
    fit <- grow_zhou(book_order, prune)
    expect_equal(engine_variables(fit), "navel")
    expect_equal(rows_right(fit), c(4, 5, 8, 11, 12))
  }
})

test_that("each of Zhou's pruning steps scores as he prints it", {
  tree <- grow_zhou(book_order)$tree
  nodes <- tree_nodes(tree)
  book_nodes <- stats::setNames(which(!nodes$leaf), c(1, 2, 3, 5, 6))
  held <- watermelon[held_out, book_order]
  score <- function(...) {
    splits <- seq_along(nodes$leaf) %in% book_nodes[as.character(c(...))]
    values <- naive_pruned_values(tree, splits, held)
    7 - sum(naive_losses(values, held$good, "error"))
  }
  expect_equal(c(score(), score(1), score(1, 2), score(1, 3)), c(3, 5, 4, 5))
  expect_equal(
    c(score(1, 2, 3, 5), score(1, 2, 3), score(1, 3, 5)), c(4, 4, 5)
  )
})

test_that("in the table's own column order, the tie goes to colour", {
  columns <- names(watermelon)
  expect_equal(engine_variables(grow_zhou(columns))[1], "colour")
  expect_length(rows_right(grow_zhou(columns)), 2)
  expect_length(rows_right(grow_zhou(columns, "early")), 4)
  expect_length(rows_right(grow_zhou(columns, "reduced_error")), 4)
})

test_that("numbers are bisected as in the book", {
  numbers <- watermelon_numeric[c("density", "sugar", "good")]
  expect_figures(gains(numbers), c(0.262439, 0.349294))
  cuts <- function(fit) with(tree_splits(fit$tree), cut[kind == "cut"])

  fit <- grow_id3(watermelon_numeric)
  expect_equal(engine_variables(fit), c("texture", "density", "surface"))
  expect_equal(cuts(fit), 0.3815)
  expect_equal(leaf_counts(fit), c("0/2", "7/0", "0/4", "1/0", "0/3"))

  fit <- dtree(good ~ ., watermelon_numeric, algorithm = "c45")
  expect_equal(engine_variables(fit), c("texture", "density"))
  expect_equal(cuts(fit), 0.36)
  expect_equal(engine_leaves(fit), 4)

  fit <- grow_id3(numbers)
  expect_equal(engine_variables(fit), rep(c("sugar", "density"), 2))
  expect_equal(cuts(fit), c(0.126, 0.3815, 0.2045, 0.56))
})

test_that("missing values scale the gain and enter every branch", {
  data <- watermelon_missing
  expect_figures(dt_entropy(data$good[!is.na(data$colour)]), 0.985228)
  expect_figures(
    vapply(1:6, function(i) gains(na.omit(data[c(i, 7)])), 0),
    c(0.305958, 0.194002, 0.164110, 0.480035, 0.327335, 0.006475)
  )
  expect_figures(
    gains(data), c(0.251966, 0.171178, 0.144803, 0.423560, 0.288825, 0.005713)
  )
  expect_figures(
    gains(data) / split_infos(data),
    c(0.128932, 0.095960, 0.082392, 0.228800, 0.154232, 0.004286)
  )
  fit <- dtree(good ~ ., data, algorithm = "c45")
  expect_equal(engine_variables(fit), "texture")
  expect_equal(tree_nodes(fit$tree)$n[-1], c(7, 5, 3) * (1 + 2 / 15))
  expect_equal(leaf_counts(fit), c("6.47/1.47", "1.33/4.33", "0.2/3.2"))
  expect_equal(c(engine_values(fit, data[8, ])), c(8, 9) / 17)
})

test_that("having a job gains 0.324, and the loan tree starts at the house", {
  expect_figures(dt_entropy(loan$loan), 0.970951)
  expect_figures(dt_gini(loan$loan), 0.48)
  expect_figures(gains(loan), c(0.083007, 0.323650, 0.419973, 0.362990))
  expect_figures(split_infos(loan), c(1.584963, 0.918296, 0.970951, 1.565596))
  expect_figures(
    gains(loan) / split_infos(loan), c(0.052372, 0.352447, 0.432538, 0.231854)
  )
  expect_figures(
    gains(loan[loan$owns_house == "no", -3]), c(0.251629, 0.918296, 0.473851)
  )
  for (algorithm in c("id3", "c45", "cart")) {
    fit <- dtree(loan ~ ., loan, algorithm = algorithm, prune = "none")
    expect_equal(engine_variables(fit), c("owns_house", "has_job"))
    expect_setequal(leaf_counts(fit), c("0/6", "3/0", "6/0"))
  }
})

test_that("Li's Gini indices of one level against the rest are exact", {
  sides <- lapply(loan[1:4], function(x) outer(x, levels(x), "=="))
  binary <- data.frame(do.call(cbind, sides), loan = loan$loan)
  index <- vapply(stumps(binary, "cart"), function(tree) {
    with(tree_nodes(tree), weighted.mean(impurity[leaf], n[leaf]))
  }, 0)
  expect_figures(index, c(
    0.44, 0.48, 0.44, 0.32, 0.32, 0.266667, 0.266667, 0.32, 0.474074, 0.363636
  ))
})
