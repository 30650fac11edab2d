# Nodes are kept large, since small ones have tied splits.
grown_partition <- function(x, y, ..., rows = seq_along(y)) {
  fit <- dtree(x[rows, ], y[rows], prune = "none", min_leaf = 8, ...)
  as_partition(predict(fit, x, type = "node")) # nolint: object_usage_linter.
}

test_that("order, names and increasing transforms keep the partition", {
  for (seed in 1:15) {
    withr::local_seed(seed)
    data <- mixed_data(seed, n = 150, missing = 0.1 * (seed %% 2))
    x <- data$x
    y <- data$y
    expected <- grown_partition(x, y)
    expect_gt(max(expected), 8)
    changed <- list(
      columns = x[sample(ncol(x))],
      names = stats::setNames(x, c("a b", "\u5929", "if", "y", "{")),
      levels = transform(x, group = factor(group, sample(levels(group)))),
      text = transform(x, group = as.character(group)),
      increasing = transform(x,
        smooth = exp(9 * smooth), skewed = log(skewed), tied = ordered(tied),
        grade = as.integer(grade)^3
      )
    )
    for (change in names(changed)) {
      actual <- grown_partition(changed[[change]], y)
      expect_identical(actual, expected, info = paste(change, seed))
    }
    expect_identical(grown_partition(x, y, rows = sample(150)), expected)
  }
})

test_that("counts are repeated rows", {
  options <- list(
    list(dtree), list(dtree, missing = "surrogate", prune = "none"),
    list(dtree, algorithm = "chaid"), list(dtree, prune = "reduced_error"),
    list(dtree, missing = "impute", bins = 8), list(dboost, trees = 3),
    list(dforest, trees = 3, seed = 1)
  )
  for (seed in 1:6) {
    data <- mixed_data(seed, n = 80, classes = 3 * (seed %% 2), missing = 0.1)
    counts <- withr::with_seed(seed, sample(0:4, 80, TRUE))
    repeated <- some_rows(data, rep(1:80, counts))
    own <- if (is.factor(data$y)) list(list(dtree, algorithm = "c45"))
    for (option in c(options, own)) {
      values <- function(rows, ...) {
        fit <- do.call(option[[1]], c(rows[1:2], option[-1], list(...)))
        engine_values(fit, repeated$x)
      }
      expect_equal(
        values(data, counts = counts), values(repeated),
        info = paste(seed, toString(option[-1]))
      )
    }
  }
})

random_column <- function(n) {
  pools <- list(
    rnorm(n), c(-Inf, Inf, NaN, 0, 1e308, -1e308, 5e-324), 1:3, 7, NA,
    c(.Machine$integer.max, -.Machine$integer.max), c(TRUE, FALSE), letters,
    c("", " ", "NA", "{", "\u4e2d"), paste0(1:20, ",5"), factor(1:3, 0:4),
    addNA(factor(c("a", NA))), ordered(c("lo", "hi")), factor(NA),
    .Date(c(0, 1e4, 0.5, Inf)), .POSIXct(c(0, 1e9), "UTC"), I(1:4),
    .difftime(1:5, "days"), list(1, "a"), 1i, as.raw(1)
  )
  pool <- pools[[sample(length(pools), 1, prob = rep(c(8, 1), c(18, 3)))]]
  rows <- sample(c(seq_along(pool), if (runif(1) < 0.4) NA), n, TRUE)
  if (runif(1) < 0.05) matrix(runif(2 * n), n) else pool[rows]
}

random_frame <- function(n, width) {
  columns <- replicate(width + 1, random_column(n), simplify = FALSE)
  names(columns) <- c("y", paste0("x", seq_len(width)))
  do.call(frame_of, columns) # nolint: object_usage_linter.
}

test_that("a random frame fits and predicts, or raises a dtree_error", {
  learners <- list(
    dtree, function(...) dtree(..., algorithm = "c45"),
    function(...) dtree(..., algorithm = "chaid"),
    function(...) dtree(..., missing = "impute", prune = "early"),
    function(...) dtree(..., missing = "surrogate", algorithm = dt_cart(TRUE)),
    function(...) dforest(..., trees = 3), function(...) dboost(..., trees = 2)
  )
  attempt <- function(code) {
    tryCatch(suppressMessages(code), dtree_error = function(error) NULL)
  }
  fitted <- 0
  for (seed in 1:100) {
    withr::local_seed(seed)
    width <- sample(4, 1)
    data <- random_frame(sample(c(1, 2, 5, 40, 40), 1), width)
    fit <- attempt(sample(learners, 1)[[1]](y ~ ., data))
    if (is.null(fit)) next
    fitted <- fitted + 1
    predicted <- expect_silent(predict(fit, data))
    expect_identical(is.na(predicted), logical(nrow(data)), info = seed)
    expect_output(print(fit))
    other <- suppressWarnings(
      attempt(predict(fit, random_frame(3, width))),
      classes = "dtree_warning_unseen"
    )
    expect_true(length(other) %in% c(0, 3) && !anyNA(other), info = seed)
  }
  expect_gt(fitted, 40)
})
