fit <- dtree(Species ~ ., data = iris)

test_that("a query adds its columns to the table's, or to those kept", {
  connection <- local_database("sqlite")
  DBI::dbWriteTable(connection, "my `flowers`", iris)
  columns <- function(model, ...) {
    names(DBI::dbGetQuery(connection, dt_export(
      model,
      dialect = "sqlite", table = c("main", "my `flowers`"), ...
    )))
  }
  expect_identical(columns(fit), c(names(iris), "prediction"))
  expect_identical(
    columns(fit, type = "prob", keep = character()),
    paste0("prob_", levels(iris$Species))
  )
  boosted <- dboost(Species ~ ., data = iris, trees = 2)
  expect_identical(
    columns(boosted), c(names(iris), paste0("dtree_score_", 1:3), "prediction")
  )
  expect_identical(
    columns(boosted, keep = "Species"), c("Species", "prediction")
  )
})

test_that("SQLite refuses a table that lacks a column", {
  connection <- local_database("sqlite")
  DBI::dbWriteTable(connection, "data", iris[1:2])
  query <- dt_export(fit, dialect = "sqlite")
  expect_error(DBI::dbGetQuery(connection, query), "no such column")
})

test_that("SQLite reads dates, times and numbers that are stored as text", {
  rows <- mixed_rows(200L, 1L)
  model <- dtree(amount ~ day + time + count, rows, prune = "none")
  stored <- transform(
    rows,
    day = format(day), count = replace(as.character(count), is.na(count), ""),
    time = format(time, "%Y-%m-%d %H:%M:%OS3", tz = "UTC")
  )
  run <- embedded_runner("sqlite")
  expect_identical(run(model, stored, "response"), predict(model, rows))
})

test_that("a collation that ignores case does not merge levels", {
  rows <- data.frame(x = rep(c(letters, "A"), 9L), y = c(rep(1:2, 13L), 4))
  model <- dtree(y ~ x, rows)
  for (engine in c("sqlite", "duckdb")) {
    connection <- local_database(engine)
    DBI::dbExecute(connection, "CREATE TABLE data (x TEXT COLLATE NOCASE)")
    DBI::dbExecute(connection, "INSERT INTO data VALUES ('a'), ('A'), ('B')")
    scored <- DBI::dbGetQuery(connection, dt_export(model, dialect = engine))
    expect_identical(
      scored$prediction,
      suppressWarnings(predict(model, data.frame(x = c("a", "A", "B"))))
    )
    expect_identical(scored$prediction[1:2], c(1, 4))
  }
})

test_that("standard SQL runs in DuckDB and PostgreSQL", {
  rows <- mixed_rows(200L, 1L)
  rows <- rows[setdiff(names(rows), c("wait", "text"))]
  models <- list(
    dtree(mixed_formula("amount"), rows, prune = "none", missing = "surrogate"),
    dtree(mixed_formula("three"), rows, algorithm = "c45"),
    dtree(amount ~ day + time + I(count / 3), rows, prune = "none"),
    dboost(mixed_formula("three"), rows, trees = 2)
  )
  new <- mixed_rows(400L, 2L)
  run <- embedded_runner("duckdb", "ansi")
  for (model in models) expect_export(run, model, new)
  run <- server_runner("postgres", "ansi")
  for (model in models) expect_export(run, model, new)
})

test_that("what a dialect cannot express is an error", {
  rows <- data.frame(x = sin(1:40), X = cos(1:40), day = .Date(1:40 * 1e6))
  rows[["${x}"]] <- rows$x
  rows$y <- rows$x + rows$X
  refused <- list(
    duckdb = y ~ x + X, spark = y ~ `${x}`, ansi = y ~ day,
    ansi = y ~ as.numeric(day)
  )
  for (i in seq_along(refused)) {
    model <- dtree(refused[[i]], rows, prune = "none")
    expect_error(
      dt_export(model, dialect = names(refused)[i]),
      class = "dtree_error_export"
    )
  }
})

test_that("Spark's strings escape quotes, backslashes and variables", {
  expect_identical(
    spark_string(c("it's", "a\\", "${x}")),
    c("'it\\'s'", "'a\\\\'", "'\\u0024{x}'")
  )
})
