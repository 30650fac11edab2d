# Reads columns out of whatever table the user gave, without changing it and
# without calling its class's methods.

stop_data <- function(message, class = NULL, envir = parent.frame()) {
  stop_dtree(message, c(class, "dtree_error_data"), envir = envir)
}

#' @return The number of rows of `data`, which must be a data frame or matrix.
#' @noRd
frame_rows <- function(data, arg) {
  if (inherits(data, "data.frame")) {
    return(.row_names_info(data, 2L))
  }
  if (!is.matrix(data) || inherits(data, "table")) {
    stop_data(c(
      "{.arg {arg}} must be a data frame or a matrix, not
       {describe_value(data)}.",
      i = if (!is.null(data) && !is.function(data)) {
        "Convert it with {.fn as.data.frame} or {.fn as.matrix}."
      }
    ))
  }
  nrow(data)
}

# A matrix without names gets those that as.data.frame() would give it.
frame_names <- function(data) {
  names <- if (is.matrix(data)) colnames(data) else attr(data, "names")
  if (is.null(names)) sprintf("V%d", seq_len(ncol(data))) else names
}

has_no_names <- function(data) {
  is.matrix(data) && is.null(colnames(data))
}

#' Columns by name
#'
#' @param wanted Column names.
#' @return An unnamed list. A data frame's columns are not copied.
#' @noRd
frame_columns <- function(data, wanted, arg) {
  names <- frame_names(data)
  at <- match(wanted, names)
  if (anyNA(at)) {
    stop_absent(unique(wanted[is.na(at)]), data, arg)
  }
  if (anyDuplicated.default(names)) {
    check_distinct_names(names[names %in% wanted], arg)
  }
  if (is.matrix(data)) {
    return(lapply(at, function(j) `names<-`(data[, j], NULL)))
  }
  `names<-`(.subset(data, at), NULL)
}

stop_absent <- function(absent, data, arg) {
  names <- frame_names(data)
  names <- names[!is.na(names) & validEnc(names)]
  first <- absent[[1L]]
  # read.csv() turns "unit price" into "unit.price"; other readers do not.
  renamed <- names[make.names(names) == make.names(first)]
  hint <- if (length(renamed) > 0L) {
    "It has {.var {renamed}}: {.fn read.csv} changes names unless
     {.code check.names = FALSE}."
  } else if (length(names) == 1L && grepl("[;,\t]|\\..+\\.", names)) {
    "Its only column is {.var {names}}. Was the file read with the right
     separator?"
  } else if (is_in_first_rows(first, data)) {
    "That name is among its values. Read the file with its header, and
     {.arg skip} any lines above the header."
  } else {
    unname(spelling_hint(first, names, style = "var")) %||%
      if (length(names) > 0L) "It has {quote_some(names)}."
  }
  stop_data(
    c(
      "{.arg {arg}} has no {cli::qty(absent)}column{?s} {.var {absent}}.",
      i = hint
    ),
    "dtree_error_column"
  )
}

is_in_first_rows <- function(text, data) {
  holds <- function(x) is.character(x) && text %in% utils::head(x, 20L)
  is.data.frame(data) && any(vapply(data, holds, NA))
}

check_distinct_names <- function(names, arg) {
  repeated <- unique(names[duplicated(names)])
  if (length(repeated) > 0L) {
    stop_data(c(
      "{.arg {arg}} has more than one column named {.var {repeated}}.",
      i = "Give each its own name, for example with {.fn make.unique}."
    ))
  }
}

#' Some rows of a column
#'
#' `[` would drop the class of an integer64 or labelled column whose package is
#' not loaded.
#'
#' @param rows Positions, or `NULL` for all.
#' @noRd
slice_column <- function(x, rows) {
  if (is.null(rows)) {
    return(x)
  }
  if (is.matrix(x) || is.data.frame(x)) {
    return(x[rows, , drop = FALSE])
  }
  if (!is.atomic(x) || isS4(x) || length(dim(x)) > 2L) {
    return(x[rows])
  }
  kept <- attributes(x)
  kept[c("names", "dim", "dimnames", "tsp")] <- NULL
  `attributes<-`(.subset(x, rows), if (!inherits(x, "ts")) kept)
}

# At most `size` positions, spread evenly over 1..n.
spread_rows <- function(n, size) {
  if (n <= size) seq_len(n) else as.integer(seq.int(1, n, length.out = size))
}
