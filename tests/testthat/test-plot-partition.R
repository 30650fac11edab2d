# What the model predicts in the middle of each drawn rectangle.
predict_middles <- function(fit, regions, names) {
  middles <- data.frame(
    (regions$left + regions$right) / 2, (regions$bottom + regions$top) / 2
  )
  unname(predict(fit, stats::setNames(middles, names)))
}

test_that("regions tile the plane and equal predict(), for every model", {
  formula <- Species ~ Petal.Length + Petal.Width
  fits <- list(
    dtree(formula, iris), dforest(formula, iris, trees = 10, seed = 1),
    dboost(formula, iris, trees = 5),
    dtree(formula, iris, algorithm = dt_cart(oblique = TRUE))
  )
  names <- all.vars(formula)[-1L]
  for (fit in fits) {
    regions <- layout_on(fit, 7, 7, "partition", data = iris, variables = names)
    expect_equal(
      sum((regions$right - regions$left) * (regions$top - regions$bottom)),
      (max(regions$right) - min(regions$left)) *
        (max(regions$top) - min(regions$bottom))
    )
    expect_identical(regions$prediction, predict_middles(fit, regions, names))
  }
})

test_that("one predictor gives steps at the tree's own cuts", {
  data <- data.frame(day = as.Date("2024-01-01") + 0:19, y = 1 + (0:19 > 9))
  regions <- layout_on(dtree(y ~ day, data), type = "partition", data = data)
  expect_equal(regions$prediction, 1:2)
  expect_equal(regions$right[1L], as.numeric(data$day[10L]) + 0.5)
})

test_that("factors get a cell per level, and the response is optional", {
  fit <- dtree(breaks ~ tension + wool, warpbreaks, prune = "none")
  regions <- layout_on(fit, type = "partition", data = warpbreaks[-1L])
  means <- with(warpbreaks, tapply(breaks, list(tension, wool), mean))
  expect_equal(regions$prediction, c(means))
})

test_that("other predictors are held at typical values", {
  fit <- dtree(mpg ~ wt + hp + disp, mtcars, prune = "none")
  regions <- layout_on(fit, type = "partition", data = mtcars, variables = "wt")
  slice <- data.frame(
    wt = (regions$left + regions$right) / 2, hp = sort(mtcars$hp)[16L],
    disp = sort(mtcars$disp)[16L]
  )
  expect_equal(regions$prediction, unname(predict(fit, slice)))
})

test_that("a regression tree writes its values on its regions", {
  fit <- dtree(mpg ~ wt + hp, mtcars, max_leaves = 3, prune = "none")
  drawn <- drawn_text(plot(fit, "partition", data = mtcars))
  expect_true(all(sprintf("%.1f", unique(fitted(fit))) %in% drawn$text))
})

test_that("the legend can be left out", {
  forest <- dforest(Species ~ ., iris, trees = 3, seed = 1)
  for (fit in list(dtree(Species ~ ., iris), forest)) {
    for (legend in c(TRUE, FALSE)) {
      drawn <- drawn_text(plot(fit, "partition", data = iris, legend = legend))
      expect_identical("setosa" %in% drawn$text, legend)
    }
  }
})

test_that("a bare root is one region", {
  data <- data.frame(x = 1, y = "a")
  regions <- layout_on(dtree(y ~ x, data), type = "partition", data = data)
  expect_identical(regions$prediction, factor("a"))
})

test_that("missing data and wrong variables are named", {
  fit <- dtree(Species ~ ., iris)
  wrong <- function(pattern, ...) {
    expect_error(plot(fit, "partition", ...), pattern, class = "dtree_error")
  }
  wrong("data")
  wrong("`data`", data = 1)
  wrong("Petal.Width", data = iris, variables = "petal.width")
  wrong("one or two", data = iris, variables = names(iris)[1:3])
})
