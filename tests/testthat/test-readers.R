# One table, as each reader gives it back from a file.

shops <- withr::with_seed(1, {
  n <- 60
  table <- data.frame(
    sample(c("Z\u00fcrich", "\u5317\u4eac", "S\u00e3o Paulo"), n, TRUE),
    sample(100:999, n) / 100, sample(c(TRUE, FALSE), n, TRUE), NA
  )
  names(table) <- c("\u57ce\u5e02", "pr\u00e9cio", "open", "note")
  table$sales <- 10 * match(table[[1]], unique(table[[1]])) + 3 * table$open +
    round(table[[2]])
  table[[1]][c(3, 20)] <- NA
  table[[2]][c(5, 30)] <- NA
  table
})

# The table's cells as text, after `edit`, in a temporary file.
local_shops_file <- function(edit = identity, sep = ",", dec = ".", na = "NA",
                             encoding = "UTF-8", envir = parent.frame()) {
  cells <- vapply(shops, as.character, character(nrow(shops)))
  cells[, 2] <- chartr(".", dec, cells[, 2])
  cells <- rbind(names(shops), edit(replace(cells, is.na(cells), na)))
  path <- withr::local_tempfile(fileext = ".csv", .local_envir = envir)
  lines <- paste0(apply(cells, 1, paste, collapse = sep), "\n", collapse = "")
  writeBin(iconv(lines, "UTF-8", encoding, toRaw = TRUE)[[1]], path)
  path
}

csv_readers <- function(semicolons = FALSE) {
  testthat::skip_if_not_installed("readr")
  testthat::skip_if_not_installed("data.table")
  base <- if (semicolons) utils::read.csv2 else utils::read.csv
  readr <- if (semicolons) readr::read_csv2 else readr::read_csv
  list(
    base = function(path) base(path, check.names = FALSE, encoding = "UTF-8"),
    readr = function(path) suppressMessages(readr(path, progress = FALSE)),
    fread = function(path) {
      dec <- if (semicolons) "," else "."
      data.table::fread(path, dec = dec, encoding = "UTF-8", nThread = 1)
    }
  )
}

expect_shops_model <- function(data) {
  names(data) <- names(shops)
  for (learner in c(dtree, exact_learners[-1])) { # nolint: object_usage_linter.
    expected <- learner(sales ~ ., shops)
    fit <- testthat::expect_silent(learner(sales ~ ., data))
    testthat::expect_identical(model_trees(fit), model_trees(expected))
    testthat::expect_identical(predict(fit, data), predict(expected, data))
    testthat::expect_identical(predict(fit, shops), predict(expected, shops))
  }
}

test_that("every reader gives the same model of a clean file", {
  for (read in csv_readers()) {
    expect_identical(names(read(local_shops_file())), names(shops))
    expect_shops_model(read(local_shops_file()))
  }
  for (read in csv_readers(semicolons = TRUE)) {
    expect_shops_model(read(local_shops_file(sep = ";", dec = ",")))
  }
})

test_that("blank cells and empty rows are missing, or are pointed out", {
  path <- local_shops_file(function(cells) rbind("", cells, "", ""), na = "")
  readers <- csv_readers()
  expect_shops_model(readers$readr(path))
  for (read in readers[c("base", "fread")]) {
    expect_message(dtree(sales ~ ., read(path)), class = "dtree_message_spaces")
  }
  expect_shops_model(utils::read.csv(
    path,
    na.strings = c("", "NA"), check.names = FALSE, encoding = "UTF-8"
  ))
})

test_that("stray spaces are trimmed by the reader, or are pointed out", {
  path <- local_shops_file(function(cells) {
    cells[7:9, ] <- paste0(cells[7:9, ], " ")
    cells[, 4] <- "NA"
    cells
  })
  readers <- csv_readers()
  for (read in readers[c("readr", "fread")]) expect_shops_model(read(path))
  padded <- readers$base(path)
  expect_message(dtree(sales ~ ., padded), class = "dtree_message_spaces")
  expect_warning(predict(dtree(sales ~ ., shops), padded), "only in spaces")
})

