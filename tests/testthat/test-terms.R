curved <- data.frame(x = c(1, 2, 4, 8, 16, 32), y = c(5, 3, 9, 1, 7, 2))

test_that("new data gets the training transformation", {
  formulas <- list(
    y ~ log(x), y ~ scale(x), y ~ poly(x, 2), y ~ I(x - mean(x)),
    y ~ I(x / max(x)), y ~ exp(scale(x)), y ~ base::scale(x),
    y ~ stats::poly(log(x), 2), y ~ factor(x),
    y ~ cut(x, c(0, quantile(x, 0:5 / 5))), y ~ factor(x, labels = 6:1),
    y ~ relevel(as.factor(x), "4"), y ~ as.integer(ordered(x))
  )
  for (formula in formulas) {
    expect_learnt(curved, curved[c(5, 2), ], c(7, 3), formula)
    expect_learnt(curved, curved[4, ], 1, formula)
    expect_learnt(curved, curved[0, ], numeric(), formula)
  }
})

test_that("poly() gives new rows the values that stats gives them", {
  fit <- exact_tree(y ~ poly(x, 2), curved)
  columns <- schema_columns(fit$schema, frame_of(x = c(3, 50)), 1:2)
  expected <- predict(poly(curved$x, 2), c(3, 50))
  expect_equal(do.call(cbind, columns), expected[, 1:2], ignore_attr = TRUE)
})

test_that("a term that depends on other rows is refused", {
  for (formula in list(y ~ rank(x), y ~ cumsum(x), y ~ cut(x, 3), y ~ rev(x))) {
    expect_refused(formula, curved, regexp = "depends on other rows")
  }
})

test_that("a term learns from the training rows alone", {
  fit <- exact_tree(y ~ I(x - mean(x)), curved, subset = x < 5)
  expect_equal(schema_columns(fit$schema, frame_of(x = 0), 1L)[[1]], -7 / 3)
})

test_that("a term's inputs get their training unit and levels", {
  waits <- frame_of(wait = as.difftime(1:2, units = "days"), y = c(1, 2))
  hours <- frame_of(wait = as.difftime(c(24, 48), units = "hours"))
  expect_learnt(waits, hours, formula = y ~ as.numeric(wait))
  groups <- frame_of(g = factor(c("b", "a"), c("b", "a")), y = c(1, 2))
  expect_learnt(groups, frame_of(g = "a"), 2, y ~ as.integer(g))
  words <- frame_of(w = c("a", "abc"), y = c(1, 2))
  expect_learnt(words, frame_of(w = factor("xyz")), 2, y ~ nchar(w))
  flags <- frame_of(f = c(TRUE, FALSE), y = c(1, 2))
  expect_learnt(flags, frame_of(f = "FALSE"), 2, y ~ I(f + 1))
  lists <- frame_of(l = list(1, 1:3), y = c(1, 2))
  expect_learnt(lists, formula = y ~ lengths(l))
})

test_that("a computed response is computed for scoring too", {
  fit <- exact_tree(log(y) ~ x, curved)
  expect_equal(predict(fit, curved), log(curved$y))
  expect_equal(schema_response(fit$schema, curved[2:3, ]), log(c(3, 9)))
  expect_learnt(curved, curved, factor(curved$y > 4), y > 4 ~ x)
})

test_that("a term is missing where its inputs are", {
  fit <- exact_tree(y ~ poly(x, 2), curved)
  columns <- schema_columns(fit$schema, frame_of(x = c(NA, NA)), 1:2)
  expect_identical(is.na(unlist(columns)), rep(TRUE, 4))
})

test_that("messages about terms name them", {
  other <- 1:6
  fails <- function(x) stop("no {luck}")
  expect_snapshot({
    said(dtree(y ~ rank(x), curved))
    said(dtree(y ~ I(x + other), curved))
    said(dtree(y ~ log(z), curved))
    said(dtree(y ~ fails(x), curved))
    said(dtree(y ~ range(x), curved))
  })
})

test_that("a response of two columns is refused as that", {
  expect_error(
    dtree(cbind(rank(mpg), am) ~ wt, mtcars), "one column, not 2",
    class = "dtree_error"
  )
})

test_that("one new row gets the value that it has among others", {
  data <- frame_of(x = c(1, 2, 4, 7, 8), z = c(2, 1, 5, 3, 9), y = 1:5)
  data$m <- cbind(data$x, data$z, 0)
  for (formula in list(y ~ poly(x, z, degree = 2), y ~ rowSums(m[, -2]))) {
    fit <- exact_tree(formula, data)
    for (i in 1:5) expect_equal(predict(fit, data[i, ]), i)
  }
})
