# The shortcuts that only many rows bring into play.

# Whole numbers that are coded by table, with common and rare values, crowded
# bins, both zeros, infinities, and more levels than a code can hold.
awkward_data <- function(classes, n = 20000) {
  withr::local_seed(classes + 1)
  x <- data.frame(
    smooth = rnorm(n), counts = rpois(n, 3), sparse = 7 * rgeom(n, 0.02),
    wide = sample(-2000:2000, n, TRUE), crowded = exp(rnorm(n, sd = 20)),
    signed = round(rnorm(n)), many = factor(sample(300, n, TRUE))
  )
  y <- x$smooth + (x$counts > 4) + sin(x$sparse / 90) + (abs(x$wide) > 900) +
    (x$crowded > 1) + abs(x$signed) + rnorm(300)[x$many] + rnorm(n)
  list(x = x, y = if (classes > 0) cut(rank(y), classes, FALSE) else y)
}

test_that("large trees on awkward columns part the rows as rpart does", {
  skip_if_not_installed("rpart")
  data <- awkward_data(0)
  control <- list(
    cp = 0, xval = 0, maxcompete = 0, maxsurrogate = 0, maxdepth = 6,
    minsplit = 100, minbucket = 30
  )
  for (y in list(data$y, as.double(data$y > median(data$y)))) {
    theirs <- rpart::rpart(y ~ ., cbind(data$x, y), control = control)
    response <- if (all(y %in% 0:1)) factor(y) else y
    ours <- dtree(
      data$x, response,
      prune = "none", max_depth = 6, min_split = 100, min_leaf = 30
    )
    expect_gt(engine_leaves(ours), 40)
    values <- engine_values(ours, data$x)
    expect_equal(values[, ncol(values)], unname(predict(theirs)))
  }
})

test_that("ensembles on awkward columns are the same on either path", {
  for (classes in c(0, 2, 3)) {
    data <- awkward_data(classes)
    if (classes > 0) data$y <- factor(data$y)
    for (learner in list(dforest, dboost)) {
      grow <- function(search) {
        withr::local_options(dtree.search = search)
        fit <- learner(data$x, data$y, trees = 2, max_depth = 7, seed = 1)
        engine_values(fit, data$x)
      }
      usual <- grow("auto")
      expect_equal(grow("table"), usual)
      expect_equal(grow("sorted"), usual)
    }
  }
})

test_that("a block of rows goes where each row would go alone", {
  data <- awkward_data(0)
  fresh <- data$x[1:600, ]
  fresh$signed[1:200] <- c(-0, 0, Inf, -Inf, 0.5)
  fresh$smooth[201:300] <- c(-Inf, Inf, -5e-324, 1.7e308)
  gappy <- fresh
  gappy[] <- lapply(fresh, function(x) replace(x, seq(3, 600, 7), NA))
  for (missing in c("learn", "fractional")) {
    for (columns in list(1:6, 1:7)) {
      fit <- dtree(
        data$x[columns], data$y,
        prune = "none", max_depth = 9, missing = missing
      )
      for (rows in list(fresh, gappy)) {
        routes <- route_rows(fit, model_columns(fit, rows))
        parts <- routes$share * fit$tree$value[routes$node]
        expect_equal(predict(fit, rows), c(rowsum(parts, routes$row)))
      }
    }
  }
})

test_that("memory does not grow with the rounds that threads share", {
  data <- mixed_data(1, 60000, factors = FALSE)
  withr::local_options(dtree.memory_limit = 12e6)
  fit <- engine_fit(data, learner = dboost, trees = 300, threads = 2)
  expect_equal(model_size(fit), 300)
})

test_that("counts repeat rows in the sample that aims an oblique split", {
  withr::local_seed(1)
  data <- data.frame(a = runif(3000), b = runif(3000))
  data$y <- data$a + data$b + rnorm(3000, sd = 0.1)
  times <- sample(4, 3000, TRUE)
  grow <- function(rows, ...) {
    oblique <- dt_cart(oblique = TRUE)
    dtree(y ~ ., rows, algorithm = oblique, prune = "none", max_depth = 2, ...)
  }
  counted <- grow(data, counts = times)
  expect_equal(tree_splits(counted$tree)$kind[1], "linear")
  expect_same_flat_tree(counted$tree, grow(data[rep(1:3000, times), ])$tree)
})
