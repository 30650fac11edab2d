#' Export a model as SQL, C, R or Graphviz code
#'
#' The code needs nothing from dtree, and predicts what
#' [predict()][predict.dtree_model] does: cuts are exact, and missing values and
#' unseen levels take the same routes. Names and levels are quoted, so any text
#' is safe. What a target cannot express is an error of class
#' `dtree_error_export`.
#'
#' @param fit A model from [dtree()], [dforest()] or [dboost()].
#' @param format `"sql"`, `"c"`, `"r"` or, for one tree, `"dot"`.
#' @param ... Must be empty.
#' @param type What the code computes, as in [predict()][predict.dtree_model]:
#'   `"response"`, `"class"`, `"prob"`, `"link"` or, for one tree without
#'   fractional cases, `"node"`.
#' @inheritParams predict.dtree_model
#' @param dialect For SQL: `"ansi"`, `"sqlite"`, `"duckdb"`, `"postgres"`,
#'   `"mysql"` (also MariaDB) or `"spark"`.
#' @param table For SQL: the table's name, or its parts, as in
#'   `c("schema", "table")`.
#' @param keep For SQL: the names of the table's columns to return beside the
#'   prediction. `NULL` returns all.
#' @param name For C: the prefix of every name that the code defines.
#' @param file A path to write the code to, in UTF-8.
#' @return One string; invisibly if `file` is given.
#'
#' @section SQL:
#' One `SELECT` that adds a column `prediction`, or a column for each class:
#' `prob_<class>` or `link_<class>`. Ensembles and trees with fractional cases
#' may also return working columns, `dtree_*`, unless `keep` is given. The table
#' must not already have columns with these names.
#'
#' The package's tests run the queries in SQLite, DuckDB, PostgreSQL and
#' MariaDB, and `"ansi"` in DuckDB and PostgreSQL. The same cases have been run
#' in Spark 4.1, outside the tests. MySQL itself has not been run.
#'
#' The table's columns must have the types that they had in training:
#'
#' | In R | In the database |
#' |---|---|
#' | Number | Any numeric type. `NULL` and `NaN` are missing. |
#' | Factor, character | Text or an enum. Case and spaces count. |
#' | Logical | `BOOLEAN`; in SQLite and MySQL, 0 and 1. |
#' | `Date` | `DATE`; in SQLite, ISO text or days since 1970. |
#' | `POSIXct` | A timestamp; in SQLite, ISO text or seconds since 1970. |
#' | `difftime` | `INTERVAL` in DuckDB and PostgreSQL, or else a number. |
#'
#' * A timestamp without a zone is read as UTC. A number for a `difftime` is in
#'   the training unit.
#' * Standard SQL has no `NaN` and no portable collation, so `"ansi"` assumes
#'   that there is no `NaN` and compares text as the column does.
#' * A boosted model's probabilities need `EXP()`, and so do its `costs` with
#'   more than two classes. RSQLite has it; some builds of SQLite do not.
#' * In PostgreSQL, `SET jit = off` saves compiling a large ensemble.
#'
#' @section C:
#' One C99 file that allocates nothing and keeps no state. With
#' `name = "model"`, it defines:
#'
#' * `model_predict(x)`, which returns a number or an index into
#'   `model_classes`. For a value per class it is `model_predict(x, out)`.
#' * `model_input_count` and `model_inputs`, the number and names of the columns
#'   in the `double` array `x`, and an index for each, such as `model_x_age`.
#' * `model_level(input, label)`, the number that stands for a factor's level.
#'
#' A missing value is `NAN`, so the code refuses `-ffast-math`. Logical values
#' are 0 and 1, dates are days since 1970, and times are seconds since 1970.
#' Code that calls `exp()` is linked with `-lm`.
#'
#' @section R:
#' An expression whose value is a function of a data frame. It needs base R, and
#' any package that the formula calls. A column of another type than in training
#' is an error.
#'
#' @section Formula terms:
#' R code computes any term. SQL and C compute:
#'
#' * `+`, `-`, `*`, `^2`, `abs()`, `scale()`, `as.numeric()` and `I()`;
#' * division by a constant or, except in `"ansi"` and `"mysql"`, by a column;
#' * `log()`, `log2()`, `log10()`, `log1p()`, `sqrt()` or `exp()` around those,
#'   except in an oblique split;
#' * a comparison of those, or `is.na()` of one;
#' * `factor()` of a column of text or whole numbers.
#'
#' @section Rounding:
#' Sums over trees or fractional cases may be added in another order than in
#' `predict()`, and so differ in their last digits. As in `predict()`, classes
#' within 1e-12 of each other tie, and the first wins. For boosting with three
#' or more classes and no `costs`, the code applies that to the margins.
#'
#' @seealso [dt_rules()] for a condition per leaf;
#'   [predict()][predict.dtree_model] scores a dbplyr table in its database.
#' @examples
#' fit <- dtree(Species ~ ., data = iris)
#' cat(dt_export(fit, "sql", table = "flowers"))
#' cat(dt_export(fit, "c", name = "iris"))
#'
#' score <- eval(str2lang(dt_export(fit, "r", type = "prob")))
#' score(iris[c(1, 51, 101), ])
#'
#' path <- tempfile(fileext = ".dot")
#' dt_export(fit, "dot", file = path)
#' unlink(path)
#' @export
dt_export <- function(fit, format = c("sql", "c", "r", "dot"), ...,
                      type = "response", threshold = NULL, positive = NULL,
                      dialect = "ansi", table = "data", keep = NULL,
                      name = "model", file = NULL) {
  check_dots(...)
  check_model(fit)
  format <- check_choice(format, names(export_options), "format")
  check_export_options(format, names(match.call()))
  if (!is.null(file)) check_destination(file)
  plan <- if (format != "dot") export_plan(fit, type, threshold, positive)
  lines <- switch(format,
    sql = sql_export(plan, dialect, table, keep),
    c = c_export(plan, name),
    r = r_export(plan),
    dot = dot_export(fit)
  )
  code <- enc2utf8(paste(c(lines, ""), collapse = "\n"))
  if (is.null(file)) {
    return(code)
  }
  writeBin(charToRaw(code), file)
  invisible(code)
}

export_options <- list(
  sql = c("type", "threshold", "positive", "dialect", "table", "keep"),
  c = c("type", "threshold", "positive", "name"),
  r = c("type", "threshold", "positive"),
  dot = character()
)

check_export_options <- function(format, given) {
  unused <- setdiff(
    intersect(given, unlist(export_options)), export_options[[format]]
  )
  if (length(unused) > 0L) {
    stop_argument(
      "{.arg {unused}} {?has/have} no meaning for the format {.val {format}}."
    )
  }
}

check_destination <- function(file) {
  check_string(file, "file")
  if (!dir.exists(dirname(file)) || dir.exists(file)) {
    stop_argument(
      "{.arg file} must name a file in a folder that exists, not
       {describe_value(file)}."
    )
  }
}

stop_export <- function(message, envir = parent.frame()) {
  stop_dtree(message, "dtree_error_export", envir = envir)
}
