# How many environments, other than packages' and the workspace, `x` holds.
count_environments <- function(x) {
  count <- 0
  serialize(x, NULL, refhook = function(reference) {
    count <<- count + 1
    "environment"
  })
  count
}

test_that("a model keeps the functions and constants as they were", {
  data <- frame_of(x = c(1, 2, 3), y = c(5, 6, 7))
  for (learner in exact_learners) {
    shift <- 10
    double <- function(v) 2 * v + shift
    steps <- function(v) ifelse(v <= 0, 0, 1 + if (any(v > 0)) steps(v - 1))
    fits <- list(
      learner(y ~ double(x), data), learner(y ~ I(x + shift), data),
      learner(y ~ sapply(x, function(v) v + shift), data),
      learner(y ~ steps(x), data)
    )
    shift <- double <- steps <- NULL
    for (fit in fits) expect_equal(predict(fit, data), data$y)
  }
})

test_that("a model fitted beside large objects holds none of them", {
  fit_beside <- function(learner, ballast) {
    power <- 2
    raise <- function(v) v^power
    formula <- eval(parse(
      text = "mpg ~ raise(wt) + sapply(hp, function(v) v)", keep.source = TRUE
    ))
    share <- mtcars$qsec
    list(
      learner(formula, mtcars, weights = share, subset = share > 15),
      do.call(learner, list(formula, mtcars, weights = share)),
      rlang::inject(learner(!!formula, mtcars, weights = !!rlang::quo(share)))
    )
  }
  for (learner in list(dtree, dforest, dboost)) {
    withr::local_seed(1)
    fits <- fit_beside(learner, numeric(1e6))
    expect_identical(count_environments(fits), 0)
    expect_lt(length(serialize(fits[[2]]$call, NULL)), 1000)
  }
  expect_identical(count_environments(list(y ~ x)), 1)
})

test_that("free names are those read before they are assigned", {
  code <- quote({
    a <- b + 1
    f(function(v, w = k) v + a + z$name + stats::sd(u))
  })
  expect_setequal(free_names(code, "u")$values, c("b", "k", "z"))
  expect_true("f" %in% free_names(code)$functions)
})
