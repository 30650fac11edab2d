bad_values <- list(
  algorithm = list("c50", 1, mean), criterion = list("gain", NA),
  prune = list(TRUE), missing = list(c("learn", "impute")),
  metric = list("accuracy"), loss = list("huber"),
  max_depth = list(-1, 1.5, "3", NA_real_), max_leaves = list(0),
  min_split = list(0, Inf), min_leaf = list(0.5, 1:2), folds = list(1, 2.5),
  trees = list(0, 1e7), stop_iter = list(0), seed = list("a", 0.5),
  threads = list(0), min_gain = list(-1), cost_complexity = list(-0.1, Inf),
  l2 = list(-1), learn_rate = list(0, 2, NA_real_), sample_size = list(0, 100),
  replace = list(NA, "yes"), max_features = list(0, 1.5, "half", 99),
  bins = list(1, 256), validation = list(0, 1, "test"),
  shrink = list(-1, "auto"), cluster = list(2),
  class_weights = list(1:2, "equal", c(yes = 0), c(maybe = 2)),
  monotone = list(1, c(humidity = 2), c(humid = 1), c(outlook = 1)),
  costs = list(1:4, -diag(2), 1 - diag(2))
)

test_that("a bad value of any argument is an error that names it", {
  expect_setequal(names(bad_values), names(argument_checks))
  for (fitter in list(dtree, dforest, dboost)) {
    for (arg in intersect(names(bad_values), names(formals(fitter)))) {
      for (value in bad_values[[arg]]) {
        given <- stats::setNames(list(value), arg)
        expect_error(
          rlang::exec(fitter, play ~ ., weather_numeric, !!!given),
          paste0("`", arg, "`"),
          class = "dtree_error"
        )
      }
    }
  }
})
