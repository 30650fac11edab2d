by_variable <- function(importance, names) {
  importance$importance[match(names, importance$variable)]
}

# Each split's fall in the sum of squares, from the rows that pass through it.
naive_node_gains <- function(fit, data, y) {
  steps <- dt_explain(fit, data)
  squares <- c(tapply(y[steps$row], steps$node, function(y) {
    sum((y - mean(y))^2)
  }))
  parent <- dt_nodes(fit)$parent
  vapply(seq_along(parent), function(node) {
    squares[[node]] - sum(squares[parent %in% node])
  }, 0)
}

credit <- function(amounts, variables, names) {
  vapply(names, function(name) sum(amounts[variables %in% name]), 0,
    USE.NAMES = FALSE
  )
}

test_that("impurity importance is each predictor's share of the gain", {
  fit <- dtree(mpg ~ ., mtcars, prune = "none")
  names <- names(mtcars)[-1]
  variables <- dt_nodes(fit)$variable
  gains <- credit(naive_node_gains(fit, mtcars, mtcars$mpg), variables, names)
  importance <- dt_importance(fit)
  expect_equal(by_variable(importance, names), gains / sum(gains))
  expect_false(is.unsorted(-importance$importance))
  expect_equal(
    by_variable(dt_importance(fit, "splits"), names),
    c(table(factor(variables, names))),
    ignore_attr = TRUE
  )
})

test_that("a surrogate earns its split's gain times its adjusted agreement", {
  fit <- dtree(mpg ~ ., mtcars, missing = "surrogate", prune = "none")
  names <- names(mtcars)[-1]
  gains <- naive_node_gains(fit, mtcars, mtcars$mpg)
  backers <- summary(fit)$surrogates
  total <- credit(gains, dt_nodes(fit)$variable, names) + credit(
    gains[backers$node] * backers$adjusted, sub(" .*", "", backers$condition),
    names
  )
  expect_equal(by_variable(dt_importance(fit), names), total / sum(total))
  expect_equal(
    sum(dt_importance(fit, "splits")$importance), sum(!dt_nodes(fit)$leaf)
  )
})

test_that("an ensemble's importance totals that of its trees", {
  data <- gappy_frame(41, classes = 3)
  names <- names(data)[1:5]
  forest <- dforest(y ~ ., data, trees = 4, seed = 1)
  nodes <- do.call(rbind, lapply(1:4, function(i) dt_nodes(dt_tree(forest, i))))
  gains <- credit(nodes$gain, nodes$variable, names)
  expect_equal(by_variable(dt_importance(forest), names), gains / sum(gains))
  expect_equal(
    by_variable(dt_importance(forest, "splits"), names),
    credit(!nodes$leaf, nodes$variable, names)
  )
})

test_that("importance sums to 1 for every model that splits", {
  data <- gappy_frame(42, classes = 3)
  fits <- c(every_tree(data), list(boosted = dboost(y ~ ., data, trees = 3)))
  totals <- vapply(fits, function(fit) sum(dt_importance(fit)$importance), 0)
  splits <- vapply(fits, function(fit) length(model_used(fit)) > 0, NA)
  expect_gt(sum(splits), 10)
  expect_equal(totals, splits + 0)
})

test_that("a linear split's gain is shared among its terms", {
  grid <- expand.grid(a = 1:15, b = 1:15, same = 1)
  fit <- dtree(
    I(a + b > 15) ~ a + b + same, grid,
    algorithm = dt_cart(oblique = TRUE), max_depth = 1
  )
  expect_equal(dt_importance(fit)$importance, c(0.5, 0.5, 0))
})

