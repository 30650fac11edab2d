# The leaf that each row reaches by the printed conditions on numbers.
leaves_as_printed <- function(fit, data) {
  nodes <- dt_nodes(fit)
  code <- sub("^(\\S+) < (\\S+) <=", "\\1 < \\2 & \\2 <=", nodes$condition)
  reached <- rep(1L, nrow(data))
  for (node in nodes$node[-1]) {
    holds <- eval(str2lang(code[node]), data)
    reached[reached == nodes$parent[node] & holds] <- node
  }
  reached
}

test_that("printed cuts keep the training partition", {
  withr::local_seed(1)
  scales <- list(
    runif(120), 1e9 + runif(120), 1e-12 * rnorm(120), 20200100 + sample(120),
    1 + sample(120) * 2^-52, runif(120, 1e308, 1.6e308)
  )
  for (x in scales) {
    data <- data.frame(x = x, z = rnorm(120))
    data$y <- factor(ceiling(rank(x) / 24) + (runif(120) < 0.2))
    for (algorithm in list("cart", "c45", "chaid", dt_cart(oblique = TRUE))) {
      fit <- dtree(y ~ ., data, algorithm = algorithm, prune = "none")
      expect_true("x" %in% dt_nodes(fit)$variable)
      expect_equal(
        leaves_as_printed(fit, data), predict(fit, data, type = "node")
      )
    }
  }
})

test_that("an interval's bound is rounded short of the next training value", {
  data <- data.frame(x = 1:40 / 7, y = rep(c("a", "b", "a"), c(12, 12, 16)))
  fit <- dtree(y ~ x, data, algorithm = "chaid")
  fit$tree$fills <- c(13 / 7, 25 / 7, NaN)
  expect_identical(dt_nodes(fit)$condition[3], "1.7143 < x <= 3.429")
  expect_equal(leaves_as_printed(fit, data), predict(fit, data, type = "node"))
})

test_that("an ensemble's cuts are rounded to a readable length", {
  condition <- function(x) {
    data <- data.frame(x = rep(x, 10), y = c("a", "b"))
    dt_nodes(dt_tree(dforest(y ~ x, data, trees = 1, seed = 1)))$condition[2]
  }
  expect_identical(condition(c(5.1, 5.3)), "x <= 5.2")
  expect_identical(condition(c(0, 2 / 3)), "x <= 0.3333333")
  expect_identical(condition(1.6e9 + 1:2), "x <= 1600000001.5")
  expect_identical(condition(as.Date("2020-01-01") + 0:1), "x <= 2020-01-01")
})

test_that("conditions speak in each column's own terms", {
  condition <- function(x) {
    data <- data.frame(x = x, y = rep(c("a", "b"), each = 6))
    dt_nodes(dtree(y ~ x, data, prune = "none"))$condition[-1]
  }
  steps <- rep(0:3, each = 3)
  expect_identical(
    condition(as.Date("2020-02-27") + steps),
    c("x <= 2020-02-28", "x > 2020-02-28")
  )
  expect_identical(
    condition(as.difftime(steps, units = "hours")),
    c("x <= 1.5 hours", "x > 1.5 hours")
  )
  expect_identical(
    condition(ordered(steps, labels = c("low", "fair", "good", "top"))),
    c("x <= fair", "x > fair")
  )
  expect_setequal(
    condition(factor(steps, labels = c("", "NA", "a, b", "c"))),
    c("x in {\"\", \"NA\"}", "x in {\"a, b\", c}")
  )
  expect_setequal(
    condition(replace(steps / 2, 1:6, NA)),
    c("x is missing", "x is not missing")
  )
  skip_if_not_installed("haven")
  expect_identical(
    condition(haven::labelled(steps, c(few = 1, many = 2)))[1],
    "x <= 1.5 (few | many)"
  )
})
