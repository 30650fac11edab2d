# The share of "yes" is 1/4, 1/2 and 1 where x is 1, 2 and 3.
votes <- data.frame(
  x = rep(1:3, each = 4), y = rep(c("no", "yes", "no", "yes"), c(3, 1, 2, 6))
)
each_x <- data.frame(x = 1:3)

test_that("trees and forests predict their leaves' shares", {
  yes <- c(0.25, 0.5, 1)
  for (learner in exact_learners[c("tree", "forest")]) {
    fit <- learner(y ~ x, votes)
    expect_equal(predict(fit, each_x, type = "prob"), cbind(no = 1 - yes, yes))
    expect_identical(predict(fit, each_x), factor(c("no", "no", "yes")))
    expect_identical(predict(fit, each_x, type = "class"), predict(fit, each_x))
  }
})

test_that("a threshold is the least probability for the positive class", {
  for (learner in exact_learners[c("tree", "forest")]) {
    fit <- learner(y ~ x, votes)
    decided <- function(...) as.character(predict(fit, each_x, ...))
    expect_identical(decided(threshold = 0.5), c("no", "yes", "yes"))
    expect_identical(decided(threshold = 0), rep("yes", 3))
    expect_identical(decided(threshold = 1), c("no", "no", "yes"))
    expect_identical(
      decided(threshold = 0.75, positive = "no"), c("no", "yes", "yes")
    )
  }
  fit <- dboost(am == 1 ~ wt, mtcars, trees = 5)
  expect_identical(
    predict(fit, mtcars, threshold = 0.6, positive = FALSE),
    factor(predict(fit, mtcars, type = "prob")[, "FALSE"] < 0.6)
  )
})

test_that("costs change the class and not the probabilities", {
  costs <- rbind(no = c(no = 0, yes = 1), yes = c(9, 0))
  for (learner in exact_learners) {
    fit <- learner(y ~ x, votes, costs = costs)
    expect_identical(as.character(predict(fit, each_x)), rep("yes", 3))
    expect_identical(
      predict(fit, each_x, type = "prob"),
      predict(learner(y ~ x, votes), each_x, type = "prob")
    )
  }
})

test_that("nodes are numbered as in dt_nodes()", {
  fit <- dtree(mpg ~ ., mtcars)
  nodes <- dt_nodes(fit)
  reached <- predict(fit, mtcars, type = "node")
  expect_equal(nodes$prediction[reached], predict(fit, mtcars))
  expect_equal(tabulate(reached, nrow(nodes)), nodes$n * nodes$leaf)
  ensembles <- list(
    dforest(Species ~ ., iris, trees = 3, seed = 1),
    dboost(Species ~ ., iris, trees = 1)
  )
  for (fit in ensembles) {
    alone <- function(i) predict(dt_tree(fit, i), iris, type = "node")
    expect_identical(predict(fit, iris, type = "node"), sapply(1:3, alone))
  }
})

test_that("a divided row averages its leaves and reports the largest", {
  fit <- exact_tree(
    y ~ x, frame_of(x = c(1, 2, 2, 2), y = c(0, 4, 4, 4)),
    missing = "fractional"
  )
  expect_equal(predict(fit, frame_of(x = NA)), 3)
  expect_identical(predict(fit, frame_of(x = NA), type = "node"), 3L)
})

test_that("an ensemble's prediction is made of its trees'", {
  members <- function(fit, count) {
    sapply(seq_len(count), function(i) predict(dt_tree(fit, i), mtcars))
  }
  forest <- dforest(mpg ~ ., mtcars, trees = 4, seed = 1)
  expect_equal(predict(forest, mtcars), rowMeans(members(forest, 4)))
  boosted <- dboost(mpg ~ ., mtcars, trees = 4)
  expected <- mean(mtcars$mpg) + rowSums(members(boosted, 4))
  expect_equal(predict(boosted, mtcars), expected)
  expect_equal(predict(boosted, mtcars, type = "link"), expected)
})

test_that("the first trees predict as a model of that many", {
  for (learner in list(dforest, dboost)) {
    grow <- function(trees) learner(Species ~ ., iris, trees = trees, seed = 1)
    for (type in c("prob", "node")) {
      expect_identical(
        predict(grow(5), iris, type, trees = 2), predict(grow(2), iris, type)
      )
    }
    expect_error(predict(grow(5), iris, trees = 6), "at most 5")
    expect_error(predict(grow(5), trees = 2), "newdata")
  }
})

test_that("margins are log odds, or softmax scores", {
  two <- dboost(y ~ x, votes, trees = 3)
  expect_equal(
    stats::plogis(predict(two, each_x, type = "link")),
    predict(two, each_x, type = "prob")[, "yes"]
  )
  three <- dboost(Species ~ ., iris, trees = 3)
  odds <- exp(predict(three, iris, type = "link"))
  expect_equal(odds / rowSums(odds), predict(three, iris, type = "prob"))
  expect_equal(inverse_link(three, rbind(c(800, 0, -800))), rbind(c(1, 0, 0)))
  expect_equal(log(inverse_link(two, matrix(50))), rbind(c(-50, 0)))
})

test_that("messages about types and thresholds list what is allowed", {
  number <- dtree(mpg ~ ., mtcars)
  two <- dtree(y ~ x, votes)
  expect_snapshot({
    said(predict(number, mtcars, type = "prob"))
    said(predict(two, votes, type = "link"))
    said(predict(number, mtcars, threshold = 0.5))
    said(predict(two, votes, type = "prob", threshold = 0.5))
    said(predict(two, votes, threshold = 50))
    said(predict(two, votes, threshold = 0.5, positive = "Yes"))
    said(predict(two, votes, threads = 0))
  })
})
