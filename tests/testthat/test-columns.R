test_that("text, logical values and factors are categories matched by label", {
  y <- c(1, 5, 1, 9)
  text <- c("b", "a", "b", "C")
  new <- list(
    c("C", "a"), factor(c("C", "a"), c("unused", "a", "C")), I(c("C", "a"))
  )
  for (x in list(text, factor(text, c("b", "C", "a")), I(text))) {
    for (values in new) {
      expect_learnt(frame_of(x = x, y = y), frame_of(x = values), c(9, 5))
    }
  }
  flags <- frame_of(x = c(TRUE, FALSE, NA), y = c(1, 2, 3))
  expect_learnt(flags)
  expect_learnt(flags, frame_of(x = c("FALSE", "TRUE")), c(2, 1))
})

test_that("the order of text levels does not depend on the locale", {
  data <- frame_of(x = c("b", "\u00e9", "B", "a", "Z"), y = 1:5)
  for (locale in c("C", Sys.getlocale("LC_CTYPE"))) {
    fit <- withr::with_collate(locale, exact_tree(y ~ x, data))
    expect_identical(
      fit$schema$predictors$levels[[1]], c("B", "Z", "a", "b", "\u00e9")
    )
  }
})

test_that("a rare level in a long column is found", {
  x <- replace(rep(c("m", "n"), 3000), c(2, 3, 5), c("a", NA, "z"))
  column <- learn_column(x, "x")
  expect_identical(column$levels, c("a", "m", "n", "z"))
  expect_identical(column$levels[column$values], x)
})

test_that("an ordered factor is split in its training order", {
  sizes <- c("small", "medium", "large")
  data <- frame_of(x = ordered(sizes, sizes), y = c(0, 10, 1))
  stump <- exact_tree(y ~ x, data, max_depth = 1)
  expect_equal(predict(stump, data), c(0, 5.5, 5.5))
  expect_learnt(data, frame_of(x = ordered(sizes, rev(sizes))))
})

test_that("dates, times, durations and wrapped numbers keep their values", {
  y <- c(1, 1, 2, 2)
  steps <- c(0, 1, 3, 4)
  kinds <- list(
    as.Date("2024-02-27") + steps, .Date(19780L + as.integer(steps)),
    as.POSIXct("2024-01-01", "Asia/Tokyo") + steps,
    as.POSIXlt(as.POSIXct("2024-01-01", "UTC") + steps),
    as.difftime(steps, units = "hours"), I(steps), scale(steps), ts(steps),
    array(steps)
  )
  for (x in kinds) {
    expect_learnt(frame_of(y = y, x = x))
    fit <- exact_tree(y ~ x, frame_of(y = y, x = x), subset = 2:4)
    expect_equal(tree_splits(fit$tree)$low, as.double(x[2]))
  }
})

test_that("dates, times and durations print as such", {
  condition <- function(x) {
    dt_nodes(exact_tree(y ~ x, frame_of(x = x, y = 1:2)))$condition[[2]]
  }
  expect_match(condition(as.Date("2024-02-28") + 0:1), "2024-02-28$")
  expect_match(
    condition(as.POSIXct("2024-01-01 09:00", "Asia/Tokyo") + c(0, 120)),
    "2024-01-01 09:01:00 JST$"
  )
  expect_match(condition(as.difftime(1:2, units = "hours")), "1.5 hours$")
})

test_that("integer64 columns have their true values", {
  skip_if_not_installed("bit64")
  x <- bit64::as.integer64(c("-5000000000", "-1", "7000000000", NA))
  data <- frame_of(x = x, y = c(1, 2, 3, 4))
  expect_learnt(data)
  expect_learnt(data, frame_of(x = c(-4e9, 0, 6e9)), c(1, 2, 3))
  expect_learnt(frame_of(x = 1:3, y = x[1:3]), expected = c(-5e9, -1, 7e9))
  ids <- frame_of(id = bit64::as.integer64(1:4), y = 1:4)
  expect_message(dtree(y ~ ., ids), class = "dtree_message_identifier")
  huge <- bit64::as.integer64(c("9007199254740992", "9007199254740993"))
  expect_refused(y ~ x, frame_of(x = huge, y = 1:2), regexp = "too large")
})

