test_that("the steps add up to predict()", {
  for (classes in c(0, 3)) {
    data <- unruly_frame(22, classes)
    trees <- every_tree(gappy_frame(21, classes))
    for (name in names(trees)) {
      fit <- trees[[name]]
      ignoring_new_levels({
        steps <- dt_explain(fit, data, class = levels(data$y))
        expected <- predict(fit, data, if (classes) "prob" else "response")
      })
      table <- as.matrix(steps)
      expect_equal(
        unname(rowSums(table)) + attr(table, "baseline"), c(t(expected)),
        info = name
      )
    }
  }
})

test_that("a path runs from the root to the row's leaf", {
  fit <- dtree(Species ~ ., iris)
  steps <- dt_explain(fit, iris)
  last <- !duplicated(steps$row, fromLast = TRUE)
  expect_equal(steps$node[last], predict(fit, iris, type = "node"))
  expect_identical(steps$class[last], predict(fit, iris))
  expect_identical(steps$condition, dt_nodes(fit)$condition[steps$node])
  one <- steps[steps$row == 71, ]
  expect_identical(one$variable, c(NA, "Petal.Length", "Petal.Width"))
  expect_identical(one$value, c(NA, "4.8", "1.8"))
  expect_equal(one$contribution, diff(c(0, 1 / 3, 1 / 2, 45 / 46)))
})

test_that("each step gives the reason for its branch", {
  data <- data.frame(
    g = factor(rep(c("a", "b"), c(12, 8)), c("a", "b", "unused")),
    z = c(1:11, 15, 12:14, 16:20) / 2, y = rep(c(0, 10), c(12, 8))
  )
  new <- data.frame(g = c("b", NA, "new", "unused", NA), z = c(1, 9, 9, 9, NA))
  steps <- function(method) {
    fit <- dtree(y ~ ., data, missing = method, prune = "none")
    steps <- ignoring_new_levels(dt_explain(fit, new))
    steps[steps$step == 1, ]
  }
  for (method in c("learn", "impute")) {
    expect_identical(
      steps(method)$route,
      c("observed", "missing", "unseen level", "unseen level", "missing")
    )
  }
  expect_identical(steps("learn")$value, new$g)
  backed <- steps("surrogate")
  expect_identical(backed$route, c("observed", rep("surrogate", 3), "missing"))
  expect_identical(backed$surrogate, c(NA, rep("z > 5.75", 3), NA))
  shared <- steps("fractional")
  expect_identical(shared$route, c("observed", rep("fractional", 8)))
  expect_equal(sort(shared$share[shared$row == 2]), c(0.4, 0.6))
})

test_that("a linear split shows its sum, and says when a term was missing", {
  withr::local_seed(1)
  data <- data.frame(a = runif(300), b = runif(300))
  data$y <- data$a + data$b > 1
  fit <- dtree(y ~ ., data, algorithm = dt_cart(oblique = TRUE), max_depth = 1)
  new <- data.frame(a = c(0.9, NA), b = 0.8)
  steps <- dt_explain(fit, new)[c(2, 4), ]
  expect_identical(steps$route, c("observed", "missing"))
  expect_equal(
    as.numeric(steps$value[1]), eval(str2lang(steps$variable[1]), new[1, ]),
    tolerance = 1e-6
  )
})

test_that("a value always meets the condition printed beside it", {
  withr::local_seed(2)
  data <- data.frame(x = runif(200), y = rep(c("a", "b"), 100))
  data$y[data$x < 0.4] <- "a"
  tenths <- transform(data, x = round(x * 7, 1))
  trees <- list(
    dtree(y ~ x, data, prune = "none"), dtree(y ~ x, data, algorithm = "c45"),
    dtree(y ~ x, data, algorithm = "chaid"),
    dt_tree(dforest(y ~ x, tenths, trees = 1, seed = 1))
  )
  for (fit in trees) {
    cuts <- c(fit$tree$cut, fit$tree$keys)
    cuts <- cuts[is.finite(cuts)]
    near <- c(outer(cuts, 1 + c(0, 1e-9, -1e-9, 2e-5, -2e-5)), signif(cuts, 4))
    steps <- dt_explain(fit, data.frame(x = near))
    steps <- unique(steps[steps$step > 0, c("value", "condition")])
    code <- sub("< x <=", "< x & x <=", steps$condition)
    holds <- mapply(function(code, x) {
      eval(str2lang(code), list(x = as.numeric(x)))
    }, code, steps$value)
    expect_true(all(holds))
  }
})

test_that("`class` chooses what is explained", {
  fit <- dtree(play ~ ., weather, algorithm = "id3")
  second <- dt_explain(fit, weather)
  first <- dt_explain(fit, weather, class = levels(weather$play)[1])
  expect_true(all(second$class == levels(weather$play)[2]))
  expect_equal(first$prediction, 1 - second$prediction)
})

test_that("explanations print as tables that add up", {
  air <- function(...) {
    dtree(Ozone ~ ., airquality, max_depth = 2, prune = "none", ...)
  }
  day <- data.frame(Temp = NA, Wind = 14.3, Solar.R = 190, Month = 5, Day = 20)
  oblique <- dtree(Species ~ ., iris, algorithm = dt_cart(oblique = TRUE))
  expect_snapshot({
    print(dt_explain(dtree(Species ~ ., iris), iris[c(71, 1, 2), ]), 2)
    dt_explain(air(), day)
    dt_explain(air(missing = "surrogate"), day)
    dt_explain(air(missing = "fractional"), day)
    dt_explain(oblique, iris[71, ])
    dt_explain(odd_tree(), odd_frame()[1, ])
    print(dt_explain(chain_tree(2000), data.frame(x = 2001)), max_steps = 3)
  })
})

test_that("a changed table prints as plain data", {
  steps <- dt_explain(dtree(Species ~ ., iris), iris[71:72, ])
  expect_match(printed(steps[steps$row == 2, ])[1], "^Row 2")
  expect_match(printed(steps[-2, ])[1], "row +class")
  steps$route <- NULL
  expect_match(printed(steps)[1], "row +class")
})

test_that("zero rows, a matrix and wrong arguments are handled", {
  fit <- dtree(mpg ~ ., mtcars)
  expect_identical(nrow(dt_explain(fit, mtcars[0, ])), 0L)
  expect_identical(nrow(as.matrix(dt_explain(fit, mtcars[0, ]))), 0L)
  expect_equal(dt_explain(fit, as.matrix(mtcars)), dt_explain(fit, mtcars))
  expect_error(dt_explain(fit), "newdata", class = "dtree_error")
  expect_error(dt_explain(fit, new_data = 1), "newdata", class = "dtree_error")
  expect_error(dt_explain(fit, mtcars[1]), "wt", class = "dtree_error")
  expect_error(dt_explain(fit, mtcars, class = "a"), class = "dtree_error")
  expect_error(
    dt_explain(dtree(Species ~ ., iris), iris, class = "setossa"), "setosa",
    class = "dtree_error"
  )
})
