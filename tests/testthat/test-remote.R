skip_if_not_installed("dbplyr")

remote_table <- function(engine, data, envir = parent.frame()) {
  connection <- local_database(engine, envir)
  DBI::dbWriteTable(connection, "data", with_row_numbers(data))
  dplyr::tbl(connection, "data")
}

test_that("a lazy table is scored as predict() scores its rows", {
  rows <- mixed_rows(200L, 1L)
  models <- suppressMessages(list(
    dtree(mixed_formula("three"), rows, algorithm = "c45"),
    dforest(mixed_formula("amount"), rows, trees = 3, seed = 1),
    dboost(mixed_formula("three"), rows, trees = 2),
    dboost(mixed_formula("two"), rows, trees = 5)
  ))
  for (engine in c("sqlite", "duckdb")) {
    table <- remote_table(engine, rows)
    run <- function(fit, data, type, ...) {
      scored <- predict(fit, table, type = type, ...)
      expect_s3_class(scored, "tbl_lazy")
      scored <- as.data.frame(scored)
      expect_identical(names(scored)[seq_along(rows)], names(rows))
      sql_result(scored[-seq_along(rows)], fit, type)
    }
    for (model in models) expect_export(run, model, rows)
    expect_export(run, models[[4L]], rows, "class", threshold = 0.4)
  }
})

test_that("scoring fits into a pipeline", {
  fit <- dtree(mpg ~ wt, data = mtcars)
  for (engine in c("sqlite", "duckdb")) {
    table <- remote_table(engine, mtcars) |>
      dplyr::filter(am == 1) |>
      dplyr::mutate(wt = wt + 1, prediction = 0) |>
      dplyr::group_by(cyl)
    means <- predict(fit, table) |>
      dplyr::summarise(mean = mean(prediction, na.rm = TRUE)) |>
      dplyr::arrange(cyl) |>
      dplyr::collect()
    rows <- transform(mtcars[mtcars$am == 1, ], wt = wt + 1)
    expected <- tapply(predict(fit, rows), rows$cyl, mean)
    expect_equal(means$mean, as.vector(expected))
  }
})

test_that("levels match numbers in the database, as they do in R", {
  fit <- dtree(mpg ~ cyl, data = transform(mtcars, cyl = factor(cyl)))
  for (engine in c("sqlite", "duckdb")) {
    scored <- predict(fit, remote_table(engine, mtcars))
    expect_identical(dplyr::pull(scored, "prediction"), predict(fit, mtcars))
  }
})

test_that("an absent column, another type or another database is an error", {
  fit <- dtree(mpg ~ wt, data = mtcars)
  expect_error(
    predict(fit, remote_table("duckdb", mtcars["hp"])), "wt",
    class = "dtree_error"
  )
  for (engine in c("sqlite", "duckdb")) {
    expect_error(
      predict(fit, remote_table(engine, data.frame(wt = "heavy"))), "wt",
      class = "dtree_error_type"
    )
  }
  expect_error(
    predict(fit, dbplyr::lazy_frame(wt = 1, con = dbplyr::simulate_oracle())),
    "dt_export",
    class = "dtree_error_export"
  )
})

test_that("a million rows in DuckDB equal predict()", {
  rows <- mixed_rows(2000L, 1L)[c("u", "v", "group", "day", "three")]
  fit <- dtree(three ~ ., data = rows, prune = "none", max_leaves = 40)
  many <- list2DF(lapply(rows[1:4], sample, 1e6, replace = TRUE))
  scored <- predict(fit, remote_table("duckdb", many)) |>
    dplyr::select("row_number", "prediction") |>
    as.data.frame()
  expect_true(identical(sql_result(scored, fit, "class"), predict(fit, many)))
})
