training <- mixed_rows(300L, 1L)
fit_mixed <- function(response, ..., by = dtree) {
  suppressMessages(by(mixed_formula(response), data = training, ...))
}
costs <- function(classes, values) {
  matrix(values, length(classes), dimnames = list(classes, classes))
}
two_costs <- costs(c("low", "high"), c(0, 5, 1, 0))
three_costs <- costs(c("low", "mid", "high"), c(0, 1, 9, 2, 0, 1, 4, 3, 0))

trees <- list(
  fit_mixed("three", prune = "none"),
  fit_mixed("amount", prune = "none", missing = "surrogate", max_depth = 4),
  fit_mixed("amount", prune = "none", missing = "impute", shrink = 5),
  fit_mixed("amount", prune = "none", missing = "fractional", max_depth = 5),
  fit_mixed("three", algorithm = "c45"),
  fit_mixed("two", algorithm = "id3", max_depth = 4),
  fit_mixed("three", algorithm = "id3", missing = "learn"),
  fit_mixed("amount", algorithm = dt_chaid(0.4, 0.9)),
  fit_mixed("two", algorithm = dt_chaid(0.4, 0.9), missing = "fractional"),
  fit_mixed("amount", algorithm = dt_cart(oblique = TRUE), prune = "none"),
  fit_mixed("amount", algorithm = dt_cart(TRUE), missing = "impute")
)

test_that("the trees hold every kind of split and column", {
  splits <- lapply(trees, function(fit) tree_splits(fit$tree))
  expect_setequal(unlist(lapply(splits, `[[`, "kind")), split_kinds)
  expect_setequal(unlist(lapply(trees, model_used)), 1:10)
  expect_gt(max(trees[[2L]]$tree$surrogates), 1L)
})

test_targets("every algorithm and missing method is exact", function(expect) {
  for (fit in trees) expect(fit, probing_rows(fit))
  expect(trees[[1L]], probing_rows(trees[[1L]]), "node")
})

ensembles <- list(
  fit_mixed("three", by = dforest, trees = 4, max_depth = 3, seed = 1),
  fit_mixed("two", by = dforest, trees = 4, min_leaf = 1, seed = 1),
  fit_mixed("amount", by = dforest, trees = 3, missing = "impute", seed = 1),
  fit_mixed("three", by = dboost, trees = 3, max_depth = 3),
  fit_mixed("two", by = dboost, trees = 4, max_depth = 3),
  fit_mixed("amount", by = dboost, trees = 4, loss = "absolute")
)

test_targets("forests and boosting are exact, ties included", function(expect) {
  for (fit in ensembles) expect(fit, probing_rows(fit))
  member <- dt_tree(ensembles[[4L]], 2L)
  expect(member, probing_rows(member))
})

costly <- list(
  fit_mixed("three", costs = three_costs),
  fit_mixed("three", costs = three_costs, algorithm = "c45"),
  fit_mixed("three", costs = three_costs, by = dboost, trees = 3),
  fit_mixed("two", costs = two_costs, by = dforest, trees = 6, seed = 1),
  fit_mixed("two", costs = two_costs, by = dboost, trees = 9, max_depth = 2)
)

test_targets("costs and thresholds decide as in predict()", function(expect) {
  rows <- probing_rows(costly[[1L]])
  for (fit in costly) expect(fit, rows, "class")
  expect(fit_mixed("two"), rows, "class", threshold = 0.9)
  expect(ensembles[[5L]], rows, "class", threshold = 0.6, positive = "low")
  for (threshold in c(0, 0.25, 1)) {
    expect(ensembles[[2L]], rows, "class", threshold = threshold)
  }
})

test_targets("a model with no split or one class works", function(expect) {
  flat <- data.frame(x = rep(1, 9), y = letters[1:3], z = 1:9, one = "a")
  expect(dtree(y ~ x, data = flat), flat)
  expect(dtree(y ~ x, data = flat, algorithm = "c45"), flat)
  expect(dboost(z ~ x, data = flat, trees = 2), flat)
  expect(dforest(one ~ z, data = flat, trees = 2, seed = 1), flat)
})
