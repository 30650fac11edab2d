by_variable <- function(splits, column) {
  stats::setNames(splits[[column]], splits$variable)
}

test_that("entropy and Gini are the textbook's", {
  expect_equal(dt_entropy(loan[[5]]), 0.970951, tolerance = 1e-6)
  expect_equal(dt_gini(loan[[5]]), 0.48)
  expect_equal(dt_entropy(c("a", "b", NA), c(9, 6, 1)), dt_entropy(loan[[5]]))
  expect_equal(dt_gini(table(loan[[5]])), 0.48)
  expect_identical(dt_entropy("a"), 0)
  expect_error(dt_entropy(NA), class = "dtree_error")
  expect_error(dt_gini(loan), class = "dtree_error")
})

test_that("the loan table has Li's gains, and owning a house wins", {
  fit <- dtree(loan[1:4], loan[5], algorithm = "id3")
  splits <- dt_splits(fit, loan)
  expect_equal(round(splits$gain, 6), c(0.083007, 0.32365, 0.419973, 0.36299))
  expect_equal(
    round(splits$gain_ratio, 6), c(0.052372, 0.352447, 0.432538, 0.231854)
  )
  expect_identical(splits$chosen, c(FALSE, FALSE, TRUE, FALSE))
  expect_identical(unname(splits$counts[[2]]), rbind(c(4, 6), c(5, 0)))
  below <- dt_splits(fit, loan, node = 2)
  expect_equal(round(below$gain, 6), c(0.251629, 0.918296, NA, 0.473851))
  expect_snapshot(splits)
})

test_that("every subset of the loan table has Li's Gini index", {
  fit <- dtree(loan[1:4], loan[5], min_leaf = 1, prune = "none")
  splits <- dt_splits(fit, loan, all = TRUE)
  expect_equal(
    round(splits$gini, 6),
    c(0.44, 0.48, 0.44, 0.32, 0.266667, 0.32, 0.474074, 0.363636)
  )
  expect_identical(which(splits$chosen), 5L)
})

test_that("missing values scale the gain as in Zhou's table", {
  data <- watermelon_missing
  splits <- dt_splits(dtree(data[1:6], data[7], algorithm = "c45"), data)
  expect_equal(
    round(splits$gain, 6),
    c(0.251966, 0.171178, 0.144803, 0.42356, 0.288825, 0.005713)
  )
  expect_equal(
    round(splits$gain_ratio, 6),
    c(0.128932, 0.09596, 0.082392, 0.2288, 0.154232, 0.004286)
  )
  expect_equal(splits$known, c(14, 15, 15, 15, 15, 15) / 17)
  expect_snapshot(splits[c(1, 4), ])
})

test_that("a number has a candidate between each pair of values", {
  data <- watermelon_numeric
  fit <- dtree(data[7:8], data[9], algorithm = "id3")
  splits <- dt_splits(fit, data, all = TRUE)
  expect_equal(c(table(splits$variable)), c(density = 16, sugar = 16))
  expect_equal(
    round(c(tapply(splits$gain, splits$variable, max)), 6),
    c(density = 0.262439, sugar = 0.349294)
  )
  expect_identical(splits$split[splits$chosen], "<= 0.126 | > 0.126")
})

test_that("CHAID shows its tests", {
  titanic <- as.data.frame(Titanic)
  fit <- dtree(Survived ~ ., titanic, counts = Freq, algorithm = "chaid")
  splits <- dt_splits(fit, titanic, node = 9)
  expect_equal(by_variable(splits, "statistic")[["Class"]], 130.686161370827)
  expect_equal(log(splits$p_value[splits$chosen]), log(2.51195513367343e-28))
  expect_snapshot(splits)
})

test_that("the chosen split's gain is the tree's, at every node", {
  data <- airquality[!is.na(airquality$Ozone), ]
  data$Month <- factor(data$Month)
  data$Wind[seq(1, 116, by = 7)] <- NA
  data$w <- rep_len(1:3, 116)
  classes <- transform(data, Ozone = cut(Ozone, c(0, 20, 50, 200)))
  cases <- list(
    list(data), list(data, criterion = "mae"), list(data, bins = 5),
    list(data, missing = "surrogate"), list(data, missing = "impute"),
    list(data, missing = "fractional", criterion = "mae"),
    list(data, algorithm = dt_cart(oblique = TRUE)),
    list(data, algorithm = dt_cart(oblique = TRUE), missing = "surrogate"),
    list(data, prune = "early", validation = 0.2),
    list(classes, criterion = "entropy"), list(classes, algorithm = "id3")
  )
  for (case in cases) {
    fit <- do.call(dtree, c(Ozone ~ ., case, max_depth = 2, weights = quote(w)))
    nodes <- dt_nodes(fit)
    for (node in which(!nodes$leaf)) {
      every <- dt_splits(fit, case[[1]], node, all = TRUE)
      expect_identical(every$variable[every$chosen], nodes$variable[node])
      expect_equal(
        every$gain[every$chosen], nodes$gain[node] / nodes$weight[node]
      )
      allowed <- every$why != "a branch has too few rows"
      expect_equal(
        max(every$gain[allowed], na.rm = TRUE), every$gain[every$chosen]
      )
      expect_false(anyDuplicated(every[c("variable", "split")]) > 0)
    }
    expect_output(print(every), "Splits at node")
  }
})

test_that("bad arguments are named", {
  fit <- dtree(mpg ~ ., mtcars)
  expect_error(dt_splits(fit, mtcars, node = 99), "node", class = "dtree_error")
  expect_error(dt_splits(fit), "data", class = "dtree_error")
  expect_error(dt_splits(fit, mtcars[1, ], 2), "reaches", class = "dtree_error")
})
