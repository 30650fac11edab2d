# `x` with one part, at any depth, changed at random.
damage <- function(x, top = TRUE) {
  pick <- function(from) from[[sample.int(length(from), 1)]]
  if (is.list(x) && length(x) > 0 && (top || runif(1) < 0.93)) {
    at <- sample.int(length(x), 1, prob = sqrt(lengths(unclass(x))) + 0.1)
    parts <- unclass(x)
    parts[at] <- list(damage(parts[[at]], FALSE))
    return(`attributes<-`(parts, attributes(x)))
  }
  if (!is.atomic(x) || length(x) == 0 || runif(1) < 0.3) {
    return(pick(list(NULL, "text", list(), -1L, 1e300, NA, sum, diag(2))))
  }
  odd <- pick(list(NA, 0L, -1L, 2L, 99L, .Machine$integer.max))
  pick(list(
    replace(x, sample.int(length(x), 1), odd),
    replace(x, sample.int(length(x), 1), odd), x[-1], c(x, x), rev(x)
  ))
}

test_that("a randomly damaged model gives a result or an error in every verb", {
  data <- mixed_data(1, n = 80, classes = 2, missing = 0.1)
  data <- cbind(data$x, y = data$y)
  fits <- list(
    dtree(y ~ . + log(smooth), data, missing = "surrogate"),
    dtree(y ~ ., data, algorithm = "c45"),
    dtree(y ~ ., data, algorithm = "chaid"),
    dtree(y ~ ., data, algorithm = dt_cart(oblique = TRUE)),
    dforest(y ~ ., data, trees = 3, max_depth = 3, seed = 1),
    dboost(y ~ ., data, trees = 3, max_depth = 2)
  )
  refusals <- 0
  for (seed in 1:90) {
    withr::local_seed(seed)
    fit <- fits[[seed %% length(fits) + 1]]
    verbs <- model_verbs(fit)
    damaged <- damage(fit)
    for (verb in verbs[c(1, sample(2:length(verbs), 2))]) {
      result <- rlang::catch_cnd(suppressWarnings(verb(damaged, data)), "error")
      refusals <- refusals + inherits(result, "dtree_error_model")
    }
  }
  expect_gt(refusals, 60)
  expect_length(predict(fits[[1]], data), 80)
})

test_that("every verb refuses a broken tree or a newer format", {
  fits <- lapply(exact_learners, function(learner) learner(mpg ~ ., mtcars))
  for (fit in fits) {
    broken <- newer <- fit
    if (inherits(fit, "dtree")) {
      broken$tree$variable[[1]] <- 99L
    } else {
      broken$trees[[1]]$branches[[1]] <- 3L
    }
    newer$format <- model_format + 1L
    verbs <- model_verbs(fit)
    for (verb in verbs[names(verbs) != "recall"]) {
      expect_error(verb(broken, mtcars), class = "dtree_error_model")
    }
    for (verb in verbs) expect_error(verb(newer, mtcars), "newer dtree")
  }
})

test_that("models saved in every format open and predict as they did", {
  for (format in seq_len(model_format)) {
    saved <- readRDS(test_path("fixtures", sprintf("models-%d.rds", format)))
    for (name in names(saved$models)) {
      fit <- saved$models[[name]]
      for (type in names(saved$predictions[[name]])) {
        # Boosted probabilities pass through the system's exp().
        is_exact <- type != "prob" || !inherits(fit, "dboost")
        expect_equal(
          predict(fit, saved$data, type), saved$predictions[[name]][[type]],
          tolerance = if (is_exact) 0 else 1e-14, info = paste(name, type)
        )
      }
      for (verb in model_verbs(fit)[c("summary", "fitted", "explain")]) {
        expect_error(verb(fit, saved$data), NA)
      }
    }
    kinds <- lapply(saved$models, function(fit) model_trees(fit)[[1]]$kind)
    expect_setequal(unlist(kinds), seq_along(split_kinds))
  }
})

test_that("dt_tree() takes any tree of an ensemble", {
  forest <- dforest(Species ~ ., iris, trees = 2, seed = 1)
  prob <- lapply(1:2, function(i) predict(dt_tree(forest, i), iris, "prob"))
  expect_equal((prob[[1]] + prob[[2]]) / 2, predict(forest, iris, "prob"))
  boosted <- dboost(Species ~ ., iris, trees = 1)
  expect_equal(
    predict(dt_tree(boosted, 2), iris) + boosted$base[[2]],
    predict(boosted, iris, "link")[, 2]
  )
})

test_that("messages about models say what is wrong", {
  fit <- dtree(Species ~ ., iris)
  expect_snapshot({
    said(predict(utils::modifyList(fit, list(used = 9L)), iris))
    said(predict(utils::modifyList(fit, list(format = 99L)), iris))
    said(dt_nodes(stats::lm(mpg ~ wt, mtcars)))
    said(dt_tree(fit))
    said(dt_tree(dforest(mpg ~ wt, mtcars, trees = 2, seed = 1), 3))
  })
})
