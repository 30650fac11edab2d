test_that("every way of giving the data fits the same model", {
  x <- iris[1:4]
  y <- iris$Species
  for (learner in exact_learners) {
    expected <- model_trees(learner(Species ~ ., iris))
    fits <- list(
      learner(data = iris, formula = Species ~ .), learner(iris, Species ~ .),
      learner(iris, formula = Species ~ .), learner(x, y),
      learner(y = y, x = x), learner(x, y = y), learner(y, x = x),
      learner(x, iris["Species"]), learner(as.matrix(x), y)
    )
    for (fit in fits) expect_identical(model_trees(fit), expected)
  }
  expect_error(dtree(), class = "dtree_error_argument")
  expect_refused(iris, class = "dtree_error_argument")
  expect_refused(Species ~ ., iris, y = y, class = "dtree_error_argument")
})

test_that("the stored call names its arguments and holds no data", {
  expect_identical(
    dtree(iris, Species ~ .)$call,
    quote(dtree(data = iris, formula = Species ~ .))
  )
  fit <- do.call(dboost, list(Species ~ ., iris, trees = 1, counts = 1:150))
  expect_identical(
    fit$call,
    quote(dboost(
      formula = Species ~ ., data = data, trees = 1, counts = counts
    ))
  )
})

test_that("only a random model draws from R's generator", {
  withr::local_seed(1)
  before <- .Random.seed
  dtree(Species ~ ., iris)
  dboost(Species ~ ., iris, stop_iter = 1)
  dforest(Species ~ ., iris, trees = 2, seed = 1)
  expect_identical(.Random.seed, before)
  forest <- function(seed) {
    withr::with_seed(seed, dforest(Species ~ ., iris, trees = 2))$trees
  }
  expect_identical(forest(1), forest(1))
  expect_false(identical(forest(1), forest(2)))
})
