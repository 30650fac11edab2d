# Prints dt_splits() as a worked example.

# With more candidates than this, only the winner is worked in full.
most_worked <- 8L
most_worked_branches <- 12L

#' @param x The result of `dt_splits()`.
#' @param digits A whole number: the decimals to show.
#' @param max_rows How many candidates to list.
#' @param ... Must be empty.
#' @rdname dt_splits
#' @export
print.dt_splits <- function(x, digits = 3, max_rows = 60, ...) {
  node <- attr(x, "node")
  needed <- c("variable", "split", "counts", "entropy", "known", "why")
  if (is.null(node) || !has_columns(x, c(needed, node$measure, "chosen"))) {
    return(NextMethod())
  }
  check_dots(...)
  digits <- check_number(digits, "digits", 0, 15, whole = TRUE)
  max_rows <- whole_from(1, infinite = TRUE)(max_rows, "max_rows")
  number <- if (is.null(node$classes)) {
    function(x) format_number(x, digits + 1)
  } else {
    function(x) sprintf("%.*f", as.integer(digits), x + 0)
  }
  worked <- which(!is.na(x$split) & (x$chosen | nrow(x) <= most_worked))
  writeLines(c(
    splits_heading(node, number),
    unlist(lapply(worked, function(i) worked_lines(x[i, ], node, number))),
    "", comparison_lines(x, node, number, max_rows)
  ))
  invisible(x)
}

splits_heading <- function(node, number) {
  tallies <- node$tallies[1L, -1L]
  where <- if (is.na(node$condition)) "all rows" else node$condition
  figures <- if (is.null(node$classes)) {
    sprintf(
      "Prediction %s, %s %s", number(tallies[[2L]]), impurity_name(node),
      number(tallies[[3L]])
    )
  } else {
    sprintf(
      "%s; entropy %s bits, Gini index %s",
      paste(node$classes, format_count(tallies), collapse = ", "),
      number(class_impurity(matrix(tallies), entropy = TRUE)),
      number(class_impurity(matrix(tallies), entropy = FALSE))
    )
  }
  title <- sprintf(
    "Splits at node %d (%s): %s", node$number, where, count_of(node$rows, "row")
  )
  c(cli::style_bold(paragraphs(title)), paragraphs(figures))
}

impurity_name <- function(node) {
  if (!is.null(node$classes)) {
    return(if (node$measure == "gini") "gini" else "entropy")
  }
  node$criterion %||% "mse"
}

worked_lines <- function(row, node, number) {
  counts <- row$counts[[1L]]
  if (is.null(node$classes)) {
    weight <- counts[, "n"]
    impurity <- counts[, "impurity"]
    cells <- list(n = format_count(weight), prediction = number(counts[, 2L]))
  } else {
    weight <- rowSums(counts)
    impurity <- class_impurity(t(counts), entropy = node$measure != "gini")
    cells <- lapply(class_columns(counts, node$classes, ""), format_count)
  }
  if (node$measure != "p_value") {
    cells[[impurity_name(node)]] <- number(impurity)
  }
  table <- table_lines(
    c(list(" " = rownames(counts)), cells), " ", most_worked_branches
  )
  shares <- sprintf("%s/%s", format_count(weight), format_count(sum(weight)))
  terms <- paste(shares, "*", number(impurity))[weight > 0]
  if (length(terms) > 4L) terms <- c(terms[1:3], "...")
  steps <- working_steps(row, node, paste(terms, collapse = " + "), number)
  steps <- unlist(wrap_lines(steps, cli::console_width() - 2L))
  section_lines(row$variable, paste0("  ", c(table, steps)))
}

#' @param mean The weighted mean of the branches' impurities, written out.
#' @noRd
working_steps <- function(row, node, mean, number) {
  if (node$measure == "p_value") {
    return(sprintf(
      "%s = %s, adjusted p = %s",
      if (is.null(node$classes)) "F" else "chi-square",
      number(row$statistic), format_number(row$p_value, 3L)
    ))
  }
  if (node$measure == "gini") {
    return(sprintf("Gini index = %s = %s", mean, number(row$gini)))
  }
  counts <- row$counts[[1L]]
  after <- row$conditional_entropy
  if (is.null(node$classes)) {
    after <- stats::weighted.mean(
      counts[, "impurity"], counts[, "n"],
      na.rm = TRUE
    )
  }
  before <- row$gain / row$known + after
  fall <- sprintf("%s - %s", number(before), number(after))
  if (row$known < 1 - 1e-9) {
    fall <- sprintf("%s known * (%s)", number(row$known), fall)
  }
  gain <- number(row$gain)
  if (row$penalty > 0) {
    gain <- sprintf("(%s - %s penalty)", gain, number(row$penalty))
  }
  c(
    sprintf("%s after = %s = %s", impurity_name(node), mean, number(after)),
    sprintf("gain = %s = %s", fall, number(row$gain)),
    if (node$measure == "gain_ratio") {
      sprintf(
        "gain ratio = %s / %s = %s", gain, number(row$split_info),
        number(row$gain_ratio)
      )
    }
  )
}

comparison_lines <- function(x, node, number, max_rows) {
  shown <- switch(node$measure,
    p_value = c("statistic", "p_value"),
    gini = c("gini", "gain"),
    gain_ratio = c("gain", "split_info", "gain_ratio"),
    "gain"
  )
  cells <- lapply(stats::setNames(nm = shown), function(name) {
    value <- x[[name]]
    text <- if (name == "p_value") format_number(value, 3L) else number(value)
    replace(text, is.na(value), "")
  })
  columns <- c(
    list(" " = ifelse(x$chosen, glyphs()$leaf, ""), variable = x$variable),
    if (anyDuplicated(x$variable) > 0L) {
      list(split = shorten(replace(x$split, is.na(x$split), ""), 30L))
    },
    cells, list(why = x$why)
  )
  table_lines(columns, c(" ", "variable", "split", "why"), max_rows)
}
