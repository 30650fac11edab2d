test_that("each algorithm's tree prints as an outline", {
  expect_snapshot(dtree(Species ~ ., iris))
  expect_snapshot(dtree(play ~ ., weather, algorithm = "c45"))
  expect_snapshot(dtree(play ~ ., weather, algorithm = "id3"))
  expect_snapshot(
    dtree(Survived ~ ., data.frame(Titanic), counts = Freq, algorithm = "chaid")
  )
  expect_snapshot(dtree(Species ~ ., iris, algorithm = dt_cart(oblique = TRUE)))
  expect_snapshot(dtree(mpg ~ ., mtcars, criterion = "mae", max_depth = 1))
})

test_that("the route of missing values is shown for each method", {
  data <- data.frame(
    x = c(1:12, NA, NA, NA), z = c(1:12, 2, 3, 11) / 2,
    y = rep(c(1, 5, 1), c(6, 6, 3)) + 1:15 / 100
  )
  grow <- function(method, formula = y ~ x) {
    dtree(formula, data, missing = method, max_depth = 1, prune = "none")
  }
  expect_snapshot({
    grow("learn")
    grow("surrogate", y ~ x + z)
    grow("fractional")
    grow("impute")
  })
})

test_that("notes say why the figures differ from plain counts", {
  cars <- transform(mtcars, am = factor(am, labels = c("auto", "manual")))
  costs <- matrix(c(0, 5, 1, 0), 2, dimnames = rep(list(levels(cars$am)), 2))
  expect_snapshot(dtree(
    am ~ wt, cars,
    weights = hp, costs = costs, shrink = 5, max_depth = 1, prune = "none"
  ))
  notes <- function(fit) paste(format(fit), collapse = " ")
  expect_match(
    notes(dtree(Species ~ ., iris, prune = "reduced_error", validation = 0.2)),
    "30 rows were held out"
  )
  expect_match(notes(dtree(Ozone ~ ., airquality)), "37 rows were left out")
  expect_match(notes(dtree(am ~ wt, mtcars)), "use factor(am)", fixed = TRUE)
  expect_match(
    notes(dt_tree(dboost(mpg ~ ., mtcars, trees = 1))), "addition to the"
  )
})

test_that("a bare root says why it did not split", {
  reason <- function(formula, data, ...) {
    lines <- format(dtree(formula, data, ...))
    sub(".*no splits: ", "", paste(lines, collapse = " "))
  }
  even <- data.frame(x = 1:40 / 2, same = 1, y = c("a", "b"), one = "a")
  expect_match(reason(y ~ x, even[1, ]), "only one row")
  expect_match(reason(one ~ x, even), "same response")
  expect_match(reason(y ~ same, even), "constant")
  expect_match(reason(y ~ x, even, max_depth = 0), "`max_depth` is 0")
  expect_match(reason(y ~ x, even, max_leaves = 1), "`max_leaves` \\(1\\)")
  expect_match(reason(y ~ x, even, min_split = 41), "`min_split` \\(41\\)")
  expect_match(reason(y ~ x, even, min_gain = 0.4), "`min_gain`")
  expect_match(reason(y ~ x, even, algorithm = "chaid"), "significantly")
  expect_match(reason(y ~ x, even), "pruning removed")
  rare <- data.frame(x = rep(c("u", "v"), each = 10), y = 1:20 <= 3)
  expect_match(reason(y ~ x, rare, algorithm = "c45"), "number of errors")
})

test_that("a large tree is folded, and any part can be shown", {
  fit <- dtree(Ozone ~ ., airquality, prune = "none")
  expect_snapshot({
    print(fit, max_leaves = 4)
    print(fit, node = 2, max_depth = 1)
  })
  for (most in c(1, 2, 7, 20)) {
    lines <- format(fit, max_leaves = most)
    folded <- regmatches(lines, regexpr("(?<=\\(\\+)\\d+", lines, perl = TRUE))
    ends <- length(folded) + sum(grepl(" * ", lines, fixed = TRUE))
    expect_equal(ends, most)
  }
})

