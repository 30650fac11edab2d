# Finds columns that would silently give a bad tree: identifiers, and text that
# a file reader should have turned into something else.

# A categorical column is an id when this share of its rows are distinct. With
# fewer rows than `id_rows`, that happens by chance.
id_share <- 0.9
id_rows <- 10L

# More distinct numbers or dates than there are months are hardly categories.
text_number_limit <- 12L

row_number_pattern <- paste0(
  "^(X|X\\.[0-9]+|\\.\\.\\.[0-9]+|Unnamed\\W+0|\u7f16\u53f7|\u5e8f\u53f7|#|",
  "(?i:id|idx|index|no\\.?|nr|obs|rownames|row([ ._]?(id|no|num|number))?)|",
  ".*[ ._](?i:id)|.*[a-z](Id|ID)|)$"
)

number_pattern <- paste0(
  "^\\h*[-+\u2212(]?\\p{Sc}?\\h*[-+]?([0-9][0-9.,'\\h]*|[.,][0-9]+)",
  "([eE][-+]?[0-9]+)?[%\\p{Sc})]?\\h*$"
)

month_pattern <- "(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z.]*"

date_pattern <- paste0(
  "^\\h*([0-9]{1,2}[- ]?", month_pattern, "[- ]?[0-9]{2}([0-9]{2})?|",
  month_pattern, " [0-9]{1,2},? [0-9]{4}|",
  "[0-9]{4}[-/.\u5e74][0-9]{1,2}[-/.\u6708][0-9]{1,2}\u65e5?|",
  "[0-9]{1,2}[-/.][0-9]{1,2}[-/.][0-9]{2}([0-9]{2})?|[0-9]{1,2}:[0-9:]{2,5})",
  "([ T][0-9]{1,2}:.*)?\\h*$"
)

#' Which columns are row numbers?
#'
#' @param columns A list of whole columns of `data`, before rows are left out.
#' @param is_named Which of them the formula names.
#' @return Their positions.
#' @noRd
find_row_numbers <- function(columns, names, is_named, data) {
  is_suspect <- grepl(row_number_pattern, names, perl = TRUE)
  # fread() calls a nameless first column V1.
  if (length(names) > 0L && names[[1L]] == "V1" && !has_no_names(data)) {
    is_suspect[[1L]] <- !"V2" %in% frame_names(data) && length(names) > 1L
  }
  suspects <- which(is_suspect & !is_named)
  Filter(function(j) is_row_number(columns[[j]], names[[j]], data), suspects)
}

# Consecutive whole numbers in any order, or the row names that a sample of
# such rows keeps.
is_row_number <- function(x, name, data) {
  if (!is.numeric(x) || !is.null(dim(x))) {
    return(FALSE)
  }
  x <- bare_values(learn_column(x, name)$values)
  some <- x[spread_rows(length(x), 100L)]
  some <- some[!is.na(some)]
  if (length(some) < 3L || anyDuplicated(some) || any(some != trunc(some))) {
    return(FALSE)
  }
  row_names <- attr(data, "row.names")
  if (is.integer(row_names) && isTRUE(all(x == row_names))) {
    return(TRUE)
  }
  x <- x[!is.na(x)]
  as.double(max(x)) - min(x) == length(x) - 1 && all(x == trunc(x)) &&
    !anyDuplicated(x)
}

#' @param column A result of `learn_column()`.
#' @param size The number of rows, as `counts` repeats them.
#' @noRd
is_identifier <- function(column, size) {
  count <- length(column$levels)
  column$kind == "nominal" && size >= id_rows && count >= id_share * size &&
    sum(tabulate(column$values, count) > 0L) >= id_share * size
}

# Digits are an id, and not a measurement, under an id's name or when padded.
is_digit_identifier <- function(column) {
  some <- column$levels[spread_rows(length(column$levels), 1000L)]
  all(grepl("^[0-9]*$", some)) &&
    (any(grepl("^0.", some)) ||
       grepl(row_number_pattern, column$name, perl = TRUE))
}

inform_identifiers <- function(names) {
  inform_dtree(
    c(
      "Left out {.var {names}}: {?it identifies/they identify} rows, and would
       fit the training data without predicting anything.",
      i = "To keep a column, name it in the formula."
    ),
    "dtree_message_identifier"
  )
}

