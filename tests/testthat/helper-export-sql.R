# Runs exported SQL. The servers are those that .ci/databases starts.

with_row_numbers <- function(data) {
  data$row_number <- seq_len(nrow(data))
  data
}

sql_result <- function(result, fit, type) {
  as_prediction(result[order(result[[1L]]), -1L, drop = FALSE], fit, type)
}

local_database <- function(engine, envir = parent.frame()) {
  skip_if_not_installed("withr")
  if (engine == "sqlite") {
    skip_if_not_installed("RSQLite")
    connection <- DBI::dbConnect(RSQLite::SQLite())
  } else {
    skip_if_not_installed("duckdb")
    connection <- DBI::dbConnect(duckdb::duckdb(config = list(threads = "1")))
  }
  withr::defer(DBI::dbDisconnect(connection), envir)
  connection
}

embedded_runner <- function(engine, dialect = engine, envir = parent.frame()) {
  connection <- local_database(engine, envir)
  function(fit, data, type, ...) {
    DBI::dbWriteTable(
      connection, "data", with_row_numbers(data),
      overwrite = TRUE
    )
    query <- dt_export(
      fit, "sql",
      type = type, dialect = dialect, keep = "row_number", ...
    )
    sql_result(DBI::dbGetQuery(connection, query), fit, type)
  }
}

# Text travels in hexadecimal, and its collation ignores case. MariaDB's also
# ignores trailing spaces.
servers <- list(
  postgres = list(
    variable = "DTREE_TEST_POSTGRES", command = "psql", quote = "\"",
    arguments = "-X -q -A -t -F ' ' -v ON_ERROR_STOP=1 -U dtree -d postgres -h",
    setup = "SET client_encoding = 'UTF8'; SET jit = off;
      CREATE COLLATION pg_temp.loose
        (provider = icu, locale = 'und-u-ks-level1', deterministic = false);",
    types = c(
      text = "text COLLATE pg_temp.loose", logical = "boolean", Date = "date",
      POSIXct = "timestamp", difftime = "interval", integer = "integer",
      numeric = "float8"
    ),
    text = "convert_from(decode('%s', 'hex'), 'UTF8')",
    hex = "encode(convert_to(prediction, 'UTF8'), 'hex') || '-'"
  ),
  mysql = list(
    variable = "DTREE_TEST_MARIADB", command = "mariadb", quote = "`",
    arguments = "--no-defaults -N -B --binary-mode -u root -D dtree
      --default-character-set=utf8mb4 -S",
    types = c(
      text = "text COLLATE utf8mb4_general_ci", logical = "boolean",
      Date = "date", POSIXct = "datetime(6)", difftime = "double",
      integer = "integer", numeric = "double"
    ),
    text = "_utf8mb4 X'%s'", hex = "CONCAT(HEX(prediction), '-')"
  )
)

server_table <- function(server, data) {
  classes <- vapply(data, function(x) {
    if (is_text(x)) "text" else class(x)[[1L]]
  }, "")
  cells <- Map(function(x, class) {
    text <- switch(class,
      text = sprintf(server$text, to_hex(as.character(x))),
      logical = sprintf("%s", x),
      Date = format(x, "'%Y-%m-%d'"),
      POSIXct = format(x, "'%Y-%m-%d %H:%M:%OS6'", tz = "UTC"),
      difftime = if (server$types[[class]] == "interval") {
        sprintf("'%.6f seconds'", as.double(x, units = "secs"))
      } else {
        sprintf("%.17g", as.double(x))
      },
      sprintf("'%.17g'", as.double(x))
    )
    replace(text, is.na(x) & !text %in% "'NaN'", "NULL")
  }, data, classes)
  quote <- server$quote
  names <- gsub(quote, strrep(quote, 2L), names(data), fixed = TRUE)
  sprintf(
    "CREATE TEMPORARY TABLE data (%s); INSERT INTO data VALUES %s;",
    toString(paste0(quote, names, quote, " ", server$types[classes])),
    toString(sprintf("(%s)", do.call(paste, c(unname(cells), sep = ", "))))
  )
}

