#' @rdname dt_explain
#' @param x The result of `dt_explain()`.
#' @param max_rows How many rows' explanations to print.
#' @param max_variables How many of each row's largest SHAP values to print.
#' @export
print.dt_explanation <- function(x, max_rows = 5, max_variables = 10, ...) {
  parts <- if (has_columns(x, c("row", "variable", "value", "contribution"))) {
    leading_explanations(x, check_shown(max_rows, "max_rows"))
  }
  if (length(parts) == 0L) {
    return(NextMethod())
  }
  check_dots(...)
  max_variables <- check_shown(max_variables, "max_variables")
  blocks <- lapply(parts, explanation_lines, attr(x, "about"), max_variables)
  hidden <- sum(is.na(x$variable)) - length(parts)
  writeLines(c(
    unlist(blocks, use.names = FALSE)[-1L],
    note_lines(
      more_line(hidden, "explanation"),
      if (hidden > 0L) "Raise `max_rows`, or use as.data.frame() or as.matrix()."
    )
  ))
  invisible(x)
}

#' The first few explanations, as a list of plain data frames
#'
#' @return `NULL` if lines were filtered out or reordered, since the rest would
#'   not add up to the prediction.
#' @noRd
leading_explanations <- function(x, count) {
  about <- attr(x, "about")
  starts <- which(is.na(x$variable))
  sizes <- diff(c(starts, nrow(x) + 1L))
  whole <- about$sizes[match(x$row[starts], about$targets$row)]
  if (!identical(starts[1L], 1L) || !identical(sizes, whole)) {
    return(NULL)
  }
  lapply(seq_len(min(count, length(starts))), function(i) {
    list2DF(lapply(x, `[`, starts[i] - 1L + seq_len(sizes[i])))
  })
}

explanation_lines <- function(part, about, max_variables) {
  class <- as.character(part[["class"]][1L])
  total <- sum(part$contribution)
  is_probability <- length(class) > 0L && !about$link
  steps <- abs(part$contribution[-1L])
  like <- if (any(steps > 0)) max(steps) else total
  show <- function(x, sign = FALSE) {
    if (is_probability) {
      format_percent(x, sign)
    } else {
      format_column(x, like = like, sign = sign)
    }
  }
  subject <- if (is_probability) {
    probability_of(class)
  } else if (length(class) > 0L) {
    paste0("margin(", class, ")")
  } else {
    about$response
  }
  title <- sprintf("Row %d: %s = %s", part$row[1L], subject, show(total))
  section_lines(title, if (is.null(part[["route"]])) {
    shap_table(part, show, max_variables)
  } else {
    path_table(part, show, subject)
  })
}

path_table <- function(part, show, subject) {
  condition <- replace(part$condition, 1L, "all rows")
  why <- ifelse(
    is.na(part$surrogate), part$route, paste("surrogate", part$surrogate)
  )
  shared <- part$route == "fractional"
  why[shared] <- paste(format_percent(part$share[shared]), "of the row")
  columns <- list(
    node = format_index(part$node),
    condition = shorten(condition, 36L),
    value = c("", shorten(missing_as_word(part$value[-1L]), 24L)),
    change = c("", show(part$contribution[-1L], sign = TRUE)),
    show(part$prediction),
    route = replace(why, part$route %in% c("baseline", "observed"), "")
  )
  names(columns)[5L] <- subject
  if (!any(nzchar(columns[[6L]]))) columns[[6L]] <- NULL
  table_lines(columns, left = c("condition", "route"))
}

shap_table <- function(part, show, max_variables) {
  order <- order(-abs(part$contribution[-1L])) + 1L
  top <- order[seq_len(min(length(order), max_variables))]
  rest <- setdiff(order, top)
  others <- if (length(rest) > 0L) sum(part$contribution[rest])
  columns <- list(
    variable = c(
      "(baseline)", part$variable[top],
      if (length(rest) > 0L) paste0("(", count_of(length(rest), "other"), ")")
    ),
    value = c("", missing_as_word(part$value[top]), rep("", length(others))),
    contribution = c(
      show(part$contribution[1L]),
      show(c(part$contribution[top], others), sign = TRUE)
    )
  )
  table_lines(columns, left = "variable")
}

missing_as_word <- function(text) {
  replace(text, is.na(text), "NA")
}

shorten <- function(text, width) {
  long <- screen_width(text) > width
  replace(text, long, paste0(strtrim(text[long], width - 3L), "..."))
}