#' Stops or informs if a character column is mostly numbers or dates
#'
#' @param column A result of `learn_column()`.
#' @noRd
screen_text <- function(column) {
  if (column$class != "character" || !is.null(column$labels)) {
    return(invisible())
  }
  levels <- column$levels
  some <- levels[spread_rows(length(levels), 1000L)]
  is_mostly <- function(pattern) {
    sum(grepl(pattern, some, perl = TRUE)) > length(some) / 2
  }
  if (!is_mostly("[0-9]")) {
    return(invisible())
  }
  if (is_mostly(date_pattern)) {
    report_text(column, "dates or times", levels, c(
      i = "Convert it with {.fn as.Date}, {.fn as.POSIXct} or
           {.fn as.difftime}."
    ))
  } else if (is_mostly(number_pattern)) {
    screen_numbers(column)
  } else if (length(levels) > text_number_limit && has_one_unit(some)) {
    report_text(column, "numbers with a unit", levels, c(
      i = "Remove the unit, and convert it with {.fn as.numeric}."
    ))
  }
}

# Whether most of the text is a number and the same word, as in "12 kg".
has_one_unit <- function(text) {
  rest <- sub("^[-+]?[0-9.,]+(?=\\D{1,8}$)", "", text, perl = TRUE)
  units <- rest[rest != text]
  max(tabulate(match(units, units))) > length(text) / 2
}

screen_numbers <- function(column) {
  levels <- column$levels
  is_few_codes <- length(levels) <= text_number_limit &&
    all(grepl("^-?(0|[1-9][0-9]*)$", levels))
  if (is_few_codes) {
    return(invisible())
  }
  faults <- levels[is.na(parse_number(levels)) & nzchar(levels)]
  is_written <- grepl(number_pattern, faults, perl = TRUE)
  shown <- c(utils::head(faults[!is_written], 3L), faults[is_written])
  report_text(column, "numbers", if (length(shown) > 0L) shown else levels, c(
    i = if (any(is_written)) {
      "Read decimal commas with {.code dec = \",\"}, and remove thousands marks
       and symbols."
    },
    i = if (!all(is_written)) {
      "Read marks for missing values with {.arg na.strings} or {.arg na}."
    },
    i = if (length(faults) == 0L) "Convert it with {.fn as.numeric}."
  ))
}

report_text <- function(column, what, examples, cure) {
  found <- "{.var {column$name}} is text, but mostly holds {what}."
  cure <- c(x = "It has {quote_some(setdiff(examples, ''))}.", cure)
  intent <- c(i = "If these are categories or ids, say so with {.fn factor}.")
  if (length(column$levels) > text_number_limit) {
    stop_data(c(found, cure, intent), "dtree_error_text")
  }
  inform_dtree(
    c(paste(found, "Each is taken as a category."), cure, intent),
    "dtree_message_text"
  )
}

#' Informs of blank and padded levels
#'
#' They are ordinary text, but some readers would have made them `NA` or
#' trimmed them, and so given another tree.
#'
#' @param levels A list of the levels of each column, or `NULL`.
#' @noRd
screen_spaces <- function(levels, names) {
  text <- unlist(levels, use.names = FALSE)
  if (length(text) == 0L) {
    return(invisible())
  }
  is_odd <- !nzchar(text) | startsWith(text, " ") | endsWith(text, " ") |
    startsWith(text, "\t") | endsWith(text, "\t") | endsWith(text, "\u00a0")
  if (!any(is_odd)) {
    return(invisible())
  }
  owner <- rep.int(seq_along(levels), lengths(levels))
  odd <- split(text[is_odd], owner[is_odd])
  owners <- names[as.integer(names(odd))]
  inform_dtree(
    c(
      "Blank text, and text with spaces around it, is kept as it is: each value
       is a category of its own.",
      text_bullets(paste0("`", owners, "`: ", vapply(odd, quote_some, ""))),
      i = "To make blanks missing and trim spaces, read the file with
           {.code na.strings = c(\"\", \"NA\"), strip.white = TRUE}."
    ),
    "dtree_message_spaces"
  )
}