test_that("marks that turn numbers into text are errors that show them", {
  marked <- local_shops_file(function(cells) replace(cells, cbind(9, 2), "n/a"))
  for (read in csv_readers()) {
    expect_error(dtree(sales ~ ., read(marked)), "\"n/a\"")
    expect_error(predict(dtree(sales ~ ., shops), read(marked)), "\"n/a\"")
  }
  commas <- local_shops_file(sep = ";", dec = ",")
  data <- utils::read.csv(commas, sep = ";", encoding = "UTF-8")
  expect_error(dtree(sales ~ ., data), "decimal commas")
})

test_that("a wrong separator or encoding is named", {
  semicolons <- local_shops_file(sep = ";")
  for (read in csv_readers()[c("base", "readr")]) {
    expect_error(dtree(sales ~ ., read(semicolons)), "separator")
  }
  chinese <- local_shops_file(encoding = "GB18030")
  expect_error(dtree(sales ~ ., csv_readers()$base(chinese)), "encoding")
})

test_that("the row names that write.csv() adds are left out", {
  path <- withr::local_tempfile(fileext = ".csv")
  utils::write.csv(iris, path)
  for (read in c(csv_readers(), utils::read.csv)) {
    expect_message(
      fit <- dtree(Species ~ ., read(path)),
      class = "dtree_message_identifier"
    )
    expect_identical(fit$tree, dtree(Species ~ ., iris)$tree)
  }
})

test_that("dates from one reader are predicted as from another", {
  path <- withr::local_tempfile(fileext = ".csv")
  days <- data.frame(day = as.Date("2024-02-20") + 0:19, y = 0:19 %/% 10)
  utils::write.csv(days, path, row.names = FALSE)
  tables <- lapply(csv_readers(), function(read) read(path))
  expect_error(dtree(y ~ day, tables$base), "as.Date")
  for (training in tables[c("readr", "fread")]) {
    for (new in tables) expect_learnt(training, new, days$y)
  }
})

test_that("SPSS and Stata files give the same model", {
  skip_if_not_installed("haven")
  path <- withr::local_tempfile()
  data <- shops
  data[[1]] <- factor(data[[1]], text_levels(data[[1]]))
  data$open <- factor(data$open)
  haven::write_sav(data, path)
  expect_shops_model(haven::as_factor(haven::read_sav(path)))
  haven::write_dta(data, path)
  expect_shops_model(haven::as_factor(haven::read_dta(path)))
  coded <- haven::read_dta(path)
  expect_equal(predict(exact_tree(sales ~ ., coded), coded), shops$sales)
  expect_error(
    predict(dtree(sales ~ ., shops), coded),
    class = "dtree_error_type"
  )
})

test_that("Excel sheets give the same model", {
  skip_if_not_installed("readxl")
  for (file in c("datasets.xlsx", "datasets.xls")) {
    read <- function(sheet) {
      readxl::read_excel(readxl::readxl_example(file), sheet)
    }
    expect_identical(
      dtree(mpg ~ ., read("mtcars"))$tree, dtree(mpg ~ ., mtcars)$tree
    )
    expect_identical(
      dtree(weight ~ ., read("chickwts"))$tree, dtree(weight ~ ., chickwts)$tree
    )
  }
  deaths <- readxl::readxl_example("deaths.xlsx")
  people <- readxl::read_excel(deaths, range = "A5:F15")
  expect_message(fit <- exact_tree(Age ~ ., people), "`Name`")
  people$`Date of birth` <- as.Date(people$`Date of birth`)
  expect_equal(predict(fit, people), people$Age)
  titled <- suppressMessages(readxl::read_excel(deaths))
  expect_error(dtree(Age ~ ., titled), "above the header")
})
