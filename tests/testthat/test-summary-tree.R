test_that("summaries print each part that applies", {
  expect_snapshot(summary(dtree(Species ~ ., iris)))
  expect_snapshot(summary(dtree(
    Ozone ~ ., airquality,
    missing = "surrogate", max_depth = 2, prune = "none"
  )))
  expect_snapshot(summary(
    dtree(Survived ~ ., data.frame(Titanic), counts = Freq, algorithm = "chaid")
  ))
  expect_snapshot(summary(dtree(y ~ x, data.frame(y = "a", x = 1:5 / 2))))
})

test_that("training scores are those of dt_evaluate()", {
  data <- gappy_frame(2, classes = 3)
  trees <- every_tree(data)
  for (fit in trees[names(trees) != "member"]) {
    expect_equal(summary(fit)$metrics, dt_evaluate(fit, data)$metrics)
  }
  expect_null(summary(trees$member)$metrics)
})

test_that("a surrogate's agreement is the share of rows that it matches", {
  fit <- dtree(mpg ~ ., mtcars, missing = "surrogate", max_depth = 1)
  surrogates <- summary(fit)$surrogates
  holds <- function(text) eval(str2lang(text), mtcars)
  first <- holds(surrogates$instead_of[1])
  agreement <- vapply(surrogates$condition, function(text) {
    mean(holds(text) == first)
  }, 0, USE.NAMES = FALSE)
  larger <- max(mean(first), 1 - mean(first))
  expect_gt(length(agreement), 2)
  expect_equal(surrogates$agreement, agreement)
  expect_equal(surrogates$adjusted, (agreement - larger) / (1 - larger))
})

test_that("CHAID's test is the one that chisq.test() makes", {
  people <- data.frame(Titanic)
  fit <- dtree(Survived ~ ., people, counts = Freq, algorithm = "chaid")
  test <- chisq.test(xtabs(Freq ~ Sex + Survived, people), correct = FALSE)
  root <- summary(fit)$splits[1, ]
  expect_equal(root$statistic, unname(test$statistic))
  expect_equal(log(root$p_value), log(test$p.value))
})

test_that("settings that are switched off or named are listed", {
  settings <- function(...) paste(printed(summary(dtree(...))), collapse = " ")
  expect_match(
    settings(play ~ ., weather, algorithm = dt_c45(raise = FALSE)),
    "raise = FALSE"
  )
  expect_match(
    settings(mpg ~ ., mtcars, monotone = c(wt = -1)), "monotone = c(wt = -1)",
    fixed = TRUE
  )
})

test_that("long tables are cut short, and say so", {
  parts <- summary(chain_tree(50))
  expect_output(print(parts, max_rows = 4), "and 46 more rows")
  expect_error(print(parts, max_rows = 0), "max_rows", class = "dtree_error")
})
