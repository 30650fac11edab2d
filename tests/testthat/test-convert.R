pair <- function(x) `$<-`(data.frame(y = c(1, 2)), "x", x)

test_that("columns are matched by name, and only used ones are needed", {
  data <- data.frame(
    id = c("p", "q", "r", "s"), flat = 1, a = c(1, 1, 2, 2), b = c(1, 2, 1, 2),
    y = c(1, 2, 4, 8)
  )
  new <- frame_of(b = c(2, 1), extra = list(1, 2), a = 1:2, id = c("t", "u"))
  expect_silent(expect_learnt(data, new, c(2, 4), y ~ . - id))
  a <- data$a
  for (learner in exact_learners) {
    fit <- learner(y ~ a + b, data)
    expect_error(predict(fit, data["b"]), "`a`", class = "dtree_error_column")
  }
})

test_that("another type or unit is converted when that is exact", {
  days <- as.Date(c("2024-03-01", "2024-03-02"))
  midnights <- as.POSIXct(format(days), "Asia/Tokyo")
  conversions <- list(
    list(.difftime(1:2, "days"), .difftime(c(35, 37), "hours")),
    list(days, midnights), list(midnights, days), list(days, format(days)),
    list(midnights, `attr<-`(midnights, "tzone", "UTC")),
    list(midnights, as.POSIXlt(midnights)),
    list(c(9, 10), c("9", " 10")), list(c(9, 10), factor(c("9", "10"))),
    list(c(0.5, 1.5), 0:1 * 2L), list(factor(c(10, 5)), c(10, 5)),
    list(factor(c(0.1 + 0.2, 1e5)), c(0.1 + 0.2, 1e5)),
    list(factor(c("TRUE", "FALSE")), c(TRUE, FALSE)),
    list(c(TRUE, FALSE), c("true", "false")), list(c(TRUE, FALSE), 1:0)
  )
  for (conversion in conversions) {
    expect_learnt(pair(conversion[[1]]), pair(conversion[[2]]))
  }
})

test_that("otherwise it is an error that names the column", {
  days <- as.Date(c("2024-03-01", "2024-03-02"))
  noons <- as.POSIXct("2024-03-01 12:00", "UTC") + c(0, 86400)
  mismatches <- list(
    list(days, noons), list(days, as.double(days)), list(c(1, 2), days),
    list(days, c("01/03/2024", "02/03/2024")), list(noons, c("a", "b")),
    list(as.difftime(1:2, units = "days"), c(1, 2)),
    list(c(1, 2), c("1,5", "2")), list(c(1, 2), c(TRUE, FALSE)),
    list(c("a", "b"), 1:2), list(factor(c("1", "01")), c(1, 1)),
    list(c("a", "b"), days), list(.POSIXct(c(0, 1e6), ""), days)
  )
  for (mismatch in mismatches) {
    fit <- exact_tree(y ~ x, pair(mismatch[[1]]))
    expect_error(
      predict(fit, pair(mismatch[[2]])), "`x`",
      class = "dtree_error_type"
    )
  }
})

test_that("a column of NA is missing, whatever its type", {
  kinds <- list(
    c(1, 2, NA), c("a", "b", NA), .Date(c(1, 2, NA)), ordered(c(1, 2, NA)),
    .POSIXct(c(1, 2, NA), "UTC"), c(TRUE, FALSE, NA)
  )
  blanks <- list(NA, NA_character_, NaN, factor(NA), .Date(NA))
  for (x in kinds) {
    fit <- exact_tree(y ~ x, frame_of(x = x, y = c(1, 2, 3)))
    for (blank in blanks) expect_equal(predict(fit, frame_of(x = blank)), 3)
  }
})

test_that("unseen levels are missing, with one warning for all", {
  data <- frame_of(
    a = c("p", "q", NA, "p"), b = c("u", "u", "u", "v"), y = c(1, 2, 3, 9)
  )
  new <- frame_of(a = c("new", "q", "{x}"), b = factor(c("u", "odd", "u")))
  gaps <- frame_of(a = c(NA, "q", NA), b = c("u", NA, "u"))
  for (learner in exact_learners) {
    fit <- learner(y ~ ., data)
    warnings <- capture_warnings(predicted <- predict(fit, new))
    expect_length(warnings, 1)
    expect_identical(predicted, predict(fit, gaps))
    expect_equal(predicted[[1]], 3)
  }
  expect_silent(predict(fit, transform(data, a = factor(a, letters))))
  expect_snapshot(said(predict(fit, new)))
})

test_that("no rows give no results, and empty rows one each", {
  empty <- iris[c(NA_integer_, NA), ]
  for (learner in exact_learners) {
    fit <- learner(Species ~ ., iris)
    expect_identical(predict(fit, iris[0, ]), iris$Species[0])
    expect_identical(dim(predict(fit, iris[0, ], type = "prob")), c(0L, 3L))
    expect_length(predict(fit, iris[0, ], type = "node"), 0)
    prob <- predict(fit, empty, type = "prob")
    expect_equal(rowSums(prob), c(1, 1))
    expect_identical(prob[1, ], prob[2, ])
  }
})

test_that("messages about new data name the column and the values", {
  number <- exact_tree(y ~ x, pair(c(1, 2)))
  date <- exact_tree(y ~ x, pair(.Date(1:2)))
  text <- exact_tree(y ~ x, pair(c("a", "b")))
  classes <- exact_tree(x ~ y, pair(c("a", "b")))
  expect_snapshot({
    said(predict(number, pair(c("1,5", "n/a"))))
    said(predict(number, pair(diag(2))))
    said(predict(date, pair(c(1, 2))))
    said(predict(text, pair(c("a ", ""))))
    said(schema_response(classes$schema, pair(c("a", "c"))))
  })
})

test_that("scoring an x and y model says where the response belongs", {
  fit <- dtree(iris[1:4], iris$Species)
  expect_error(dt_evaluate(fit, iris), "fitted to `x`", class = "dtree_error")
})