test_that("labelled codes are numbers that print with their labels", {
  skip_if_not_installed("haven")
  x <- haven::labelled_spss(
    c(1, 2, 99, NA), c(male = 1, female = 2, refused = 99),
    na_values = 99
  )
  data <- frame_of(x = x, y = c(1, 2, 2, 2))
  expect_learnt(data)
  fit <- exact_tree(y ~ x, data)
  expect_identical(tree_splits(fit$tree)$unknown, 2)
  expect_match(dt_nodes(fit)$condition[[2]], "(male | female)", fixed = TRUE)
  recoded <- frame_of(x = haven::labelled(1, c(female = 1, male = 2)))
  expect_error(predict(fit, recoded), "other codes", class = "dtree_error_type")
  expect_message(exact_tree(x ~ y, data), "as_factor")
})

test_that("a level that is NA is missing, and the text \"NA\" is not", {
  column <- learn_column(addNA(factor(c("NA", NA, "a"), c("NA", "a"))), "x")
  expect_identical(column$levels, c("NA", "a"))
  expect_identical(column$values, c(1L, NA, 2L))
  expect_learnt(frame_of(x = c("NA", NA, "a"), y = c(1, 2, 3)))
})

test_that("a matrix column gives a predictor for each of its columns", {
  m <- cbind(a = c(1, 1, 2, 2), b = c(1, 2, 1, 2))
  data <- frame_of(m = m, y = c(1, 2, 4, 8))
  expect_identical(predictor_names(exact_tree(y ~ ., data)), c("m[a]", "m[b]"))
  expect_learnt(data)
  expect_learnt(data, frame_of(m = m[, 2:1]))
  expect_learnt(data, frame_of(m = m[3, , drop = FALSE]), 4)
  fit <- exact_tree(y ~ ., data)
  expect_error(predict(fit, frame_of(m = 1:4)), class = "dtree_error_type")
})

test_that("unusable columns are refused by name, unless left out", {
  unusable <- list(
    list(1, 2), c(1i, 2i), as.raw(1:2), data.frame(a = 1:2),
    array(1:8, c(2, 2, 2)), matrix(list(1, 2, 3, 4), 2)
  )
  for (odd in unusable) {
    data <- frame_of(y = c(1, 2), x = 1:2, odd = odd)
    expect_refused(y ~ ., data, class = "dtree_error_data", regexp = "`odd")
    expect_learnt(data, formula = y ~ . - odd)
  }
})

test_that("any name or level is ordinary text", {
  latin1 <- iconv("caf\u00e9", "UTF-8", "latin1")
  texts <- c(
    "a b", "it's \"so\"", "{stop()}", "\u5929\u6c14", latin1, "NA", "weights",
    "a`b", "%s", "..."
  )
  for (text in texts) {
    data <- frame_of(c(text, "zz"), enc2utf8(c("p", text)))
    names(data) <- c(text, "y")
    expect_learnt(data, expected = factor(data$y, text_levels(data$y)))
    fit <- exact_tree(y ~ ., data)
    expect_identical(dt_nodes(fit)$variable[[1]], enc2utf8(text))
    expect_match(paste(format(fit), collapse = ""), text, fixed = TRUE)
    expect_error(predict(fit, data["y"]), enc2utf8(text), fixed = TRUE)
  }
  mixed <- frame_of(x = c(latin1, "caf\u00e9", "tea"), y = c(1, 3, 9))
  expect_silent(expect_learnt(mixed, expected = c(2, 2, 9)))
  blank <- stats::setNames(frame_of(c("", "a"), c(1, 2)), c("", "y"))
  suppressMessages(expect_learnt(blank))
})

test_that("every output shows such text unchanged", {
  name <- "{x} \u5929\u6c14"
  level <- "100% {caf\u00e9}"
  data <- stats::setNames(frame_of(c(level, "z"), c(1, 2)), c(name, "y"))
  for (learner in exact_learners) {
    fit <- learner(y ~ ., data)
    expect_identical(dt_importance(fit)$variable, name)
    verbs <- model_verbs(fit)
    outputs <- intersect(c("explain", "rules", "splits", "tree"), names(verbs))
    for (verb in verbs[outputs]) {
      shown <- paste(verb(fit, data), collapse = "\n")
      expect_match(shown, enc2native(name), fixed = TRUE)
      expect_match(shown, enc2native(level), fixed = TRUE)
    }
  }
})

test_that("messages about columns say what to do", {
  fit_to <- function(x) dtree(y ~ ., frame_of(y = 1:2, x = x))
  broken <- `Encoding<-`("caf\xe9", "UTF-8")
  expect_snapshot({
    said(fit_to(list(1, 2)))
    said(fit_to(as.complex(1:2)))
    said(fit_to(as.raw(1:2)))
    said(fit_to(c(broken, "tea")))
  })
})
