test_that("the textbook tables have their books' rows and classes", {
  classes <- function(data) c(table(data[[ncol(data)]]))
  expect_identical(classes(weather), c(yes = 9L, no = 5L))
  expect_identical(classes(loan), c(yes = 9L, no = 6L))
  expect_identical(classes(watermelon), c(yes = 8L, no = 9L))
  expect_identical(weather_numeric[c(1, 4, 5)], weather[c(1, 4, 5)])
  expect_identical(watermelon_numeric[names(watermelon)], watermelon)
  gaps <- is.na(watermelon_missing)
  expect_identical(sum(gaps), 13L)
  expect_identical(watermelon_missing[!gaps], watermelon[!gaps])
})

test_that("they give their books' information gains", {
  entropy <- function(y) {
    shares <- table(droplevels(y)) / length(y)
    -sum(shares * log2(shares))
  }
  gains <- function(data) {
    y <- data[[ncol(data)]]
    gain <- function(x) entropy(y) - mean(tapply(y, x, entropy)[x])
    unname(vapply(data[-ncol(data)], gain, 0))
  }
  near <- function(data, book) expect_lt(max(abs(gains(data) - book)), 0.0015)
  near(weather, c(0.246, 0.029, 0.151, 0.048))
  near(loan, c(0.083, 0.324, 0.420, 0.363))
  near(watermelon, c(0.109, 0.143, 0.141, 0.381, 0.289, 0.006))
})

test_that("the Chinese tables differ only in their words", {
  pairs <- list(
    list(loan, loan_zh), list(watermelon, watermelon_zh),
    list(watermelon_missing, watermelon_missing_zh),
    list(watermelon_numeric, watermelon_numeric_zh)
  )
  for (pair in pairs) {
    codes <- lapply(pair, function(data) unname(data.matrix(data)))
    expect_identical(codes[[2]], codes[[1]])
    words <- c(names(pair[[2]]), unlist(lapply(pair[[2]], levels)))
    expect_identical(unique(Encoding(words)), "UTF-8")
  }
})