test_that("a node with very many branches shows its largest", {
  data <- data.frame(g = rep(letters, 1:26), y = rep(1:26 %% 2 == 0, 1:26))
  expect_snapshot(print(dtree(y ~ g, data, algorithm = "id3"), max_leaves = 3))
})

test_that("many levels wrap between levels, and the rest are counted", {
  data <- data.frame(state = rep(state.name, 3), y = rep(1:50 %% 2 * 5, 3))
  expect_snapshot(dtree(y ~ state, data))
  lines <- format(dtree(y ~ state, data), max_levels = Inf)
  for (name in state.name) expect_match(lines, name, all = FALSE)
})

test_that("a deep chain prints in lines of bounded width", {
  fit <- chain_tree(2000)
  lines <- format(fit, max_leaves = Inf)
  expect_length(lines, 4 + 3999)
  expect_lte(max(nchar(lines)), 80)
  expect_match(lines[length(lines)], "[1999] x > 2000", fixed = TRUE)
  expect_snapshot(print(fit, max_leaves = 10))
})

test_that("printouts fit a narrow console", {
  local_reproducible_output(width = 50)
  expect_lte(max(nchar(format(dtree(Species ~ ., iris)))), 50)
  expect_snapshot(dtree(Species ~ ., iris))
})

test_that("odd names and levels stay text", {
  expect_snapshot(odd_tree(max_leaves = 4))
})

test_that("a class with no name is quoted", {
  data <- data.frame(x = 1:20 / 2, y = factor(rep(c("", "b"), each = 10)))
  fit <- suppressMessages(dtree(y ~ x, data))
  expect_output(print(fit), "* \"\"", fixed = TRUE)
  expect_output(print(dt_rules(fit)), "then y = \"\"")
  expect_output(print(dt_explain(fit, data[1, ])), "predicts \"\", with")
  expect_output(print(summary(fit)), "P(\"\")", fixed = TRUE)
})

test_that("wide characters line up", {
  skip_if_not(l10n_info()[["UTF-8"]])
  data <- data.frame(
    x = rep(c("\u9752\u7eff", "a"), 6), y = rep(c("\u662f", "no"), 6)
  )
  lines <- utils::tail(format(dtree(y ~ x, data)), 4)
  expect_match(lines, "x = \u9752\u7eff", all = FALSE)
  expect_length(unique(nchar(lines, "width")), 1)
})

test_that("no option changes the numbers that are printed", {
  fit <- dtree(Ozone ~ ., airquality, missing = "fractional")
  show <- function() {
    lapply(list(
      fit, summary(fit), dt_rules(fit), dt_importance(fit),
      dt_explain(fit, airquality[5:6, ])
    ), printed)
  }
  usual <- show()
  withr::local_options(OutDec = ",", scipen = -5, digits = 3)
  expect_identical(show(), usual)
})

test_that("every kind of tree prints a line per node, within the console", {
  for (classes in c(0, 3)) {
    for (fit in every_tree(gappy_frame(1, classes))) {
      lines <- format(fit, max_leaves = Inf)
      numbered <- grep("^ +\\d+  ", lines, value = TRUE)
      expect_identical(
        as.integer(substr(numbered, 1, 4)), dt_nodes(fit)$node
      )
      expect_lte(max(nchar(c(lines, printed(summary(fit))))), 80)
    }
  }
})

test_that("print() returns its tree invisibly and checks its arguments", {
  fit <- dtree(Species ~ ., iris)
  expect_output(expect_identical(expect_invisible(print(fit)), fit))
  expect_error(print(fit, maxdepth = 1), "max_depth", class = "dtree_error")
  expect_error(print(fit, node = 99), "node", class = "dtree_error")
  expect_error(print(fit, max_leaves = 0), "max_leaves", class = "dtree_error")
  expect_error(print(fit, digits = "a"), "digits", class = "dtree_error")
})
