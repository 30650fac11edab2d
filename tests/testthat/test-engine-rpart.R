# CART against rpart, where no two splits tie.

skip_if_not_installed("rpart")
skip_if_not_installed("MASS")

# A negative cp keeps the splits that do not lower the training error.
grow_rpart <- function(formula, data, cp = -1, xval = 0, ...) {
  rlang::inject(rpart::rpart(
    formula, data, !!!list(...),
    cp = cp, xval = !!xval, minsplit = 20, minbucket = 7, maxcompete = 0
  ))
}

# rpart takes no split of zero gain.
grow_like_rpart <- function(formula, data, prune = "none", ...) {
  rlang::inject(dtree(
    formula, data, !!!list(...),
    prune = prune, min_split = 20, min_leaf = 7, min_gain = 1e-12
  ))
}

expect_rpart_tree <- function(fit, reference, data) {
  testthat::expect_equal(
    as_partition(predict(fit, data, type = "node")),
    as_partition(reference$where)
  )
  testthat::expect_equal(
    engine_values(fit, data), matrix(predict(reference, data), nrow(data))
  )
}

complete_sets <- list(
  iris = list(Species ~ ., iris),
  kyphosis = list(Kyphosis ~ ., rpart::kyphosis),
  pima = list(type ~ ., MASS::Pima.tr),
  crabs = list(sp ~ . - index, MASS::crabs),
  cars = list(Type ~ Price + AirBags + DriveTrain + Cylinders, MASS::Cars93),
  boston = list(medv ~ ., MASS::Boston),
  quakes = list(mag ~ ., quakes),
  quine = list(Days ~ ., MASS::quine),
  esoph = list(ncases ~ ., esoph)
)

for (name in names(complete_sets)) {
  test_that(paste("the", name, "tree is rpart's on both search paths"), {
    formula <- complete_sets[[name]][[1]]
    data <- complete_sets[[name]][[2]]
    reference <- grow_rpart(formula, data, maxsurrogate = 0)
    for (path in c("table", "sorted")) {
      withr::local_options(dtree.search = path)
      expect_rpart_tree(grow_like_rpart(formula, data), reference, data)
    }
  })
}

test_that("a tree on many rows is rpart's", {
  data <- mixed_data(1, 20000)
  data <- cbind(data$x, y = data$y)
  expect_rpart_tree(
    grow_like_rpart(y ~ ., data, max_depth = 7),
    grow_rpart(y ~ ., data, maxsurrogate = 0, maxdepth = 7), data
  )
})

test_that("entropy, weights and balanced classes give rpart's trees", {
  data <- MASS::Pima.te
  weights <- withr::with_seed(1, runif(nrow(data), 0.5, 2))
  expect_same <- function(ours, theirs) {
    expect_rpart_tree(
      do.call(grow_like_rpart, c(list(type ~ ., data), ours)),
      do.call(grow_rpart, c(list(type ~ ., data), theirs)), data
    )
  }
  expect_same(
    list(criterion = "entropy"), list(parms = list(split = "information"))
  )
  expect_same(list(weights = weights), list(weights = weights))
  expect_same(
    list(class_weights = "balanced"), list(parms = list(prior = c(0.5, 0.5)))
  )
})

# Correlated, so that surrogates exist, and continuous, so that no held-out
# value lies on a cut.
gappy_data <- function(seed, classes, n = 300) {
  withr::local_seed(seed)
  common <- rnorm(n)
  x <- as.data.frame(replicate(4, common + rnorm(n)))
  y <- x$V1 + x$V2^2 / 2 - x$V3 + rnorm(n)
  x[1:3] <- lapply(x[1:3], function(column) replace(column, runif(n) < 0.1, NA))
  cbind(x, y = if (classes) factor(y > median(y)) else y)
}

gappy_sets <- list(
  airquality = list(Temp ~ ., airquality),
  pima = list(type ~ ., MASS::Pima.tr2),
  prostate = list(factor(pgstat) ~ age + g2 + grade + gleason, rpart::stagec),
  cars = list(Price ~ ., rpart::car.test.frame),
  classes = list(y ~ ., gappy_data(1, classes = TRUE)),
  numbers = list(y ~ ., gappy_data(2, classes = FALSE))
)

for (name in names(gappy_sets)) {
  test_that(paste("surrogates give rpart's", name, "tree and importance"), {
    formula <- gappy_sets[[name]][[1]]
    data <- gappy_sets[[name]][[2]]
    reference <- grow_rpart(formula, data)
    fit <- grow_like_rpart(formula, data, missing = "surrogate")
    expect_rpart_tree(fit, reference, data)
    expected <- proportions(reference$variable.importance)
    importance <- dt_importance(fit)
    expect_equal(
      importance$importance[match(names(expected), importance$variable)],
      unname(expected)
    )
  })
}

test_that("surrogates route new rows as rpart's do", {
  data <- gappy_data(3, classes = FALSE)
  fresh <- gappy_data(4, classes = FALSE)
  expect_equal(
    unname(predict(grow_like_rpart(y ~ ., data, missing = "surrogate"), fresh)),
    unname(predict(grow_rpart(y ~ ., data), fresh))
  )
})

for (metric in c("error", "mse")) {
  test_that(paste("the pruning path by", metric, "is rpart's cp table"), {
    # Data on which rpart's approximate search finds the weakest links.
    data <- gappy_data(6, classes = metric == "error")
    folds <- rep_len(1:5, nrow(data))
    reference <- grow_rpart(y ~ ., data, cp = 0, xval = folds)
    fit <- grow_like_rpart(
      y ~ ., data,
      prune = "cv", missing = "surrogate", metric = metric, folds = folds
    )
    path <- dt_complexity(fit)
    path$leaves <- path$leaves - 1
    columns <- c("cost_complexity", "leaves", "risk", "cv", "cv_se")
    expect_equal(
      unname(as.matrix(path[order(path$leaves), columns])),
      unname(reference$cptable)
    )
    expect_rpart_tree(
      dt_prune(fit, cost_complexity = 0.02),
      rpart::prune(reference, cp = 0.02), data
    )
  })
}
