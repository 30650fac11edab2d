# A tree with a leaf for each row.
memorise <- function(x, y = seq_len(nrow(x)), ...) {
  suppressMessages(dtree(
    x, y,
    prune = "none", min_split = 2, min_leaf = 1, ...
  ))
}

awkward_text <- c(
  "it's", "say \"so\"", "back`tick", "ends\\", "\\'", "a\\nb", "a\nb", "a\r\nb",
  "tab\t", "-- no", "/* no", "*/", "// no", "#", "??/", "???=", "%s %d", "{x}",
  "${x}", "$$", ":name", "@", ";", "", " ", "a", "A", "a ", "NA", "NULL",
  "\u597d\u74dc", "\u574f\u74dc", "\u00e9", "e", "\U1F332", "\U1F333",
  "\u202eflip", "<b>&amp;", "\\N", iconv("\u00fc", "UTF-8", "latin1")
)

test_targets("any level or class stays text", function(expect) {
  rows <- data.frame(x = rep(awkward_text, 3L), y = rep(rev(awkward_text), 3L))
  new <- data.frame(x = c(awkward_text, "A ", "\u00c9", "\U1F334", NA))
  for (algorithm in c("cart", "id3")) {
    fit <- memorise(rows["x"], rows$y, algorithm = algorithm)
    expect_identical(as.character(predict(fit, rows)), enc2utf8(rows$y))
    expect(fit, new, "class")
  }
})

test_targets("any column name stays a name", function(expect) {
  names <- c(
    "it's", "say \"so\"", "back`tick", "ends\\", "*/ -- /*", "??/", "%s", "@",
    "\u597d\u74dc", "\u574f\u74dc", "a b", "a.b", "select", "x", "i", "data",
    "c", "line\nbreak", "input_count", "1st"
  )
  rows <- stats::setNames(as.data.frame(diag(21L)[, -21L]), names)
  fit <- memorise(rows)
  expect_length(model_used(fit), length(names))
  expect(fit, rows)
})

test_that("settings for backslashes change nothing", {
  rows <- data.frame(x = rep(awkward_text, 3L), y = rep(rev(awkward_text), 3L))
  fit <- memorise(rows["x"], rows$y, algorithm = "id3")
  settings <- c(
    postgres = "SET standard_conforming_strings = off;",
    mysql = "SET sql_mode = 'NO_BACKSLASH_ESCAPES,ANSI_QUOTES';"
  )
  for (engine in names(settings)) {
    run <- server_runner(engine, setting = settings[[engine]])
    expect_export(run, fit, rows, "class")
  }
})

test_targets("cuts separate neighbouring doubles", function(expect) {
  set.seed(1)
  x <- c(rnorm(60L) * 10^runif(60L, -305, 305), runif(30L), 0.1, 1e-310, 2^53)
  x <- c(x, x * (1 + 2^-52), 0, 5e-324, 1e308, 1.6e308, 20200101, 20200102)
  rows <- data.frame(x = unique(c(x, c(-1, 1) * .Machine$double.xmax)))
  fit <- memorise(rbind(rows, Inf, -Inf))
  expect_identical(sum(fit$tree$branches == 0L), nrow(rows) + 2L)
  expect(fit, rbind(rows, Inf, -Inf, NA), "node")
})

test_targets("missing values can have their own branch", function(expect) {
  rows <- data.frame(x = rep(c(1, 2, NA), 20L), y = rep(c(0, 0, 1), 20L))
  new <- data.frame(x = c(1, 3, NA, NaN, Inf, -Inf))
  expect(dtree(y ~ x, data = rows), new)
  expect(dtree(y ~ x, data = rows, algorithm = "chaid"), new)
})

test_targets("large margins neither overflow nor underflow", function(expect) {
  for (rows in list(iris, droplevels(iris[51:150, ]))) {
    fit <- dboost(Species ~ ., data = rows, trees = 2)
    fit$trees[[1L]]$value <- fit$trees[[1L]]$value * 2e4
    expect_gt(max(abs(predict(fit, rows, type = "link"))), 800)
    expect(fit, rows)
  }
})

test_targets("softmax takes two classes and a threshold", function(expect) {
  rows <- droplevels(iris[51:150, ])
  fit <- dboost(Species ~ ., data = rows, trees = 9, loss = "softmax")
  expect(fit, rows)
  expect(fit, rows, "class", threshold = 0.7)
})

set.seed(1)
term_rows <- data.frame(
  a = round(rnorm(80L), 1L), b = sample(0:6, 80L, TRUE), y = rnorm(80L),
  g = sample(letters[1:4], 80L, TRUE), day = .Date(sample(900L, 80L))
)
new_term_rows <- rbind(term_rows, data.frame(
  a = c(NA, NaN, Inf, -Inf, 0, -1, 0, 1), b = c(1L, 1L, 0L, 9L, 0L, 0L, NA, 0L),
  y = 0, g = c("z", NA), day = .Date(NA_real_)
))

expect_terms <- function(expect, terms) {
  for (term in terms) {
    fit <- suppressWarnings(dtree(
      reformulate(term, "y"),
      data = term_rows, prune = "none"
    ))
    expect_gt(length(model_used(fit)), 0L)
    expect(fit, new_term_rows)
  }
}

test_targets("formula terms are computed exactly", function(expect) {
  expect_terms(expect, c(
    "log(a) + sqrt(b) + log1p(a) + exp(a / 3)", "log(b, 3) + log10(a * b)",
    "I(a * b - 1) + I(a^2) + abs(-a) + I(b / 4)", "scale(a) + I(a - mean(a))",
    "factor(b) + as.factor(g)", "I(a > b) + I(b == 2) + is.na(a)",
    "as.numeric(day) + ordered(b)"
  ))
})

test_targets("division by zero gives what it does in R", function(expect) {
  expect_terms(expect, "I(a / b)")
}, setdiff(export_targets, "MariaDB"))

test_targets("cuts move inside a function to the last bit", function(expect) {
  fit <- suppressWarnings(dtree(y ~ log(a), data = term_rows, prune = "none"))
  edge <- exp(fit$tree$cut[is.finite(fit$tree$cut)])
  expect(fit, data.frame(a = c(outer(edge, 1 + -4:4 * 2^-53))), "node")
})

test_targets("R code computes any term", function(expect) {
  twice <- function(x) 2 * x
  expect_terms(expect, c(
    "poly(a, 2)", "sin(a) + as.integer(factor(g, letters)) + months(day)",
    "cut(a, c(-9, 0, 1, 9)) + I(g == 'a')"
  ))
  expect(dtree(y ~ twice(a), data = term_rows, prune = "none"), new_term_rows)
}, "R")

test_that("a term that a target cannot compute is an error that names it", {
  terms <- c(
    "poly(a, 2)", "sin(a)", "I(log(b) + a)", "I(a^3)", "factor(a)",
    "log(b, 0.5)", "factor(b, labels = letters[1:7])", "I(g == 'a')",
    "months(day)"
  )
  for (term in terms) {
    fit <- dtree(reformulate(term, "y"), data = term_rows, prune = "none")
    for (format in c("sql", "c")) {
      expect_error(
        dt_export(fit, format), substr(term, 1L, 5L),
        fixed = TRUE, class = "dtree_error_export"
      )
    }
  }
  fit <- dtree(y ~ I(a / b), data = term_rows, prune = "none")
  expect_error(dt_export(fit, dialect = "mysql"), class = "dtree_error_export")
})