test_that("permutation importance is the rise in loss from shuffling", {
  data <- gappy_frame(43)
  fit <- dtree(y ~ ., data, max_depth = 2, prune = "none")
  rmse <- function(data) sqrt(mean((predict(fit, data) - data$y)^2))
  orders <- withr::with_seed(7, replicate(3, sample.int(150), simplify = FALSE))
  names <- names(data)[1:5]
  rises <- vapply(names, function(name) {
    vapply(orders, function(order) {
      rmse(replace(data, name, list(data[[name]][order]))) - rmse(data)
    }, 0)
  }, numeric(3), USE.NAMES = FALSE)
  found <- dt_importance(fit, "permutation", data, repeats = 3, seed = 7)
  expect_equal(by_variable(found, names), colMeans(rises))
  expect_equal(found$sd[match(names, found$variable)], apply(rises, 2, sd))
})

test_that("a score where more is better still gives positive importance", {
  fit <- dtree(Species ~ ., iris)
  found <- dt_importance(fit, "permutation", iris, metric = "auc", seed = 1)
  expect_gt(found$importance[1], 0.2)
})

test_that("shuffles follow set.seed(), and a seed leaves R's stream alone", {
  fit <- dtree(mpg ~ ., mtcars)
  shuffle <- function(...) dt_importance(fit, "permutation", mtcars, ...)
  withr::local_seed(1)
  before <- .Random.seed
  shuffle(seed = 2)
  expect_identical(.Random.seed, before)
  first <- shuffle()
  expect_false(identical(shuffle(), first))
  expect_identical(withr::with_seed(1, shuffle()), first)
})

test_that("a forest knows its training rows, and scores them out of bag", {
  train <- c(150:120, seq(1, 100, by = 2))
  forest <- dforest(Ozone ~ ., airquality, subset = train, trees = 20, seed = 1)
  shuffle <- function(data) dt_importance(forest, "permutation", data, seed = 1)
  whole <- shuffle(airquality)
  expect_true(attr(whole, "out_of_bag"))
  expect_identical(shuffle(airquality[train, ]), whole)
  expect_false(attr(shuffle(airquality[-train, ]), "out_of_bag"))
  expect_false(attr(shuffle(transform(airquality, Temp = 0)), "out_of_bag"))

  forest <- dforest(mpg ~ ., mtcars, trees = 20, seed = 1)
  expect_true(attr(shuffle(mtcars), "out_of_bag"))
})

test_that("counts are shuffled as the rows that they stand for", {
  people <- data.frame(Titanic)
  each <- people[rep(seq_len(32), people$Freq), 1:4]
  shuffle <- function(fit, data) {
    dt_importance(fit, "permutation", data, seed = 1)
  }
  expect_equal(
    shuffle(dtree(Survived ~ ., people, counts = Freq, prune = "none"), people),
    shuffle(dtree(Survived ~ ., each, prune = "none"), each)
  )
  forest <- function(...) dforest(Survived ~ ., ..., trees = 30, seed = 1)
  expect_equal(
    shuffle(forest(people, counts = Freq), people), shuffle(forest(each), each)
  )
})

test_that("importance prints with bars", {
  fit <- dtree(Species ~ ., iris)
  expect_snapshot({
    dt_importance(fit)
    print(dt_importance(fit, "splits"), max_rows = 2)
    dt_importance(fit, "permutation", iris, seed = 1)
  })
  expect_match(printed(dt_importance(fit)["variable"])[1], "^ +variable")
})

test_that("wrong arguments are named", {
  fit <- dtree(mpg ~ ., mtcars)
  expect_wrong <- function(pattern, ...) {
    expect_error(dt_importance(...), pattern, class = "dtree_error_argument")
  }
  expect_wrong("permutation", fit, "permute")
  expect_wrong("needs `data`", fit, "permutation")
  expect_wrong("only for", fit, data = mtcars)
  expect_wrong("repeats", fit, "permutation", mtcars, repeats = 0)
  expect_wrong("metric", fit, "permutation", mtcars, metric = "auc")
  member <- dt_tree(dboost(mpg ~ ., mtcars, trees = 1))
  expect_wrong("correction", member, "permutation", mtcars)
})
