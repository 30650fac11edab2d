pima_fit <- function() dtree(type ~ ., MASS::Pima.tr, prune = "none")

test_that("a small table has the scores worked out on paper", {
  train <- data.frame(x = rep(1:2, each = 4), y = c(0, 0, 0, 1, 0, 1, 1, 1) > 0)
  fit <- dtree(y ~ x, train, prune = "none")
  test <- data.frame(x = c(1, 1, 1, 2, 2), y = c(0, 1, 1, 1, 1) > 0)
  scores <- dt_evaluate(fit, test)
  expect_equal(scores$metrics, c(
    accuracy = 3 / 5, precision = 1, recall = 1 / 2, f1 = 2 / 3, auc = 3 / 4,
    brier = (3 / 16 + 2 * 9 / 16) / 5,
    log_loss = -(3 * log(3 / 4) + 2 * log(1 / 4)) / 5
  ))
  expect_equal(c(scores$confusion), c(1, 2, 0, 2))
  expect_named(dimnames(scores$confusion), c("truth", "prediction"))
  expect_equal(scores$averages$recall, c(3 / 4, 3 / 5))
})

test_that("two-class scores equal yardstick's, with and without weights", {
  skip_if_not_installed("MASS")
  skip_if_not_installed("yardstick")
  test <- MASS::Pima.te
  fits <- c(list(pima_fit()), small_models(type ~ ., MASS::Pima.tr))
  for (fit in fits) {
    class <- predict(fit, test)
    prob <- predict(fit, test, type = "prob")[, "Yes"]
    for (w in list(NULL, test$bmi)) {
      share <- if (is.null(w)) 1 / nrow(test) else w / sum(w)
      theirs <- function(metric, estimate) {
        metric(test$type, estimate, case_weights = w, event_level = "second")
      }
      expect_equal(dt_evaluate(fit, test, weights = w)$metrics, c(
        accuracy = theirs(yardstick::accuracy_vec, class),
        precision = theirs(yardstick::precision_vec, class),
        recall = theirs(yardstick::recall_vec, class),
        f1 = theirs(yardstick::f_meas_vec, class),
        auc = theirs(yardstick::roc_auc_vec, prob),
        brier = sum(share * (prob - (test$type == "Yes"))^2),
        log_loss = theirs(yardstick::mn_log_loss_vec, prob)
      ))
    }
  }
})

test_that("many-class scores equal yardstick's", {
  skip_if_not_installed("MASS")
  skip_if_not_installed("yardstick")
  odd <- seq(1, nrow(MASS::fgl), 2)
  test <- MASS::fgl[-odd, ]
  fit <- dforest(type ~ ., MASS::fgl[odd, ], trees = 20, seed = 2)
  class <- predict(fit, test)
  prob <- predict(fit, test, type = "prob")
  y <- test$type
  scores <- dt_evaluate(fit, test)
  expect_equal(scores$metrics, c(
    accuracy = yardstick::accuracy_vec(y, class),
    precision = yardstick::precision_vec(y, class),
    recall = yardstick::recall_vec(y, class),
    f1 = yardstick::f_meas_vec(y, class),
    auc = yardstick::roc_auc_vec(y, prob),
    brier = yardstick::brier_class_vec(y, prob),
    log_loss = yardstick::mn_log_loss_vec(y, prob)
  ))
  expect_equal(scores$averages$auc, c(
    yardstick::roc_auc_vec(y, prob, "macro"),
    yardstick::roc_auc_vec(y, prob, "macro_weighted")
  ))
  expect_equal(
    scores$averages$f1[[2]],
    yardstick::f_meas_vec(y, class, estimator = "macro_weighted")
  )
})

test_that("the area under a curve with many ties equals pROC's", {
  skip_if_not_installed("MASS")
  skip_if_not_installed("pROC")
  prob <- predict(pima_fit(), MASS::Pima.te, type = "prob")[, "Yes"]
  roc <- pROC::roc(MASS::Pima.te$type, prob, direction = "<", quiet = TRUE)
  scores <- dt_evaluate(pima_fit(), MASS::Pima.te)
  expect_equal(scores$metrics[["auc"]], as.numeric(roc$auc))
})

test_that("regression scores equal yardstick's", {
  skip_if_not_installed("yardstick")
  for (fit in small_models(mpg ~ ., mtcars)) {
    theirs <- function(metric) {
      metric(mtcars$mpg, predict(fit, mtcars), case_weights = mtcars$wt)
    }
    expect_equal(dt_evaluate(fit, mtcars, weights = wt)$metrics, c(
      rmse = theirs(yardstick::rmse_vec), mae = theirs(yardstick::mae_vec),
      r2 = theirs(yardstick::rsq_trad_vec)
    ))
  }
})

test_that("undefined scores are missing, and do not flatter the means", {
  stump <- dtree(Species ~ ., iris, max_depth = 1, prune = "none")
  scores <- dt_evaluate(stump, iris)
  expect_equal(scores$by_class$precision, c(1, 0.5, NA))
  expect_equal(scores$metrics[["f1"]], (1 + 2 / 3 + 0) / 3)
  expect_identical(dt_evaluate(stump, iris[1:5, ])$metrics[["auc"]], NA_real_)
  one_row <- dt_evaluate(dtree(mpg ~ ., mtcars), mtcars[1, ])
  expect_identical(one_row$metrics[["r2"]], NA_real_)
})

test_that("totals by cell agree with xtabs(), and skip codes out of range", {
  set.seed(1)
  row <- sample(c(1:4, NA, 0L, 5L), 200, TRUE)
  column <- sample(c(1:3, NA, -1L), 200, TRUE)
  weight <- runif(200)
  expected <- xtabs(weight ~ factor(row, 1:4) + factor(column, 1:3))
  expect_equal(c(total_by_cell(row, column, weight, 4, 3)), c(expected))
  expect_equal(
    c(total_by_cell(row, column, NULL, 4, 3)),
    c(table(factor(row, 1:4), factor(column, 1:3)))
  )
  expect_equal(total_by_code(c(3, NA, 3, 1), 1:4, 4), c(4, 0, 4, 0))
})
