steps <- data.frame(x = rep(c(1, 2), each = 15), y = rep(c(5, 9), each = 15))

with_column <- function(name, values) {
  stats::setNames(cbind(values, steps), c(name, names(steps)))
}

test_that("many numbers read as text are an error, in the response too", {
  numbers <- rep(1:15 + 0.5, 2)
  texts <- list(
    sub(".", ",", numbers, fixed = TRUE), replace(numbers, 4, "n/a"),
    as.character(numbers), paste0("$", numbers), paste0(numbers, "%"),
    paste0(floor(numbers), ",000"), paste0(1:30, ",5"),
    format(as.Date("2024-01-01") + 1:30), paste0(rep(1:15, 2), "/01/2024"),
    paste(rep(1:15, 2), "Mar 2024"), paste0("March ", 1:30, ", 2024"),
    paste(numbers, "kg"), paste0(1:30, "\u5143")
  )
  for (text in texts) {
    data <- with_column("price", text)
    expect_refused(y ~ ., data, class = "dtree_error_text", regexp = "`price`")
    expect_error(dtree(price ~ x, data), "`price`", class = "dtree_error_text")
    fit <- exact_tree(y ~ factor(price), data)
    expect_setequal(fit$schema$predictors$levels[[1]], text)
  }
})

test_that("a few are categories, with a message unless they are plain codes", {
  expect_silent(exact_tree(y ~ ., with_column("code", c("1", "2", "3"))))
  expect_silent(exact_tree(y ~ ., with_column("band", c("1-5", "6-9", "10+"))))
  expect_message(
    exact_tree(y ~ ., with_column("size", c("1,5", "2,5", "n/a"))),
    class = "dtree_message_text"
  )
})

test_that("identifiers are left out of the dot, and kept when named", {
  identifiers <- list(
    name = paste0("person ", 1:30), name = factor(c(1:29, 1)),
    account = sprintf("%05d", 1:30 * 7), id = 1:30, X = 0:29, ...1 = 30:1 + 0,
    customer_id = 101:130, ID = c(2:30, 1L), V1 = 1:30
  )
  identifiers[["\u7f16\u53f7"]] <- 1:30
  for (i in seq_along(identifiers)) {
    data <- with_column(names(identifiers)[[i]], identifiers[[i]])
    for (learner in exact_learners) {
      expect_message(
        fit <- learner(y ~ ., data),
        class = "dtree_message_identifier"
      )
      expect_identical(predictor_names(fit), "x")
    }
  }
  for (id in identifiers[c(1, 4)]) {
    fit <- expect_silent(exact_tree(y ~ . + id, with_column("id", id)))
    expect_identical(predictor_names(fit), c("id", "x"))
  }
})

test_that("row numbers are known in a sample of the rows", {
  data <- with_column("X", 1:30)
  expect_message(exact_tree(y ~ ., data[c(3, 20, 9, 28), ]), "`X`")
  expect_message(exact_tree(y ~ ., data, subset = X %% 3 == 0), "`X`")
})

test_that("columns that only resemble identifiers are kept", {
  ordinary <- list(
    year = 1991:2020, x1 = 1:30, id = rep(1:15, 2), X = 1:30 / 2, paid = 1:30,
    seat = paste0(1:15, LETTERS[1:3]), dose = c("10 mg", "20 mg"),
    grade = ordered(1:30), city = factor(rep(1:3, 10), 1:100)
  )
  for (name in names(ordinary)) {
    fit <- expect_silent(exact_tree(y ~ ., with_column(name, ordinary[[name]])))
    expect_identical(predictor_names(fit), c(name, "x"))
  }
  table <- data.frame(g = letters, n = 5, y = 1:26)
  fit <- expect_silent(exact_tree(y ~ ., table, counts = n))
  expect_identical(predictor_names(fit), "g")
})

test_that("blank and padded text is kept, with a message", {
  data <- frame_of(x = c("a", " a", ""), y = c(1, 2, 3))
  expect_message(exact_tree(y ~ x, data), class = "dtree_message_spaces")
  suppressMessages(expect_learnt(data))
})

test_that("messages about text name the values and the cure", {
  fit_with <- function(name, values) dtree(y ~ ., with_column(name, values))
  expect_snapshot({
    said(fit_with("price", paste0(1:30, ",5")))
    said(fit_with("price", c(1:29, "n/a")))
    said(fit_with("day", format(as.Date("2024-01-01") + 1:30)))
    said(fit_with("size", c("1,5", "2,5")))
    said(fit_with("id", 1:30))
    said(fit_with("{town}", c("Oslo", "Oslo ", "")))
  })
})
