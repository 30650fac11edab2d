# Learns what a training column is, and turns it into numbers. A column's
# description is a list of `name`, `kind`, `class`, `levels`, `unit` (a
# duration's unit or a time zone) and `labels` (named codes, from haven).

logical_levels <- c("FALSE", "TRUE")

#' @return The column's description, with its engine-side `values`.
#' @noRd
learn_column <- function(x, name) {
  class <- column_class(x, name)
  column <- list(
    name = name, kind = "number", class = class, levels = NULL,
    unit = column_unit(x, class), labels = column_labels(x), values = NULL
  )
  if (class == "factor" || class == "character" || class == "logical") {
    column$kind <- if (inherits(x, "ordered")) "ordered" else "nominal"
    column[c("levels", "values")] <- switch(class,
      factor = factor_codes(x, name),
      character = text_codes(bare_values(x), name),
      logical = list(logical_levels, as.integer(x) + 1L)
    )
  } else {
    column$values <- number_values(x, class, name)
  }
  column
}

column_class <- function(x, name) {
  known <- c("factor", "Date", "POSIXt", "difftime", "integer64")
  class <- known[inherits(x, known, which = TRUE) > 0L]
  if (length(class) > 0L) {
    return(if (class[[1L]] == "POSIXt") "POSIXct" else class[[1L]])
  }
  switch(if (length(dim(x)) > 2L) "array" else typeof(x),
    double = "numeric",
    integer = "integer",
    character = "character",
    logical = "logical",
    stop_unusable(x, name)
  )
}

stop_unusable <- function(x, name) {
  type <- if (is.data.frame(x)) "data frame" else typeof(x)
  stop_data(c(
    "Cannot use {.var {name}}, which is of type
     {if (length(dim(x)) > 2L) 'array' else type}.",
    i = switch(type,
      complex = "Split it with {.fn Re} and {.fn Im}, or leave it out.",
      raw = "Convert it with {.fn as.integer}, or leave it out.",
      "Turn it into columns with one value per row, or leave it out."
    )
  ))
}

column_unit <- function(x, class) {
  unit <- if (class == "POSIXct") {
    c(attr(x, "tzone"), "")[[1L]]
  } else if (is.object(x)) {
    attr(x, "units", exact = TRUE)
  }
  if (is.null(unit)) NA_character_ else paste(unit, collapse = " ")
}

column_labels <- function(x) {
  if (inherits(x, "haven_labelled")) attr(x, "labels", exact = TRUE)
}

# Without attributes, and with the codes that SPSS declares missing as NA.
bare_values <- function(x) {
  if (is.null(attributes(x))) {
    return(x)
  }
  values <- `attributes<-`(x, NULL)
  if (inherits(x, "haven_labelled_spss")) {
    values[values %in% attr(x, "na_values")] <- NA
    range <- attr(x, "na_range")
    values[which(values >= range[1L] & values <= range[2L])] <- NA
  }
  values
}

number_values <- function(x, class, name) {
  if (class == "integer64") {
    return(integer64_values(x, name))
  }
  if (inherits(x, "haven_labelled")) {
    return(bare_values(x))
  }
  # POSIXlt is a list, and a date that is all NA may be logical.
  is_wrapped <- class == "numeric" || is.list(x) || is.logical(x)
  if (is.object(x) && is_wrapped) as.double(x) else x
}

integer64_values <- function(x, name) {
  check_suggested("bit64", "to read integer64 columns")
  x <- structure(bare_values(x), class = "integer64")
  values <- suppressWarnings(as.double(x))
  is_rounded <- any(abs(values) >= 2^53, na.rm = TRUE)
  if (is_rounded && length(unique(values)) < length(unique(x))) {
    stop_data(c(
      "{.var {name}} has integers too large to tell apart as doubles.",
      i = "Subtract a constant from it, or leave it out if it is an id."
    ))
  }
  values
}

#' @return A list of the levels and the codes. A level that is `NA` counts as
#'   missing.
#' @noRd
factor_codes <- function(x, name) {
  declared <- as_utf8(as.character(attr(x, "levels")), name)
  if (!anyNA(declared) && !anyDuplicated.default(declared)) {
    return(list(declared, x))
  }
  levels <- unique(declared[!is.na(declared)])
  list(levels, match(declared, levels)[x])
}

text_codes <- function(x, name) {
  numbered <- number_strings(x)
  text <- as_utf8(numbered$distinct, name)
  levels <- text_levels(text)
  list(levels, match(text, levels)[numbered$codes])
}

# In the order of their code points, whatever the locale.
text_levels <- function(text) {
  text <- unique.default(text)
  text[order(text, method = "radix", na.last = NA)]
}

as_utf8 <- function(x, name) {
  if (!all(validEnc(x)) || any(Encoding(x) == "bytes")) {
    stop_data(c(
      "{.var {name}} holds text that is not valid in its encoding.",
      i = "Read the file again with its encoding, such as
           {.code fileEncoding = \"latin1\"} or {.code \"GB18030\"}."
    ))
  }
  enc2utf8(x)
}

#' Learns a value that may be a matrix
#'
#' @return A list with the result of `learn_column()` for each of its columns,
#'   and their `part`: the index, or `NA` if there is only one.
#' @noRd
learn_parts <- function(x, name) {
  if (!is.matrix(x) || ncol(x) == 1L) {
    return(list(c(learn_column(x, name), part = NA_integer_)))
  }
  suffix <- colnames(x)
  if (is.null(suffix) || anyDuplicated(suffix) || anyNA(suffix)) {
    suffix <- seq_len(ncol(x))
  }
  lapply(seq_len(ncol(x)), function(j) {
    label <- paste0(name, "[", suffix[[j]], "]")
    c(learn_column(unclass(x)[, j], label), part = j)
  })
}
