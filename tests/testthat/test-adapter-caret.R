caret_train <- function(x, y, model, ..., probabilities = FALSE) {
  set.seed(1)
  control <- caret::trainControl(
    "cv", 2,
    classProbs = probabilities, savePredictions = TRUE
  )
  suppressPackageStartupMessages(
    caret::train(x, y, method = dt_caret(model), trControl = control, ...)
  )
}

test_that("one tree per resample scores every penalty as a refit would", {
  skip_if_not_installed("caret")
  grid <- data.frame(cost_complexity = c(0.1, 0.001, 0.01))
  trained <- caret_train(
    quakes[-4], quakes$mag, "dtree",
    tuneGrid = grid, weights = quakes$depth, min_leaf = 9
  )
  rows <- trained$control$index$Fold1
  for (penalty in grid$cost_complexity) {
    fit <- dtree(
      mag ~ ., quakes[rows, ],
      cost_complexity = penalty, weights = quakes$depth[rows] + 0, min_leaf = 9
    )
    held <- trained$pred[trained$pred$Resample == "Fold1", ]
    held <- held[held$cost_complexity == penalty, ]
    expect_equal(held$pred, predict(fit, quakes[held$rowIndex, ]))
  }
})

test_that("every model trains, predicts and ranks its predictors", {
  skip_if_not_installed("caret")
  for (model in c("dtree", "dforest", "dboost")) {
    trained <- caret_train(
      iris[1:4], iris$Species, model,
      tuneLength = 2, probabilities = TRUE
    )
    fit <- trained$finalModel
    expect_s3_class(fit, model)
    expect_gt(max(trained$results$Accuracy), 0.9)
    expect_equal(predict(trained, iris[1:4]), predict(fit, iris))
    expect_equal(
      as.matrix(predict(trained, iris[1:4], type = "prob")),
      predict(fit, iris, type = "prob"),
      ignore_attr = TRUE
    )
    importance <- caret::varImp(trained)$importance
    expect_match(rownames(importance)[which.max(importance$Overall)], "Petal")
    expect_true("Petal.Length" %in% caret::predictors(trained))
  }
})

test_that("grids are valid, and sort from the simplest model", {
  set.seed(1)
  random <- dt_caret("dboost")$grid(iris[1:4], iris$Species, 5, "random")
  expect_equal(dim(random), c(5, 3))
  method <- dt_caret()
  sorted <- method$sort(method$grid(iris[1:4], iris$Species, 4))
  expect_equal(sorted$cost_complexity[c(1, 4)], c(0.05, 0.001))
  expect_error(dt_caret("forest"), "dforest", class = "dtree_error")
})
