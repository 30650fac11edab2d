# A term such as as.numeric(wait) depends on the class, unit and levels of the
# columns that it reads, so new data is first given those of the training data.

#' Describes a column that a term reads
#'
#' @return What `restore_input()` needs to give new data the same form.
#' @noRd
describe_input <- function(x, name) {
  if (is.matrix(x) && ncol(x) != 1L) {
    return(list(name = name, class = "matrix", dim = ncol(x),
                columns = colnames(x)))
  }
  if (!inherits(x, "POSIXlt") && (is.list(x) || is.complex(x) || is.raw(x))) {
    return(list(name = name, class = "other"))
  }
  learn_column(slice_column(x, integer()), name)
}

#' Gives a column that a term reads its training class, unit and levels
#'
#' @param input The result of `describe_input()`.
#' @return The column, with a note of any levels that became missing as
#'   attribute `lost`.
#' @noRd
restore_input <- function(x, input) {
  switch(input$class,
    other = x,
    matrix = restore_matrix(x, input),
    character = restore_text(x, input),
    factor = restore_factor(x, input),
    logical = restore_logical(x, input),
    Date = .Date(bare_values(convert_column(x, input))),
    POSIXct = .POSIXct(bare_values(convert_column(x, input)), input$unit),
    difftime = .difftime(bare_values(convert_column(x, input)), input$unit),
    restore_number(x, input)
  )
}

restore_matrix <- function(x, input) {
  if (is.matrix(x) && ncol(x) == input$dim) {
    names <- colnames(x)
    if (is.null(names) || is.null(input$columns) ||
          identical(names, input$columns)) {
      return(x)
    }
    if (setequal(names, input$columns) && !anyDuplicated(names)) {
      return(x[, match(input$columns, names), drop = FALSE])
    }
  }
  stop_data(
    "{.var {input$name}} must be a matrix with the {input$dim} columns that it
     had in training.",
    "dtree_error_type"
  )
}

restore_text <- function(x, input) {
  if (is.character(x)) {
    return(x)
  }
  if (is.factor(x)) as.character(x) else as.character(convert_column(x, input))
}

# New levels follow the training ones, which keep their codes. In an order they
# have no place.
restore_factor <- function(x, input) {
  codes <- convert_column(x, input)
  unseen <- attr(codes, "unseen")
  if (input$kind == "ordered") {
    known <- ordered(input$levels[codes], input$levels)
    return(structure(known, lost = note_unseen(input, unseen)))
  }
  text <- ifelse(is.na(codes), as.character(x), input$levels[codes])
  factor(text, c(input$levels, unseen))
}

restore_logical <- function(x, input) {
  codes <- convert_column(x, input)
  lost <- note_unseen(input, attr(codes, "unseen"))
  structure(as.logical(input$levels)[codes], lost = lost)
}

# Terms such as haven::as_factor(x) need the labels, and integer64 arithmetic
# its class.
restore_number <- function(x, input) {
  values <- convert_column(x, input)
  is_same <- is.object(x) && column_class(x, input$name) == input$class
  if (is_same) x else values
}
