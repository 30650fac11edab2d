test_that("dt_nodes() has the textbook's tree", {
  nodes <- dt_nodes(dtree(play ~ ., weather, algorithm = "id3"))
  expect_identical(class(nodes), "data.frame")
  expect_named(nodes[1:10], c(
    "node", "parent", "depth", "leaf", "condition", "variable", "n",
    "prediction", "impurity", "stop"
  ))
  expect_identical(nodes$parent, c(NA, 1L, 2L, 2L, 1L, 1L, 6L, 6L))
  expect_equal(nodes$depth, c(0, 1, 2, 2, 1, 1, 2, 2))
  expect_equal(nodes$condition[2:3], c("outlook = sunny", "humidity = high"))
  expect_identical(
    nodes$variable[!nodes$leaf], c("outlook", "humidity", "windy")
  )
  expect_equal(nodes$n, c(14, 5, 3, 2, 4, 5, 2, 3))
  expect_equal(nodes$impurity[1:2], c(0.940, 0.971), tolerance = 1e-3)
  expect_equal(nodes$gain[1] / 14, 0.2467, tolerance = 1e-3)
  expect_identical(nodes$stop, ifelse(nodes$leaf, "pure", NA))
})

test_that("nodes agree with each other and with predict()", {
  for (classes in c(0, 3)) {
    data <- gappy_frame(3, classes)
    whole <- stats::na.omit(data)
    for (fit in every_tree(data)) {
      nodes <- dt_nodes(fit)
      below <- rowsum(nodes$n[-1], nodes$parent[-1])
      expect_equal(c(below), nodes$n[!nodes$leaf])
      expect_identical(is.na(nodes$stop), !nodes$leaf)
      expect_identical(is.na(nodes$variable), nodes$leaf)
      if (fit$settings$missing != "fractional") {
        leaf <- predict(fit, whole, type = "node")
        expect_equal(nodes$prediction[leaf], predict(fit, whole))
      }
    }
  }
})

test_that("gain is the decrease in weight times impurity", {
  for (classes in c(0, 3)) {
    trees <- every_tree(gappy_frame(4, classes, missing = 0))
    for (name in setdiff(names(trees), if (classes == 0) "member")) {
      nodes <- dt_nodes(trees[[name]])
      risk <- nodes$weight * nodes$impurity
      below <- c(rowsum(risk[-1], nodes$parent[-1]))
      expect_equal(
        nodes$gain[!nodes$leaf], risk[!nodes$leaf] - below,
        info = name
      )
    }
  }
})

test_that("`missing` marks the branch that an empty row takes", {
  data <- gappy_frame(5)
  fit <- dtree(y ~ ., data, prune = "none")
  nodes <- dt_nodes(fit)
  node <- 1L
  while (!nodes$leaf[node]) node <- which(nodes$parent == node & nodes$missing)
  expect_equal(predict(fit, data[NA_integer_, ], type = "node"), node)
})

test_that("an ensemble's tree says which limit stopped each leaf", {
  stops <- function(...) {
    forest <- dforest(mpg ~ ., mtcars, trees = 1, seed = 1, ...)
    nodes <- dt_nodes(dt_tree(forest))
    unique(nodes$stop[nodes$leaf])
  }
  expect_identical(stops(max_depth = 1), "max_depth")
  expect_identical(stops(min_split = 32), "min_split")
  expect_identical(stops(max_leaves = 2, min_split = 2), "max_leaves")
})

test_that("an ensemble is refused, with the way to one of its trees", {
  forest <- dforest(mpg ~ ., mtcars, trees = 2, seed = 1)
  expect_error(dt_nodes(forest), "dt_tree", class = "dtree_error_model")
  expect_error(dt_rules(forest), "dt_tree", class = "dtree_error_model")
  expect_error(dt_nodes(mtcars), class = "dtree_error")
})
