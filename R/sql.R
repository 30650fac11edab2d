# Writes a plan as one SELECT.

sql_export <- function(plan, dialect, table, keep) {
  dialect <- sql_dialects[[
    check_choice(dialect, names(sql_dialects), "dialect")
  ]]
  check_sql_names(table, "table", least = 1L)
  if (!is.null(keep)) check_sql_names(keep, "keep", least = 0L)
  from <- paste(sql_names(dialect, table), collapse = ".")
  sql_query(plan, dialect, from, keep)
}

check_sql_names <- function(x, arg, least) {
  is_names <- is.character(x) && !anyNA(x) && all(nzchar(x) & validEnc(x))
  if (!is_names || length(x) < least) {
    stop_argument(
      "{.arg {arg}} must be names, as text, not {describe_value(x)}."
    )
  }
}

#' @param from SQL for the table.
#' @param keep Names of its columns, or `NULL` for all.
#' @param columns From [source_columns()].
#' @return One string.
#' @noRd
sql_query <- function(plan, dialect, from, keep,
                      columns = source_columns(plan$fit)) {
  if (!isTRUE(dialect$tells_case)) check_case(names(columns), dialect)
  syntax <- with_predictors(sql_syntax(dialect), plan, columns)
  syntax$classes <- dialect$string(as.character(plan$classes))
  stages <- sql_stages(plan, syntax)
  names(stages[[length(stages)]]) <- syntax$name(result_names(plan))
  for (i in seq_along(stages)) {
    passed <- union(keep, if (i < length(stages)) names(columns))
    kept <- if (is.null(keep)) "*" else syntax$name(as.character(passed))
    added <- paste(stages[[i]], "AS", names(stages[[i]]))
    query <- paste0(
      "SELECT\n  ", paste(c(kept, added), collapse = ",\n  "), "\nFROM ", from
    )
    from <- paste(c("(", query, dialect$fence, ") AS scored"), collapse = "\n")
  }
  query
}

# Such a database renames one of the two, and would read the other for both.
check_case <- function(names, dialect) {
  folded <- tolower(names)
  alike <- names[folded %in% folded[duplicated(folded)]]
  if (length(alike) > 0L) {
    stop_export(c(
      "{dialect$target} cannot tell the columns {.var {alike}} apart.",
      i = "Rename them before fitting."
    ))
  }
}

result_names <- function(plan) {
  if (is_per_class(plan)) paste0(plan$type, "_", plan$classes) else "prediction"
}

#' The columns that each of some nested queries adds
#'
#' @return A list of named expressions, from the innermost query outwards. Each
#'   may use the names of the one before.
#' @noRd
sql_stages <- function(plan, syntax) {
  stages <- list()
  # Names some expressions in a subquery, to use them more than once.
  stage <- function(expressions, prefix) {
    names(expressions) <- paste0("dtree_", prefix, "_", seq_along(expressions))
    stages <<- c(stages, list(expressions))
    names(expressions)
  }
  if (is_fractional(plan$fit)) {
    sums <- sql_fractional(plan, syntax)
    stages <- Filter(length, list(sums$flags))
    result <- sums$scores
  } else {
    result <- sql_scores(plan, syntax)
  }
  if (plan$softmax) {
    result <- sql_softmax(stage(result, "margin"), plan, syntax)
  }
  if (!is.null(plan$costs)) {
    prob <- stage(result, "prob")
    result <- apply(-plan$costs, 2L, function(gains) {
      join_shallow(paste(syntax$constant(gains), "*", prob), " + ")
    })
  }
  result <- switch(plan$finish,
    best = sql_best(stage(result, "score"), plan, syntax),
    cut = sprintf(
      "CASE WHEN\n  %s\n  <= %s THEN %s ELSE %s END", result,
      syntax$number(plan$cut), syntax$classes[plan$sides[1L]],
      syntax$classes[plan$sides[2L]]
    ),
    result
  )
  c(stages, list(result))
}

sql_scores <- function(plan, syntax) {
  runs <- test_runs(plan, syntax)
  trees <- lapply(seq_len(ncol(plan$values)), function(k) {
    value <- plan$values[runs$node[runs$leaf], k]
    sql_trees(runs, if (plan$finish == "label") {
      syntax$classes[value]
    } else if (plan$type == "node") {
      sprintf("%d", value)
    } else {
      syntax$constant(value)
    })
  })
  if (plan$groups > 1L) {
    trees <- split(trees[[1L]], (seq_along(trees[[1L]]) - 1L) %% plan$groups)
  }
  if (!is.null(plan$base)) {
    trees <- Map(c, syntax$constant(plan$base), trees)
  }
  sums <- vapply(trees, join_shallow, "", "\n  + ", USE.NAMES = FALSE)
  if (is.null(plan$divisor)) sums else sprintf("(%s) / %d", sums, plan$divisor)
}

#' @param runs From [test_runs()].
#' @param values Text for each of their leaves.
#' @return An expression per tree.
#' @noRd
sql_trees <- function(runs, values) {
  result <- replace(rep("CASE", length(runs$node)), runs$leaf, values)
  margin <- strrep("  ", runs$level + 1)
  last <- runs$last
  lines <- paste0(
    margin, ifelse(last, "  ELSE", "  WHEN "), runs$test,
    ifelse(last, " ", " THEN "), result, ifelse(last, "\n", ""),
    replace(margin, !last, ""), ifelse(last, "END", "")
  )
  trees <- vapply(split(lines, runs$tree), paste, "", collapse = "\n")
  is_bare <- tabulate(runs$tree) == 1L
  replace(paste0("CASE\n", trees), is_bare, result[is_bare[runs$tree]])
}

# PostgreSQL and MySQL raise an error where EXP() leaves the range of a double.
sql_softmax <- function(margins, plan, syntax) {
  if (length(margins) < length(plan$classes)) {
    margins <- c("0", margins)
  }
  vapply(seq_along(margins), function(k) {
    lead <- sprintf("%s - %s", margins[-k], margins[k])
    bounded <- sql_case(
      list(sprintf("%s > 700", lead), sprintf("%s < -700", lead)),
      list("700", "-700"), lead
    )
    odds <- c(syntax$constant(1), sprintf("EXP(%s)", bounded))
    sprintf("1 / (%s)", join_shallow(odds, "\n    + "))
  }, "")
}

# The first class that no later one beats.
sql_best <- function(scores, plan, syntax) {
  count <- length(scores)
  if (count == 1L) {
    return(syntax$classes)
  }
  rivals <- paste(scores, "-", syntax$number(plan$tolerance))
  tests <- vapply(seq_len(count - 1L), function(k) {
    join_shallow(paste(scores[k], ">=", rivals[-seq_len(k)]), "\n      AND ")
  }, "")
  arms <- sprintf("    WHEN %s THEN %s\n", tests, syntax$classes[-count])
  paste0(
    "CASE\n", paste(arms, collapse = ""), "    ELSE ", syntax$classes[count],
    "\n  END"
  )
}
