test_that("any two different numbers are separated", {
  pairs <- list(
    c(1, 1 + 2^-52), c(1 - 2^-53, 1), c(1e308, 1.6e308), c(-1.7e308, 1.7e308),
    c(0, 5e-324), c(20240101, 20240102), c(1700000000, 1700000001),
    c(-Inf, -1.7e308), c(1.7e308, Inf), c(-Inf, Inf), 2147483646:2147483647
  )
  for (x in pairs) {
    data <- frame_of(x = x, y = c(1, 2))
    expect_learnt(data)
    middle <- x[[1]] / 2 + x[[2]] / 2
    cut <- if (isTRUE(x[[1]] <= middle && middle < x[[2]])) middle else x[[1]]
    expect_identical(exact_tree(y ~ x, data)$tree$cut, as.double(cut))
    expect_learnt(data, frame_of(x = cut), 1)
    binned <- dboost(y ~ x, data, trees = 1, learn_rate = 1, l2 = 0)
    expect_equal(predict(binned, data), data$y)
  }
})

test_that("infinities are extreme values, and NaN is missing", {
  data <- frame_of(x = c(-Inf, 0, Inf, NaN), y = c(1, 2, 3, 4))
  expect_learnt(data)
  expect_learnt(data, frame_of(x = c(NA, -Inf)), c(4, 1))
  finite <- frame_of(x = c(1, 2, 3), y = c(1, 2, 3))
  expect_learnt(finite, frame_of(x = c(Inf, -Inf)), c(3, 1))
})

rescalings <- list(
  function(x) x * 1e-12, function(x) x * 1e12, function(x) x + 1e9
)

# Multiples of 1/1024 are shifted by 1e9 without rounding.
coarsened <- function(data) {
  coarse <- function(x) if (is.double(x)) round(x * 1024) / 1024 else x
  list(x = list2DF(lapply(data$x, coarse)), y = coarse(data$y))
}

scale_free_learners <- list(
  cart = function(x, y) dtree(x, y, prune = "none", min_leaf = 5),
  pruned = function(x, y) dtree(x, y, min_leaf = 5),
  chaid = function(x, y) dtree(x, y, algorithm = "chaid"),
  forest = function(x, y) dforest(x, y, trees = 3, min_leaf = 5, seed = 1),
  boost = function(x, y) dboost(x, y, trees = 3)
)

split_variables <- function(fit) {
  lapply(model_trees(fit), `[`, c("branches", "variable", "weight"))
}

test_that("the scale and origin of a predictor do not change the tree", {
  data <- coarsened(mixed_data(5, n = 120, classes = 3, missing = 0.05))
  learners <- c(
    scale_free_learners,
    c45 = function(x, y) dtree(x, y, algorithm = "c45"),
    id3 = function(x, y) dtree(x, y, algorithm = "id3")
  )
  for (name in names(learners)) {
    expected <- split_variables(learners[[name]](data$x, data$y))
    for (rescale in rescalings) {
      x <- data$x
      x[1:3] <- lapply(x[1:3], rescale)
      fit <- learners[[name]](x, data$y)
      expect_equal(split_variables(fit), expected, info = name)
    }
  }
})

test_that("nor do those of the response", {
  data <- coarsened(mixed_data(5, n = 120, missing = 0.05))
  learners <- c(
    scale_free_learners,
    mae = function(x, y) dtree(x, y, criterion = "mae", prune = "none")
  )
  for (name in names(learners)) {
    expected <- split_variables(learners[[name]](data$x, data$y))
    for (rescale in rescalings) {
      fit <- learners[[name]](data$x, rescale(data$y))
      expect_equal(split_variables(fit), expected, info = name)
    }
  }
})
