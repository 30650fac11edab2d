# How each SQL dialect quotes text and reads columns.

# Division that gives an infinity or a missing value, as R does, and no error.
sql_division <- function(infinity) {
  paste0(
    "CASE WHEN %2$s <> 0 THEN %1$s / %2$s WHEN %2$s = 0 THEN %1$s * ",
    infinity, " END"
  )
}

# Templates, unless they are functions:
#
# - `number`, `Date`, `POSIXct` and `interval` read a column as the number that
#   R holds, or as seconds, and `text` reads one so that it compares by bytes.
# - `computed` turns NaN, which some engines sort above all numbers, into NULL.
# - `fence` ends a subquery that the planner must not copy into each use.
# - `tells_case`: whether quoted names that differ only in case are two names.
# - `has_variables`: whether ${name} is substituted, even in quotes.
standard_sql <- list(
  target = "Standard SQL", quote = "\"", flags = c("FALSE", "TRUE"),
  number = "%s", text = "%s", constant = "%s", operand = "%s",
  computed = "(%s)", long_set = "%s IN (%s)",
  string = function(x) sql_quoted(x, "'"), literal = function(x) sql_double(x)
)

sql_dialects <- lapply(
  list(
    ansi = list(
      typed_bounds = c("Date", "POSIXct"), tells_case = TRUE,
      operand = "CAST(%s AS DOUBLE PRECISION)"
    ),
    sqlite = list(
      # In double quotes, a name that matches no column is taken for a string.
      target = "SQLite", quote = "`", flags = c("0", "1"),
      number = "CAST(NULLIF(%s, '') AS REAL)", text = "%s COLLATE BINARY",
      Date = paste(
        "CASE typeof(%1$s) WHEN 'text' THEN julianday(%1$s) - 2440587.5",
        "ELSE CAST(%1$s AS REAL) END"
      ),
      POSIXct = paste(
        "CASE typeof(%1$s) WHEN 'text'",
        "THEN round((julianday(%1$s) - 2440587.5) * 864e5) / 1e3",
        "ELSE CAST(%1$s AS REAL) END"
      ),
      divide = sql_division("9e999"), fence = "LIMIT -1 OFFSET 0",
      literal = function(x) sqlite_double(x)
    ),
    duckdb = list(
      target = "DuckDB", number = "NULLIF(%s::DOUBLE, 'NaN')",
      text = "%s::VARCHAR COLLATE \"binary\"", computed = "NULLIF(%s, 'NaN')",
      Date = "(%s - DATE '1970-01-01')::DOUBLE",
      POSIXct = "(epoch_us(%s) / 1e6)", interval = "epoch(%s)",
      divide = sql_division("'Infinity'::DOUBLE"),
      # It turns each long IN into a join, and plans a forest for minutes.
      long_set = "list_contains([%2$s], %1$s)"
    ),
    postgres = list(
      target = "PostgreSQL", number = "NULLIF(%s::float8, 'NaN')",
      text = "%s::text COLLATE \"C\"", computed = "NULLIF(%s, 'NaN')",
      constant = "%s::float8",
      Date = "(EXTRACT(EPOCH FROM %s)::float8 / 86400)",
      POSIXct = "EXTRACT(EPOCH FROM %s)::float8",
      interval = "EXTRACT(EPOCH FROM %s)::float8",
      divide = sql_division("'Infinity'::float8"), fence = "OFFSET 0",
      string = function(x) postgres_string(x), tells_case = TRUE
    ),
    mysql = list(
      target = "MySQL", quote = "`", operand = "(%s + 0e0)",
      text = "CAST(CONVERT(%s USING utf8mb4) AS BINARY)",
      Date = "(DATEDIFF(%s, '1970-01-01') + 0e0)",
      POSIXct = "(TIMESTAMPDIFF(MICROSECOND, '1970-01-01', %s) / 1e6)",
      fence = "LIMIT 18446744073709551615", string = function(x) mysql_string(x)
    ),
    spark = list(
      target = "Spark SQL", quote = "`", number = "NANVL(DOUBLE(%s), NULL)",
      text = "STRING(%s)", computed = "NANVL(%s, NULL)",
      Date = "DOUBLE(UNIX_DATE(%s))", POSIXct = "(UNIX_MICROS(%s) / 1e6)",
      divide = sql_division("DOUBLE('Infinity')"),
      string = function(x) spark_string(x), has_variables = TRUE
    )
  ),
  function(dialect) replace(standard_sql, names(dialect), dialect)
)

sql_quoted <- function(x, quote) {
  doubled <- gsub(quote, strrep(quote, 2L), enc2utf8(x), fixed = TRUE)
  sprintf("%s%s%s", quote, doubled, quote)
}

sql_names <- function(dialect, x) {
  unsafe <- grep("${", x, fixed = TRUE, value = TRUE)
  if (isTRUE(dialect$has_variables) && length(unsafe) > 0L) {
    stop_export(
      "{dialect$target} would take part of {.val {unsafe}} for a variable."
    )
  }
  sql_quoted(x, dialect$quote)
}

