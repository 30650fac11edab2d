#' @rdname dt_explain
#' @param x The result of `dt_explain()`.
#' @param max_rows How many rows' explanations to print.
#' @param max_variables How many of each row's largest SHAP values to print.
#' @param max_steps How many steps of each row's path to print.
#' @export
print.dt_explanation <- function(x, max_rows = 5, max_variables = 10,
                                 max_steps = 30, ...) {
  parts <- if (has_columns(x, attr(x, "about")$columns %||% NA)) {
    leading_explanations(x, check_shown(max_rows, "max_rows"))
  }
  if (length(parts) == 0L) {
    return(NextMethod())
  }
  check_dots(...)
  max_variables <- check_shown(max_variables, "max_variables")
  max_steps <- check_shown(max_steps, "max_steps")
  most <- if (is.null(x[["route"]])) max_variables else max_steps
  blocks <- lapply(parts, explanation_lines, attr(x, "about"), most)
  divided <- any(unlist(lapply(parts, `[[`, "share")) < 1)
  hidden <- sum(is.na(x$variable)) - length(parts)
  writeLines(c(
    unlist(blocks, use.names = FALSE)[-1L],
    note_lines(
      more_line(hidden, "explanation"),
      if (hidden > 0L) "Raise `max_rows`, or use as.data.frame().",
      if (divided) {
        paste(
          "A divided row lists every branch that it enters, and each change is",
          "weighted by its share there."
        )
      }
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

explanation_lines <- function(part, about, most) {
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
    paste0("margin(", class_labels(class), ")")
  } else {
    about$response
  }
  row <- part$row[1L]
  title <- paste0(
    "Row ", format_index(row), row_name_text(about$names[row], row), ": ",
    sprintf("predicts %s, with ", class_labels(about$predicted[row])),
    subject, " = ", show(total)
  )
  section_lines(title, if (is.null(part[["route"]])) {
    shap_table(part, show, most)
  } else {
    path_table(part, show, subject, most)
  })
}

row_name_text <- function(name, row) {
  if (isTRUE(name != format_index(row))) sprintf(" (\"%s\")", name)
}

path_table <- function(part, show, subject, max_steps) {
  hidden <- part$contribution[-seq_len(min(max_steps + 1, nrow(part)))]
  part <- part[seq_len(nrow(part) - length(hidden)), ]
  why <- ifelse(
    is.na(part$surrogate), part$route, paste("surrogate", part$surrogate)
  )
  shared <- part$route == "fractional"
  why[shared] <- paste(format_percent(part$share[shared]), "of the row")
  columns <- list(
    node = format_index(part$node),
    condition = replace(part$condition, 1L, "all rows"),
    value = c("", value_words(part$value[-1L])),
    change = c("", show(part$contribution[-1L], sign = TRUE)),
    show(part$prediction),
    route = replace(why, part$route %in% c("baseline", "observed"), "")
  )
  names(columns)[5L] <- subject
  if (length(hidden) > 0L) {
    rest <- sprintf("(%s)", count_of(length(hidden), "more step"))
    columns <- Map(c, columns, c("", rest, "", show(sum(hidden), TRUE), "", ""))
  }
  if (!any(nzchar(columns[[6L]]))) columns[[6L]] <- NULL
  words <- c("condition", "route")
  table_lines(columns, left = words, squeeze = c(words, "value"))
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
    value = c("", value_words(part$value[top]), rep("", length(others))),
    contribution = c(
      show(part$contribution[1L]),
      show(c(part$contribution[top], others), sign = TRUE)
    )
  )
  table_lines(columns, left = "variable", squeeze = c("variable", "value"))
}

value_words <- function(text) {
  replace(level_labels(text), is.na(text), "NA")
}
