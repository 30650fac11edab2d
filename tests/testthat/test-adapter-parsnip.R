test_that("each engine fits the model that a direct call fits", {
  skip_if_not_installed("parsnip")
  data <- transform(airquality, Month = factor(Month), hot = factor(Temp > 80))
  specs <- list(
    parsnip::decision_tree(cost_complexity = 0.01, tree_depth = 3, min_n = 9) |>
      parsnip::set_engine("dtree"),
    parsnip::rand_forest(mtry = 2, trees = 7, min_n = 9) |>
      parsnip::set_engine("dtree", seed = 1),
    parsnip::boost_tree(
      mtry = 2, trees = 7, min_n = 9, tree_depth = 2, learn_rate = 0.3,
      loss_reduction = 0.001, sample_size = 0.8
    ) |>
      parsnip::set_engine("dtree", seed = 1)
  )
  direct <- function(formula) {
    list(
      dtree(
        formula, data,
        cost_complexity = 0.01, max_depth = 3, min_split = 9
      ),
      dforest(
        formula, data,
        max_features = 2, trees = 7, min_split = 9, seed = 1
      ),
      dboost(
        formula, data,
        max_features = 2, trees = 7, min_leaf = 9, max_depth = 2,
        learn_rate = 0.3, min_gain = 0.001, sample_size = 0.8, seed = 1
      )
    )
  }
  numbers <- direct(Temp ~ Ozone + Wind + Month)
  classes <- direct(hot ~ Ozone + Wind + Month)
  for (i in 1:3) {
    fit <- parsnip::set_mode(specs[[i]], "regression") |>
      parsnip::fit(Temp ~ Ozone + Wind + Month, data)
    expect_equal(predict(fit, data)$.pred, predict(numbers[[i]], data))
    fit <- parsnip::set_mode(specs[[i]], "classification") |>
      parsnip::fit_xy(data[c("Ozone", "Wind", "Month")], data$hot)
    expect_equal(predict(fit, data)$.pred_class, predict(classes[[i]], data))
    expect_equal(
      predict(fit, data, type = "prob")$.pred_TRUE,
      predict(classes[[i]], data, type = "prob")[, "TRUE"]
    )
  }
})

test_that("importance weights are weights, and frequency weights counts", {
  skip_if_not_installed("parsnip")
  tree <- function(weights) {
    spec <- parsnip::decision_tree("regression", "dtree")
    parsnip::fit(spec, mpg ~ hp, mtcars, case_weights = weights)$fit$tree
  }
  expect_equal(
    tree(parsnip::importance_weights(mtcars$carb)),
    dtree(mpg ~ hp, mtcars, weights = carb)$tree
  )
  expect_equal(
    tree(parsnip::frequency_weights(mtcars$carb)),
    dtree(mpg ~ hp, mtcars, counts = carb)$tree
  )
})

test_that("a workflow tunes tree_depth and cost_complexity", {
  for (package in c("tune", "workflows", "rsample")) {
    skip_if_not_installed(package)
  }
  spec <- parsnip::decision_tree(
    "classification", "dtree",
    tree_depth = tune::tune(), cost_complexity = tune::tune()
  )
  flow <- workflows::workflow(Species ~ ., spec)
  set.seed(1)
  tuned <- tune::tune_grid(
    flow, rsample::vfold_cv(iris, 2),
    grid = expand.grid(tree_depth = c(1, 3), cost_complexity = c(0.01, 0.9)),
    metrics = yardstick::metric_set(yardstick::accuracy)
  )
  best <- tune::select_best(tuned, metric = "accuracy")
  expect_equal(c(best$tree_depth, best$cost_complexity), c(3, 0.01))
  final <- parsnip::fit(tune::finalize_workflow(flow, best), iris)
  expect_gt(mean(predict(final, iris)$.pred_class == iris$Species), 0.95)
  dials <- parsnip::extract_parameter_set_dials(spec)
  expect_setequal(dials$name, c("tree_depth", "cost_complexity"))
})

test_that("with stop_iter, trees is the most rounds that boosting keeps", {
  skip_if_not_installed("parsnip")
  rounds <- function(most) {
    spec <- parsnip::boost_tree("regression", "dtree", trees = !!most)
    spec <- parsnip::set_args(spec, stop_iter = 3)
    parsnip::fit(spec, mag ~ ., quakes)$fit$rounds
  }
  expect_equal(rounds(500), dboost(mag ~ ., quakes, stop_iter = 3)$rounds)
  expect_equal(rounds(4), 4)
})
