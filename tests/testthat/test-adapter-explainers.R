test_that("vip shows the model's own importance", {
  skip_if_not_installed("vip")
  for (fit in small_models(mag ~ ., quakes)) {
    expect_equal(vip::vi(fit)$Importance, dt_importance(fit)$importance)
  }
  expect_equal(
    vip::vi(fit, type = "splits")$Variable,
    dt_importance(fit, "splits")$variable
  )
  expect_s3_class(vip::vip(fit), "ggplot")
})

test_that("DALEX explains numbers and probabilities", {
  skip_if_not_installed("DALEX")
  explain <- function(fit, data, ...) {
    DALEX::explain(fit, data, verbose = FALSE, ...)
  }
  for (fit in small_models(mpg ~ ., mtcars)) {
    explainer <- explain(fit, mtcars[-1], y = mtcars$mpg)
    expect_equal(explainer$y_hat, predict(fit, mtcars))
    expect_equal(explainer$model_info$type, "regression")
  }
  parts <- DALEX::predict_parts(explainer, mtcars[1, ])
  expect_equal(tail(parts$cumulative, 1), predict(fit, mtcars[1, ]))
  fit <- dtree(factor(am) ~ wt, mtcars)
  explainer <- explain(fit, mtcars, y = mtcars$am)
  expect_equal(explainer$y_hat, predict(fit, mtcars, type = "prob")[, 2])
  expect_equal(explainer$model_info$type, "classification")
  fit <- dtree(Species ~ ., iris)
  prob <- predict(fit, iris, type = "prob")
  explainer <- explain(fit, iris[1:4], y = iris$Species)
  expect_equal(explainer$y_hat, prob)
  expect_equal(explainer$model_info$type, "multiclass")
  one <- explain(fit, iris[1:4], predict_function_target_column = "virginica")
  expect_equal(one$y_hat, prob[, 3])
})

test_that("pdp gives the mean prediction at each value", {
  skip_if_not_installed("pdp")
  for (fit in small_models(mpg ~ ., mtcars)) {
    partial <- pdp::partial(fit, "wt", data.frame(wt = 3), train = mtcars)
    expect_equal(partial$yhat, mean(predict(fit, transform(mtcars, wt = 3))))
  }
  fit <- dtree(Species ~ ., iris)
  partial <- pdp::partial(
    fit, "Petal.Width", data.frame(Petal.Width = 2),
    train = iris, prob = TRUE, which.class = "virginica"
  )
  prob <- predict(fit, transform(iris, Petal.Width = 2), type = "prob")
  expect_equal(partial$yhat, mean(prob[, "virginica"]))
})
