# Runs `task` in a new R process, which a crash or a hang cannot outlive.
in_new_process <- function(task, ...) {
  testthat::skip_if_not_installed("callr")
  skip_if_not_built() # nolint: object_usage_linter.
  callr::r(task, list(...), timeout = 120)
}

test_that("a saved model predicts the same in a new process", {
  shift <- 3
  bend <- function(v) log(v + shift)
  fits <- lapply(exact_learners, function(learner) {
    learner(Species ~ bend(Petal.Length) + poly(Sepal.Width, 2), iris)
  })
  path <- withr::local_tempfile(fileext = ".rds")
  saveRDS(fits, path)
  predicted <- in_new_process(path = path, function(path) {
    loadNamespace("dtree")
    lapply(readRDS(path), predict, datasets::iris, type = "prob")
  })
  expect_identical(predicted, lapply(fits, predict, iris, type = "prob"))
})

test_that("an interrupt ends a fit, and the next one is right", {
  skip_on_os("windows")
  outcome <- in_new_process(function() {
    x <- matrix(stats::runif(2e5), ncol = 10)
    y <- stats::runif(2e4)
    # Each would run for far longer than the process is given.
    endless <- list(
      function() dtree::dtree(x, y, folds = 2e4, threads = 2),
      function() dtree::dforest(x, y, trees = 1e6, threads = 2),
      function() dtree::dboost(x, y, trees = 1e6, threads = 2)
    )
    interrupted <- function(fit) {
      system(sprintf("(sleep 0.5; kill -INT %d)", Sys.getpid()), wait = FALSE)
      class(fit())[[1]]
    }
    caught <- vapply(endless, function(fit) {
      tryCatch(interrupted(fit), interrupt = function(signal) "interrupt")
    }, "")
    list(caught, dtree::dtree(Species ~ ., datasets::iris)$tree)
  })
  expect_identical(
    outcome, list(rep("interrupt", 3), dtree(Species ~ ., iris)$tree)
  )
})

test_that("`threads = 1` starts no other thread at any step", {
  skip_if_not(dir.exists("/proc/self/task"))
  started <- in_new_process(function() {
    x <- data.frame(matrix(stats::runif(2e5), ncol = 5))
    y <- factor(x[, 1] > stats::runif(4e4))
    data <- data.frame(x, y)
    gaps <- replace(x, x < 0.1, NA)
    loadNamespace("dtree")
    before <- length(dir("/proc/self/task"))
    fits <- list(
      dtree::dtree(x, y, algorithm = "c45", threads = 1),
      dtree::dtree(gaps, y, missing = "impute", prune = "early", threads = 1),
      dtree::dforest(x, y, trees = 4, max_depth = 6, threads = 1),
      dtree::dboost(y ~ ., data, trees = 3, threads = 1)
    )
    lapply(fits, predict, x, threads = 1)
    predict(fits[[4]], threads = 1)
    dtree::dt_cv(fits[[4]], data, folds = 2)
    length(dir("/proc/self/task")) - before
  })
  expect_identical(started, 0L)
})

test_that("`threads` lasts for one call, even one that fails", {
  withr::local_options(dtree.threads = NULL)
  fit <- dforest(Species ~ ., iris, trees = 2, threads = 1)
  expect_null(getOption("dtree.threads"))
  withr::local_options(dtree.threads = 2)
  expect_error(predict(fit, mtcars, threads = 1), class = "dtree_error")
  expect_identical(getOption("dtree.threads"), 2)
})

test_that("a forked process fits and predicts after threads have run", {
  skip_on_os("windows")
  results <- in_new_process(function() {
    x <- matrix(stats::runif(1e5), ncol = 5)
    y <- x[, 1] + stats::runif(2e4)
    work <- function(i) {
      fits <- list(
        dtree::dtree(x, y, max_depth = 4, threads = 2),
        dtree::dforest(x, y, trees = 4, max_depth = 6, seed = 1, threads = 2),
        dtree::dboost(x, y, trees = 3, threads = 2)
      )
      lapply(fits, predict, x, threads = 2)
    }
    parent <- work()
    list(parent = parent, forks = parallel::mclapply(1:2, work, mc.cores = 2))
  })
  expect_identical(results$forks, rep(list(results$parent), 2))
})

test_that("whichever allocation fails, the error is classed and R lives on", {
  data <- mixed_data(1, n = 400, classes = 3, missing = 0.1)
  forest <- dforest(data$x, data$y, trees = 4, seed = 1)
  jobs <- list(
    function() dtree(data$x, data$y, missing = "surrogate")$tree,
    function() dtree(data$x, data$y, algorithm = "c45")$tree,
    function() dforest(data$x, data$y, trees = 4, seed = 1)$trees,
    function() dboost(data$x, data$y, trees = 2)$trees,
    function() predict(forest, data$x)
  )
  for (job in jobs) {
    expected <- job()
    refused <- vapply(c(0, 3^(7:14), 1e9), function(limit) {
      withr::local_options(dtree.memory_limit = limit)
      result <- tryCatch(job(), dtree_error_memory = function(error) NULL)
      if (!is.null(result)) expect_identical(result, expected)
      is.null(result)
    }, NA)
    expect_identical(refused[c(1, 10)], c(TRUE, FALSE))
  }
  withr::local_options(dtree.memory_limit = 0)
  expect_snapshot(said(jobs[[1]]()))
})
