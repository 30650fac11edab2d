# Scores a dbplyr table inside its database.

connection_dialects <- c(
  SQLiteConnection = "sqlite", duckdb_connection = "duckdb",
  PqConnection = "postgres", PostgreSQLConnection = "postgres",
  PostgreSQL = "postgres", MariaDBConnection = "mysql",
  MySQLConnection = "mysql", MariaDB = "mysql", MySQL = "mysql",
  spark_connection = "spark", `Spark SQL` = "spark"
)

#' @inheritParams predict.dtree_model
#' @return A lazy table: `newdata` with the result's columns added or replaced.
#' @noRd
predict_remote <- function(object, newdata, type, threshold, positive) {
  check_model(object)
  connection <- dbplyr::remote_con(newdata)
  dialect <- connection_dialect(connection)
  plan <- export_plan(object, type, threshold, positive)
  rows <- dplyr::ungroup(newdata)
  columns <- source_columns(object)
  empty <- dplyr::collect(utils::head(rows, 0L))
  stored <- frame_columns(empty, as.character(names(columns)), "newdata")
  # SQL does not tell names apart by case.
  is_replaced <- tolower(names(empty)) %in% tolower(result_names(plan))
  query <- sql_query(
    plan, sql_dialects[[dialect]],
    from = paste0("(\n", dbplyr::sql_render(rows), "\n) AS newdata"),
    keep = names(empty)[!is_replaced],
    columns = Map(as_stored, columns, stored, dialect == "sqlite")
  )
  scored <- dplyr::tbl(connection, dbplyr::sql(query))
  dplyr::group_by(scored, !!!dplyr::groups(newdata))
}

connection_dialect <- function(connection) {
  classes <- names(connection_dialects)
  known <- which(inherits(connection, classes, which = TRUE) > 0L)
  if (length(known) == 0L) {
    stop_export(c(
      "Cannot score inside a database of class {.cls {class(connection)[1L]}}.",
      i = "Run the standard SQL from {.fn dt_export}, or {.fn dplyr::collect}
           the rows."
    ))
  }
  connection_dialects[[known[1L]]]
}

#' Checks a column's type in the database against that in training
#'
#' @param column The training column's description.
#' @param stored The database's column, with no rows.
#' @param is_loose Whether, as in SQLite, a column's type may be unknown, and
#'   dates are numbers or text.
#' @return The description by which to read it.
#' @noRd
as_stored <- function(column, stored, is_loose) {
  sort_of <- function(class) {
    switch(class,
      character = ,
      factor = "text",
      logical = class,
      measure_of(class)
    )
  }
  class <- column_class(stored, column$name)
  trained <- sort_of(column$class)
  found <- sort_of(class)
  if (trained == "text" && found == "number") {
    return(replace(column, c("kind", "class"), list("number", class)))
  }
  is_readable <- found == trained ||
    found == "number" && trained == "logical" ||
    is_loose && (found != "text" || trained %in% c("Date", "POSIXct"))
  if (!is_readable) {
    stop_data(
      c(
        "{.var {column$name}} was {.cls {column$class}} in training, but is
         {.cls {class}} in the database.",
        i = "Convert it with {.fn dplyr::mutate} first."
      ),
      "dtree_error_type"
    )
  }
  column
}
