# Neither the search path nor the number of threads may change a tree.

variants <- list(
  gini = list(classes = 2),
  many_classes = list(classes = 7),
  entropy = list(classes = 3, criterion = "entropy"),
  gain_ratio = list(classes = 2, criterion = "gain_ratio"),
  mse = list(classes = 0),
  mae = list(classes = 0, criterion = "mae"),
  surrogate = list(classes = 2, missing = "surrogate"),
  fractional = list(classes = 0, missing = "fractional"),
  impute = list(classes = 2, missing = "impute"),
  monotone = list(classes = 0, monotone = c(smooth = 1, tied = -1)),
  oblique = list(classes = 2, algorithm = dt_cart(oblique = TRUE)),
  bins = list(classes = 2, bins = 16),
  best_first = list(classes = 0, max_leaves = 12),
  sampled = list(classes = 2, max_features = 2, seed = 1),
  c45 = list(classes = 3, algorithm = "c45"),
  id3 = list(classes = 2, algorithm = "id3"),
  chaid = list(classes = 3, algorithm = "chaid"),
  chaid_regression = list(classes = 0, algorithm = "chaid")
)

# Data with and without weights and missing values, by number of classes.
variant_data <- function(n) {
  cases <- expand.grid(missing = c(0, 0.1), weighted = c(FALSE, TRUE))
  lapply(c("0" = 0, "2" = 2, "3" = 3, "7" = 7), function(classes) {
    Map(mixed_data, 1:4, n, classes, cases$missing, cases$weighted)
  })
}

fit_variant <- function(variant, data, search = NULL, ...) {
  withr::local_options(dtree.search = search)
  do.call(engine_fit, c(list(data), variant[-1], list(...)))
}

small <- variant_data(300)
# Enough rows for threads to engage and for bins to hold many values.
large <- variant_data(24000)

for (name in names(variants)) {
  variant <- variants[[name]]
  classes <- as.character(variant$classes)

  test_that(paste(name, "gives one full tree on both search paths"), {
    for (data in small[[classes]]) {
      table <- fit_variant(variant, data, "table")
      sorted <- fit_variant(variant, data, "sorted")
      expect_gt(length(tree_nodes(table$grown)$leaf), 1)
      expect_same_flat_tree(table$grown, sorted$grown)
      expect_same_flat_tree(table$tree, sorted$tree)
    }
  })

  test_that(paste(name, "gives one large tree on any path and threads"), {
    for (data in large[[classes]]) {
      grow <- function(...) {
        fit_variant(variant, data, ..., prune = "none", max_depth = 4)$tree
      }
      tree <- grow(threads = 1)
      expect_identical(grow(threads = 2), tree)
      expect_same_flat_tree(grow("sorted", threads = 2), tree)
    }
  })
}

test_that("cross-validation of a deep tree does not depend on threads", {
  for (data in list(large[["2"]][[1]], large[["0"]][[4]])) {
    one <- engine_fit(data, folds = 3, threads = 1)
    two <- engine_fit(data, folds = 3, threads = 2)
    expect_identical(two[c("tree", "grown")], one[c("tree", "grown")])
    expect_identical(dt_complexity(two), dt_complexity(one))
  }
})
