# mlr3 ships its checks as helpers for testthat.
mlr3_checks <- function() {
  checks <- new.env(parent = asNamespace("mlr3"))
  folder <- system.file("testthat", package = "mlr3")
  for (file in list.files(folder, "^helper", full.names = TRUE)) {
    sys.source(file, checks)
  }
  checks
}

for (key in outer(c("classif.", "regr."), model_functions, paste0)) {
  test_that(paste(key, "passes mlr3's learner checks"), {
    skip_if_not_installed("mlr3")
    skip_if_not_built()
    checks <- mlr3_checks()
    learner <- mlr3::lrn(key)
    if (!endsWith(key, "dtree")) learner$param_set$set_values(trees = 30)
    set.seed(1)
    checks$expect_learner(learner, check_man = FALSE)
    # The task with all features at once starts many R processes.
    slow <- if (key != "regr.dtree") "feat_all"
    utils::capture.output(
      passed <- checks$run_autotest(learner, exclude = slow)
    )
    expect_true(passed)
  })
}

test_that("a learner predicts as a direct call does", {
  skip_if_not_installed("mlr3")
  task <- mlr3::tsk("penguins")
  learner <- mlr3::lrn("classif.dforest", trees = 9, seed = 1)
  learner$predict_type <- "prob"
  learner$train(task)
  fit <- dforest(species ~ ., task$data(), trees = 9, seed = 1)
  expect_equal(
    learner$predict(task)$prob, predict(fit, task$data(), type = "prob")
  )
  expect_equal(learner$oob_error(), fit$oob$error[[9]])
})
