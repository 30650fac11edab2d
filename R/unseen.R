# Levels in new data that no training row had. Each step of the conversion notes
# those that it meets, so that one warning can name them all.

#' @param column The description of the training column.
#' @param text The new levels.
#' @return A list of notes: one, or none.
#' @noRd
note_unseen <- function(column, text) {
  if (length(text) > 0L) {
    list(list(name = column$name, levels = column$levels, text = text))
  }
}

warn_unseen <- function(notes) {
  names <- vapply(notes, `[[`, "", "name")
  lines <- vapply(unique(names), function(name) {
    text <- unlist(lapply(notes[names == name], `[[`, "text"))
    paste0("`", name, "`: ", quote_some(unique(text)))
  }, "", USE.NAMES = FALSE)
  is_near <- vapply(notes, function(note) {
    text <- setdiff(note$text, note$levels)
    any(trimws(text) %in% c("", trimws(note$levels)))
  }, NA)
  warn_dtree(
    c(
      "Levels that were not in the training data are treated as missing.",
      text_bullets(lines),
      i = if (any(is_near)) {
        "Some are blank, or differ from a known level only in spaces. Read both
         tables in the same way."
      }
    ),
    "dtree_warning_unseen"
  )
}

#' The levels that each predictor declares but no training row has
#'
#' An ordered factor has none, since each of its levels has a place.
#'
#' @return A list with their codes for each predictor, or `NULL` if all are
#'   empty.
#' @noRd
empty_levels <- function(predictors, columns) {
  empty <- vector("list", length(columns))
  for (j in which(predictors$kind == "nominal")) {
    rows <- tabulate(columns[[j]], length(predictors$levels[[j]]))
    if (any(rows == 0L)) empty[[j]] <- which(rows == 0L)
  }
  if (any(lengths(empty) > 0L)) empty
}

#' @param codes New data's codes for a predictor with these `levels`.
#' @param empty Its element of `empty_levels()`.
#' @noRd
empty_levels_met <- function(codes, levels, empty) {
  if (is.integer(empty)) {
    levels[intersect(empty, which(tabulate(codes, length(levels)) > 0L))]
  }
}

#' The calls of `factor()` in a term whose fixed levels hold every training
#' value, so that any other value is new
#'
#' @param inputs The training columns.
#' @noRd
closed_factors <- function(code, inputs) {
  if (!is.call(code) || call_name(code) %in% scoping_calls) {
    return(NULL)
  }
  inner <- lapply(as.list(code)[-1L], closed_factors, inputs)
  full <- if (call_name(code) %in% c("factor", "ordered")) {
    match.call(factor, code)
  }
  is_closed <- !is.null(full$levels) && length(lost_values(full, inputs)) == 0L
  c(unlist(inner, use.names = FALSE), if (is_closed) list(full))
}

# The values that a call of factor() turns into NA.
lost_values <- function(code, inputs) {
  x <- try_code(code$x, inputs)
  unique(as.character(x[!is.na(x) & is.na(try_code(code, inputs))]))
}

note_lost_values <- function(code, inputs) {
  levels <- as.character(try_code(code$levels, inputs))
  column <- list(name = term_label(code$x), levels = levels)
  note_unseen(column, lost_values(code, inputs))
}
