# Alternating classes make each split peel off one row.
chain_rows <- function(n) {
  data.frame(x = as.double(seq_len(n)), y = factor(seq_len(n) %% 2L))
}

grow_fully <- function(rows, ...) {
  dtree(y ~ x, data = rows, prune = "none", min_split = 2, min_leaf = 1, ...)
}

tree_depth <- function(fit) max(tree_nodes(fit$tree)$depth)

probes <- function(n) data.frame(x = c(NA, seq(0, n + 1, length.out = 40L), n))

chain <- grow_fully(chain_rows(2200L))
fractional_chain <- grow_fully(chain_rows(1100L), missing = "fractional")

test_targets("a chain thousands of nodes deep runs", function(expect) {
  expect_gt(tree_depth(chain), 2000L)
  expect(chain, probes(2200L), "node")
})

test_targets("a deep chain with fractional cases runs", function(expect) {
  expect_gt(tree_depth(fractional_chain), 1024L)
  expect(fractional_chain, probes(1100L), "class")
})

test_targets("a balanced tree of 2,048 leaves runs", function(expect) {
  fit <- grow_fully(data.frame(x = as.double(1:2048), y = 1:2048))
  expect_identical(tree_depth(fit), 11L)
  expect(fit, probes(2048L))
})

test_targets("500 trees run", function(expect) {
  forest <- dforest(Species ~ ., data = iris, max_leaves = 3, seed = 1)
  boosted <- dboost(mpg ~ ., data = mtcars, trees = 1100, max_depth = 1)
  expect(forest, iris, "class")
  expect(boosted, mtcars)
})

test_targets("a split with 1,200 branches runs", function(expect) {
  rows <- data.frame(x = factor(rep(1:1200, 3L)), y = rep(sin(1:1200), 3L))
  rows$y <- rows$y > 0
  for (missing in c("learn", "fractional")) {
    fit <- grow_fully(rows, algorithm = "id3", missing = missing)
    expect_identical(fit$tree$branches[[1L]], 1200L)
    expect_lt(nchar(dt_export(fit)), 1e5)
    expect(fit, data.frame(x = c(NA, "0", "1", "600", "1200")), "class")
  }
})

test_that("code grows in proportion to a chain", {
  longer <- grow_fully(chain_rows(2200L), missing = "fractional")
  for (format in c("sql", "c", "r")) {
    size <- function(fit) nchar(dt_export(fit, format))
    expect_lt(size(longer) / size(fractional_chain), 2.5)
  }
})
