test_that("tibbles and data.tables act as data frames and are not changed", {
  skip_if_not_installed("dplyr")
  skip_if_not_installed("data.table")
  tables <- list(
    tibble::as_tibble(iris), dplyr::group_by(iris, Species),
    data.table::as.data.table(iris)
  )
  for (learner in exact_learners) {
    expected <- predict(learner(Sepal.Width ~ ., iris, subset = -1), iris)
    for (table in tables) {
      before <- serialize(table, NULL)
      fit <- learner(Sepal.Width ~ ., table, subset = -1)
      expect_identical(predict(fit, table), expected)
      expect_identical(serialize(table, NULL), before)
    }
  }
})

test_that("a matrix is matched by name, or without names by position", {
  x <- as.matrix(mtcars[-1])
  for (learner in exact_learners) {
    expected <- predict(learner(mpg ~ ., mtcars), mtcars)
    expect_identical(predict(learner(mpg ~ ., as.matrix(mtcars)), x), expected)
    expect_identical(predict(learner(x, mtcars$mpg), x[, 10:1]), expected)
    bare <- learner(unname(x), mtcars$mpg)
    expect_identical(predict(bare, unname(x)), expected)
    expect_identical(predict(bare, unname(x)[2, , drop = FALSE]), expected[2])
    expect_error(predict(bare, unname(x)[, -1]), "9 unnamed columns")
  }
})

test_that("a repeated name is an error only where it is needed", {
  data <- frame_of(y = c(1, 2), a = 1:2, a = 2:1, b = 1:2)
  expect_refused(y ~ ., data, regexp = "more than one column named `a`")
  expect_learnt(data, formula = y ~ b)
  fit <- exact_tree(y ~ a, data[1:2])
  expect_error(predict(fit, data), "more than one column named `a`")
})

test_that("columns reach the engine without being copied", {
  data <- frame_of(
    y = c(1, 2), number = c(0.5, 1), whole = c(4L, 9L), group = factor(1:2),
    day = .Date(c(1, 2))
  )
  learnt <- model_data(y ~ ., data)
  addresses <- function(columns) unname(vapply(columns, rlang::obj_address, ""))
  expect_identical(addresses(c(learnt["y"], learnt$columns)), addresses(data))
  expect_identical(
    addresses(schema_columns(learnt$schema, data, 1:4)), addresses(data[-1])
  )
})

test_that("messages about tables name the cause", {
  fit <- dtree(y ~ ., frame_of(`unit price` = 1:20, y = rep(1:2, each = 10)))
  expect_snapshot({
    said(dtree(Species ~ ., as.list(iris)))
    said(dtree(Survived ~ ., Titanic))
    said(dtree(species ~ ., iris))
    said(dtree(y ~ ., frame_of(`x;y` = "1;2")))
    said(dtree(y ~ ., frame_of(y = 1:2, a = 1:2, a = 1:2)))
    said(predict(fit, data.frame(`unit price` = 1)))
    said(predict(fit, 1))
  })
})