#' @param setting A statement to run just before the query.
server_runner <- function(engine, dialect = engine, setting = NULL) {
  server <- servers[[engine]]
  socket <- Sys.getenv(server$variable)
  skip_if(!nzchar(socket), "Run the tests under .ci/databases")
  function(fit, data, type, ...) {
    query <- dt_export(
      fit, "sql",
      type = type, dialect = dialect, keep = "row_number", ...
    )
    if (type == "class") {
      query <- sprintf(
        "SELECT %1$srow_number%1$s, %2$s FROM (%3$s) AS q", server$quote,
        server$hex, query
      )
    }
    table <- server_table(server, with_row_numbers(data))
    lines <- run_command(
      server$command, c(gsub("\n", "", server$arguments), shQuote(socket)),
      c(server$setup, table, setting, query, ";")
    )
    result <- utils::read.table(text = lines, colClasses = "character")
    result[[1L]] <- as.integer(result[[1L]])
    if (type == "class") result[[2L]] <- from_hex(result[[2L]])
    sql_result(result, fit, type)
  }
}

export_runner <- function(target, envir = parent.frame()) {
  switch(target,
    R = run_r,
    C = run_c,
    SQLite = embedded_runner("sqlite", envir = envir),
    DuckDB = embedded_runner("duckdb", envir = envir),
    PostgreSQL = server_runner("postgres"),
    MariaDB = server_runner("mysql")
  )
}

export_targets <- c("R", "C", "SQLite", "DuckDB", "PostgreSQL", "MariaDB")

# Declares a test for each target. `check` gets a function like expect_export(),
# without its first argument.
test_targets <- function(description, check, targets = export_targets) {
  for (target in targets) {
    test_that(paste0(target, ": ", description), {
      run <- export_runner(target)
      check(function(fit, data, ...) {
        if (target == "MariaDB") data <- only_finite(data)
        expect_export(run, fit, data, ...)
      })
    })
  }
}

only_finite <- function(data) {
  for (j in which(vapply(data, is.double, NA))) {
    data[[j]][!is.finite(data[[j]])] <- NA
  }
  data
}

# Every kind of column, each with missing values and a bearing on the responses.
mixed_rows <- function(n, seed) {
  set.seed(seed)
  data <- data.frame(
    u = rnorm(n), v = runif(n), count = rpois(n, 4),
    group = factor(sample(letters[1:5], n, TRUE)),
    text = sample(c("no", "No", "no ", "yes"), n, TRUE),
    size = ordered(sample(4L, n, TRUE), 1:4, c("S", "M", "L", "XL")),
    flag = runif(n) < 0.5, day = as.Date("2020-01-01") + sample(400L, n, TRUE),
    time = .POSIXct(1.6e9 + sample(4000L, n, TRUE) / 4, "Asia/Tokyo"),
    wait = as.difftime(sample(40L, n, TRUE) / 4, units = "hours")
  )
  codes <- vapply(data, function(x) {
    drop(scale(as.double(if (is.character(x)) factor(x, unique(x)) else x)))
  }, numeric(n))
  amount <- rowSums(codes) + 2 * (codes[, "u"] + codes[, "v"]) + rnorm(n)
  data[] <- lapply(data, function(x) replace(x, sample(n, n %/% 10L), NA))
  data$amount <- amount
  data$two <- factor(amount > 1, labels = c("low", "high"))
  data$three <- cut(amount, c(-Inf, -2, 2, Inf), c("low", "mid", "high"))
  data
}

mixed_formula <- function(response) {
  others <- setdiff(c("amount", "two", "three"), response)
  reformulate(paste(c(".", others), collapse = " - "), response)
}

# New rows, with unseen levels, NaN, infinities, a blank row, and numbers on and
# beside each of a model's cuts.
probing_rows <- function(fit, data = mixed_rows(150L, 2L)) {
  data$group <- replace(as.character(data$group), 1:8, c("A", "a ", "", "z"))
  data$size <- replace(as.character(data$size), 9:12, "XXL")
  data$u[13:21] <- c(NaN, Inf, -Inf)
  data$v[16:24] <- c(NaN, Inf, Inf, -Inf, -Inf, NaN, NaN, Inf, -Inf)
  data[25L, ] <- NA
  splits <- tree_splits(model_tree(fit))
  for (name in c("u", "v")) {
    at <- which(fit$schema$predictors$name[splits$variable] == name)
    cuts <- c(splits$cut[at], unlist(splits$keys[at]))
    cuts <- cuts[is.finite(cuts)]
    near <- rep(c(cuts, cuts * (1 + 2^-52), cuts * (1 - 2^-52)), 3L)
    extra <- data[rep_len(26:150, length(near)), ]
    extra[[name]] <- near
    data <- rbind(data, extra)
  }
  data
}
