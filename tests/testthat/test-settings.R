test_that("each algorithm has its own defaults", {
  defaults <- function(algorithm, data = iris) {
    settings <- dtree(Species ~ ., data, algorithm = algorithm)$settings
    parts <- c("criterion", "prune", "missing", "min_split", "min_leaf")
    paste(unlist(settings[parts]), collapse = " ")
  }
  expect_equal(defaults("cart"), "gini cv learn 6 3")
  expect_equal(defaults("c45"), "gain_ratio pessimistic fractional 4 2")
  expect_equal(defaults("id3"), "entropy none fractional 2 1")
  expect_equal(defaults("chaid"), "none learn 15 8")
  expect_equal(defaults("chaid", iris[rep(1:150, 9), ]), "none learn 100 50")
})

test_that("max_features is a count, a share or a rule", {
  counts <- vapply(list(7, 0.29, 1e-9, "sqrt", "log2", Inf), function(given) {
    count_features(given, 100L)
  }, 0L)
  expect_equal(counts, c(7, 29, 1, 10, 6, 100))
})

test_that("a combination with no meaning is an error that says what has", {
  refuses <- function(formula, data) {
    function(text, ..., fitter = dtree) {
      expect_error(fitter(formula, data, ...), text, class = "dtree_error")
    }
  }
  classes <- refuses(Species ~ ., iris)
  classes("gain_ratio", criterion = "mse")
  classes("entropy", algorithm = "c45", criterion = "gini")
  classes("likelihood_ratio", algorithm = "chaid", criterion = "gini")
  classes("brier", metric = "mse")
  classes("costs", metric = "cost")
  classes("1se", prune = "pessimistic", cost_complexity = 0.1)
  classes("reduced_error", validation = 0.2)
  classes("1se", prune = "none", shrink = "cv")
  classes("classes", monotone = c(Petal.Width = 1))
  classes("softmax", loss = "logistic", fitter = dboost)
  classes("impute", missing = "surrogate", fitter = dforest)

  numbers <- refuses(mpg ~ ., mtcars)
  numbers("chaid", algorithm = "id3")
  numbers("mae", criterion = "gini")
  numbers("mae", metric = "auc")
  numbers("reduced_error", prune = "pessimistic")
  numbers("classes", class_weights = "balanced")
  numbers("classes", costs = diag(2))
  numbers("cart", algorithm = "chaid", monotone = c(wt = 1))
  numbers("squared", loss = "absolute", monotone = c(wt = 1), fitter = dboost)
})