# A setting decides what a backslash means in a plain string, but not in these.

postgres_string <- function(x) {
  text <- sql_quoted(gsub("\\", "\\\\", x, fixed = TRUE), "'")
  paste0(ifelse(grepl("\\", x, fixed = TRUE), "E", ""), text)
}

mysql_string <- function(x) {
  x <- enc2utf8(x)
  text <- sql_quoted(x, "'")
  odd <- grepl("[^ -~]|\\\\", x, perl = TRUE)
  text[odd] <- vapply(x[odd], function(one) {
    sprintf("_utf8mb4 X'%s'", paste(charToRaw(one), collapse = ""))
  }, "")
  text
}

spark_string <- function(x) {
  escaped <- gsub("(['\\\\])", "\\\\\\1", enc2utf8(x))
  sprintf("'%s'", gsub("$", "\\u0024", escaped, fixed = TRUE))
}

# Without an exponent, a number is a decimal, which may round on its way to a
# double.
sql_double <- function(x) {
  by_distinct(as.double(x), function(x) {
    text <- format_exact(x)
    paste0(text, ifelse(grepl("e", text, fixed = TRUE), "", "e0"))
  })
}

# SQLite 3.40 misreads the smallest numbers. A power of two scales them exactly.
sqlite_double <- function(x) {
  tiny <- x != 0 & abs(x) < 1e-250
  text <- sql_double(ifelse(tiny, x * 2^500, x))
  replace(text, tiny, sprintf("(%s * %s)", text[tiny], sql_double(2^-500)))
}

#' How a dialect writes tests and predictors: see export-terms.R
#'
#' @param dialect An element of `sql_dialects`.
#' @noRd
sql_syntax <- function(dialect) {
  name <- function(x) sql_names(dialect, x)
  c(dialect[intersect(names(dialect), sql_syntax_fields)], list(
    name = name, number = dialect$literal, true = "1 = 1", false = "1 = 0",
    both = "%s AND %s", equal = "=", unequal = "<>", missing = "NULL",
    defer = "(%s OR %s AND %s)", unknown = "%s IS NULL",
    known = "%s IS NOT NULL", or_unknown = "(%s IS NULL OR %s)",
    fill = "COALESCE(%s, %s)", absolute = "ABS(%s)",
    choose = sql_case, typed_bound = sql_moment,
    among = function(...) sql_among(dialect, ...),
    constant = function(x) sprintf(dialect$constant, dialect$literal(x)),
    read_number = function(column) sql_column(dialect, column),
    read_levels = function(column, levels) {
      if (column$class == "logical") {
        flags <- dialect$flags[1L + as.logical(levels)]
        return(list(value = name(column$name), labels = flags))
      }
      list(
        value = sprintf(dialect$text, name(column$name)),
        labels = dialect$string(levels)
      )
    }
  ))
}

sql_syntax_fields <- c(
  "target", "computed", "divide", "typed_bounds", "operand"
)

sql_case <- function(tests, values, otherwise) {
  arms <- Map(sprintf, "WHEN %s THEN %s", tests, values, USE.NAMES = FALSE)
  sprintf("CASE %s ELSE %s END", do.call(paste, arms), otherwise)
}

sql_among <- function(dialect, value, labels, negate) {
  form <- if (length(labels) > 4L) dialect$long_set else standard_sql$long_set
  test <- sprintf(form, value, paste(labels, collapse = ", "))
  if (negate) sprintf("(%s IS NULL OR NOT (%s))", value, test) else test
}

sql_column <- function(dialect, column) {
  name <- sql_names(dialect, column$name)
  if (column$class == "difftime" && !is.null(dialect$interval)) {
    seconds <- sprintf(dialect$interval, name)
    return(sprintf("(%s / %.0f)", seconds, seconds_per_unit[[column$unit]]))
  }
  if (column$class %in% dialect$typed_bounds) {
    stop_export(c(
      "{dialect$target} cannot compute with {.var {column$name}}, which holds
       dates or times.",
      i = "Name the database with {.arg dialect}."
    ))
  }
  is_moment <- column$class %in% c("Date", "POSIXct")
  sprintf(dialect[[if (is_moment) column$class else "number"]], name)
}

# The last day or microsecond that is not after each cut.
sql_moment <- function(column, cut) {
  seconds <- floor(cut) * if (column$class == "Date") 86400 else 1
  if (any(seconds < -30610224000 | seconds >= 253402300800)) {
    stop_export(
      "Standard SQL cannot write a cut in {.var {column$name}} outside the years
       1000 to 9999."
    )
  }
  time <- .POSIXct(seconds, "UTC")
  if (column$class == "Date") {
    return(format(time, "DATE '%Y-%m-%d'"))
  }
  micro <- round((cut - seconds) * 1e6)
  micro <- micro - (seconds + micro / 1e6 > cut)
  sprintf(
    "TIMESTAMP '%s.%06.0f'", format(time, "%Y-%m-%d %H:%M:%S"),
    pmin(micro, 999999)
  )
}
