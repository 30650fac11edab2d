fit <- dtree(Species ~ ., data = iris)

test_that("each format gives one string, and a file the same bytes", {
  named <- dtree(watermelon_zh[1:6], watermelon_zh[[7L]], algorithm = "id3")
  path <- tempfile()
  on.exit(unlink(path))
  for (format in c("sql", "c", "r", "dot")) {
    code <- expect_visible(dt_export(named, format))
    expect_true(is_string(code))
    expect_invisible(dt_export(named, format, file = path))
    expect_identical(readBin(path, "raw", 1e6), charToRaw(code))
  }
})

test_that("options for printing numbers change nothing", {
  forest <- dforest(mpg ~ ., data = mtcars, trees = 2, seed = 1)
  export_all <- function() {
    c(
      vapply(c("sql", "c", "r"), dt_export, "", fit = forest),
      dt_export(fit, "dot")
    )
  }
  usual <- export_all()
  old <- options(OutDec = ",", scipen = -9, digits = 3)
  on.exit(options(old))
  expect_identical(export_all(), usual)
})

test_that("wrong arguments are errors that name them", {
  wrong <- list(
    format = list("sas"), dialect = list(dialect = "oracle"),
    table = list(table = NA), table = list(table = character()),
    keep = list(keep = 1), type = list(type = "link"),
    threshold = list(threshold = 0.5), name = list("c", name = "a b"),
    name = list("c", name = "a\n"), dialect = list("r", dialect = "sqlite"),
    type = list("dot", type = "prob"), tabel = list(tabel = "t"),
    file = list(file = tempdir()), file = list(file = ""),
    file = list(file = file.path(tempfile(), "a"))
  )
  for (i in seq_along(wrong)) {
    expect_error(
      do.call(dt_export, c(list(fit), wrong[[i]])), names(wrong)[i],
      class = "dtree_error_argument"
    )
  }
  expect_error(dt_export(iris), "fit", class = "dtree_error_argument")
  fit$tree$variable[1L] <- 99L
  expect_error(dt_export(fit), class = "dtree_error_model")
})

test_that("what needs one tree or one leaf says so", {
  forest <- dforest(Species ~ ., data = iris, trees = 2, seed = 1)
  expect_error(dt_export(forest, "dot"), "dt_tree", class = "dtree_error")
  for (model in list(forest, dtree(Species ~ ., iris, algorithm = "c45"))) {
    expect_error(dt_export(model, type = "node"), class = "dtree_error_export")
  }
})

test_that("two C exports link into one program", {
  files <- tempfile(fileext = c(".c", ".c", ".c", ".exe"))
  on.exit(unlink(files))
  dt_export(fit, "c", name = "first", file = files[1L])
  dt_export(dtree(mpg ~ wt, mtcars), "c", name = "second", file = files[2L])
  writeLines("int main(void) { return 0; }", files[3L])
  expect_length(run_command(c_compiler(), c(files[1:3], "-o", files[4L])), 0L)
  expect_error(
    run_command(c_compiler(), c("-ffast-math -fsyntax-only", files[1L])),
    "fast-math"
  )
})

test_that("R code checks its columns, and never looks in the workspace", {
  score <- eval(str2lang(dt_export(dtree(mpg ~ wt, mtcars), "r")))
  wt <- mtcars$wt
  expect_error(score(mtcars["hp"]), "one column named wt")
  expect_error(score(data.frame(wt = factor(wt))), "must be of class numeric")
  expect_identical(score(as.matrix(mtcars)), score(mtcars))
})

test_that("R code takes blank columns, no rows, and other units", {
  rows <- mixed_rows(200L, 1L)
  models <- suppressMessages(list(
    dtree(mixed_formula("three"), rows, prune = "none"),
    dboost(mixed_formula("three"), rows, trees = 2),
    dboost(mixed_formula("two"), rows, trees = 2)
  ))
  units(rows$wait) <- "mins"
  blank <- as.data.frame(lapply(rows, function(x) NA))
  for (model in models) {
    expect_export(run_r, model, rows)
    expect_export(run_r, model, blank)
    for (type in c("class", "prob")) {
      expect_identical(
        run_r(model, rows[0L, ], type), predict(model, rows[0L, ], type = type)
      )
    }
  }
})

test_that("R code gives terms the training levels and time zone", {
  rows <- mixed_rows(200L, 1L)
  model <- dtree(
    amount ~ as.integer(group) + I(size > "M") + format(time, "%H"), rows,
    prune = "none"
  )
  rows$group <- factor(rows$group, rev(levels(rows$group)))
  rows$size <- as.character(rows$size)
  attr(rows$time, "tzone") <- "UTC"
  expect_export(run_r, model, rows)
})

test_that("R code reads labelled and 64-bit columns", {
  skip_if_not_installed("haven")
  skip_if_not_installed("bit64")
  rows <- data.frame(y = sin(1:60))
  rows$big <- bit64::as.integer64(2^40 + 1:60 %% 7)
  rows$code <- haven::labelled_spss(1:60 %% 9, c(none = 0), na_values = 8)
  rows$word <- haven::labelled(letters[1:60 %% 4 + 1], c(first = "a"))
  expect_export(run_r, dtree(y ~ ., rows, prune = "none"), rows)
})

test_that("R code runs in a process without dtree", {
  skip_if_not_installed("callr")
  scored <- callr::r(
    function(code) list(eval(str2lang(code))(iris), loadedNamespaces()),
    list(dt_export(fit, "r"))
  )
  expect_identical(scored[[1L]], predict(fit, iris))
  expect_false("dtree" %in% scored[[2L]])
})

test_that("code for classes leaves out splits that change no class", {
  grown <- dtree(Species ~ ., data = iris, prune = "none")
  tests <- function(...) lengths(gregexpr("WHEN", dt_export(grown, ...)))
  expect_lt(tests(), tests(type = "node"))
  expect_export(run_r, grown, iris, "class")
})
