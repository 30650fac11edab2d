# Gives new data the form that the training data had: exactly, or not at all.

seconds_per_unit <- c(
  secs = 1, mins = 60, hours = 3600, days = 86400, weeks = 604800
)

#' The engine's columns for new data
#'
#' @param used The indices of the predictors to convert.
#' @return A list with an element per predictor, `NULL` if it is not used, and
#'   the number of rows as attribute `rows`.
#' @noRd
schema_columns <- function(schema, newdata, used, arg = "newdata") {
  n <- frame_rows(newdata, arg)
  predictors <- schema$predictors
  if (!is.null(schema$width)) {
    check_width(newdata, schema$width, arg)
  }
  columns <- vector("list", length(predictors$name))
  source <- predictors$source[used]
  unseen <- NULL
  if (anyNA(source)) {
    computed <- computed_columns(schema, newdata, used[is.na(source)], n, arg)
    columns[used[is.na(source)]] <- computed$columns
    unseen <- computed$unseen
    columns[used[!is.na(source)]] <-
      frame_columns(newdata, source[!is.na(source)], arg)
  } else {
    columns[used] <- frame_columns(newdata, source, arg)
  }
  is_ready <- is_plain_number(columns[used]) & predictors$plain[used]
  if (!all(is_ready)) {
    pending <- used[!is_ready]
    converted <- convert_columns(columns[pending], schema, pending)
    columns[pending] <- converted$columns
    unseen <- c(unseen, converted$unseen)
  }
  if (length(unseen) > 0L) {
    warn_unseen(unseen)
  }
  check_lengths(columns[used], predictors$name[used], n)
  attr(columns, "rows") <- n
  columns
}

# class() is "matrix" for anything with dimensions, so one pass settles it.
is_plain_number <- function(columns) {
  classes <- lapply(columns, class)
  flat <- unlist(classes)
  if (length(flat) != length(classes)) {
    flat <- vapply(classes, `[[`, "", 1L)
  }
  flat == "numeric" | flat == "integer"
}

check_lengths <- function(columns, names, n) {
  is_wrong <- lengths(columns) != n
  if (any(is_wrong)) {
    stop_data(
      "{.var {names[is_wrong]}} must have one value for each of the {n}
       row{?s}."
    )
  }
}

# Columns without names are matched by position, which needs the same number.
check_width <- function(newdata, width, arg) {
  if (has_no_names(newdata) && ncol(newdata) != width) {
    stop_data(
      "{.arg {arg}} has {ncol(newdata)} unnamed column{?s}, but the training
       data had {width}."
    )
  }
}

# This and convert_columns() give the `columns` and notes on `unseen` levels.
computed_columns <- function(schema, newdata, variables, n, arg) {
  term <- schema$predictors$term[variables]
  needed <- unique(term)
  results <- lapply(
    schema$terms[needed], compute_term, schema$inputs, newdata, n, arg
  )
  columns <- Map(
    function(result, part) {
      if (is.null(result$value)) {
        return(rep.int(NA, n))
      }
      if (is.na(part)) result$value else unclass(result$value)[, part]
    },
    results[match(term, needed)], schema$predictors$part[variables]
  )
  list(columns = columns, unseen = do.call(c, lapply(results, `[[`, "unseen")))
}

convert_columns <- function(columns, schema, variables) {
  predictors <- schema$predictors
  unseen <- NULL
  for (i in seq_along(columns)) {
    x <- columns[[i]]
    j <- variables[[i]]
    levels <- predictors$levels[[j]]
    text <- NULL
    if (!is.factor(x) || !identical(attr(x, "levels"), levels)) {
      x <- convert_column(x, predictor_column(predictors, j))
      columns[[i]] <- x
      text <- attr(x, "unseen")
    }
    if (is.list(schema$empty)) {
      text <- c(text, empty_levels_met(x, levels, schema$empty[j][[1L]]))
    }
    if (length(text) > 0L) {
      unseen <- c(unseen, note_unseen(predictor_column(predictors, j), text))
    }
  }
  list(columns = columns, unseen = unseen)
}

predictor_column <- function(predictors, j) {
  list(
    name = predictors$name[[j]], kind = predictors$kind[[j]],
    class = predictors$class[[j]], levels = predictors$levels[[j]],
    unit = predictors$unit[[j]], labels = predictors$labels[[j]]
  )
}

#' @param column The description of the training column.
#' @return Numbers, or codes with any new levels as attribute `unseen`.
#' @noRd
convert_column <- function(x, column) {
  if (!is.null(dim(x)) && NCOL(x) != 1L) {
    stop_data("{.var {column$name}} must be one column, as it was in training.")
  }
  if (!is.null(column$labels)) {
    check_labels(column_labels(x), column)
  }
  class <- if (is.character(x)) "character" else column_class(x, column$name)
  values <- if (column$kind == "number") {
    convert_number(x, class, column)
  } else {
    convert_category(x, class, column)
  }
  if (!is.null(values)) {
    return(values)
  }
  if (all(is.na(x))) {
    return(rep.int(NA_integer_, length(x)))
  }
  stop_data(
    c(
      "{.var {column$name}} was {.cls {column$class}} in training, and these
       {.cls {class}} values cannot be converted exactly.",
      i = "Give it the type and unit that it had in training."
    ),
    "dtree_error_type"
  )
}

# Two files may give one label different codes.
check_labels <- function(labels, column) {
  shared <- intersect(names(labels), names(column$labels))
  moved <- shared[which(labels[shared] != column$labels[shared])]
  if (length(moved) > 0L) {
    stop_data(
      c(
        "{.var {column$name}} has other codes than in training for
         {quote_some(moved)}.",
        i = "To match by label, use {.fn haven::as_factor} on both tables."
      ),
      "dtree_error_type"
    )
  }
}

# The converters below return NULL when they have no exact answer.

convert_category <- function(x, class, column) {
  levels <- column$levels
  switch(class,
    character = {
      numbered <- number_strings(bare_values(x))
      match_text(numbered$distinct, numbered$codes, column)
    },
    factor = match_text(attr(x, "levels"), x, column),
    # A reader may have taken the labels for logical values or numbers.
    logical = match_parsed(bare_values(x), as.logical(levels)),
    integer64 = ,
    integer = ,
    numeric = match_parsed(
      number_values(x, class, column$name),
      if (column$class == "logical") 0:1 else parse_number(levels)
    )
  )
}

# Some readers leave "true" and "false" as text.
spelt_as_logical <- function(text) {
  flags <- as.logical(text)
  ifelse(is.na(flags), text, as.character(flags))
}

#' @param text,codes The distinct values, and each row's place among them.
#' @noRd
match_text <- function(text, codes, column) {
  if (column$class == "logical") {
    text <- spelt_as_logical(text)
  }
  places <- match(text, column$levels)
  at <- unmatched(places, text)
  if (length(at) == 0L) {
    return(places[codes])
  }
  at <- at[tabulate(codes, length(text))[at] > 0L]
  text <- as_utf8(text[at], column$name)
  places[at] <- match(text, column$levels)
  unseen <- unique(text[is.na(places[at])])
  structure(places[codes], unseen = if (length(unseen) > 0L) unseen)
}

# The positions where `x` has a value, but got no code.
unmatched <- function(codes, x) {
  at <- if (anyNA(codes)) which(is.na(codes)) else integer()
  at[!is.na(.subset(x, at))]
}

match_parsed <- function(x, parsed) {
  if (all(is.na(parsed)) || anyDuplicated(parsed[!is.na(parsed)])) {
    return(NULL)
  }
  codes <- match(x, parsed, incomparables = c(NA, NaN))
  at <- unmatched(codes, x)
  # factor() keeps 15 digits of a number.
  codes[at] <- match(parse_number(as.character(x[at])), parsed, NA, NA)
  unseen <- unique(x[at][is.na(codes[at])])
  if (length(unseen) > 0L) {
    attr(codes, "unseen") <- as.character(unseen)
  }
  codes
}

parse_number <- function(text) {
  suppressWarnings(as.double(text))
}

convert_number <- function(x, class, column) {
  if (class == "character" || class == "factor") {
    return(convert_text(as.character(x), column))
  }
  if (class == "logical") {
    return(NULL)
  }
  values <- number_values(x, class, column$name)
  unit <- column_unit(x, class)
  switch(paste(measure_of(class), "to", measure_of(column$class)),
    "number to number" = if (!isTRUE(unit != column$unit)) values,
    "Date to Date" = ,
    "POSIXct to POSIXct" = values,
    "difftime to difftime" = convert_duration(values, unit, column$unit),
    "POSIXct to Date" = midnights_as_days(values, unit),
    "Date to POSIXct" = days_as_midnights(values, column$unit)
  )
}

measure_of <- function(class) {
  if (class %in% c("Date", "POSIXct", "difftime")) class else "number"
}

convert_duration <- function(x, from, to) {
  if (from == to) {
    return(x)
  }
  bare_values(x) * seconds_per_unit[[from]] / seconds_per_unit[[to]]
}

midnights_as_days <- function(seconds, zone) {
  time <- as.POSIXlt(.POSIXct(bare_values(seconds), zone))
  if (all(time$hour + time$min + time$sec == 0, na.rm = TRUE)) {
    as.double(as.Date(time))
  }
}

# Without a stated time zone, the answer would depend on the computer.
days_as_midnights <- function(days, zone) {
  days <- bare_values(days)
  if (nzchar(zone) && all(days %% 1 == 0, na.rm = TRUE)) {
    as.double(as.POSIXct(format(.Date(days)), zone, format = "%Y-%m-%d"))
  }
}

convert_text <- function(text, column) {
  measure <- measure_of(column$class)
  if (measure != "number" && measure != "Date") {
    return(NULL)
  }
  text <- trimws(as_utf8(text, column$name))
  values <- if (measure == "Date") parse_date(text) else parse_number(text)
  faults <- unique(text[is.na(values) & !text %in% c(NA, "", "NaN")])
  if (length(faults) > 0L) {
    stop_data(
      c(
        "{.var {column$name}} was {.cls {column$class}} in training, but now
         holds text: {quote_some(faults)}.",
        i = "Convert it, or set those values to {.code NA}."
      ),
      "dtree_error_type"
    )
  }
  values
}

# Only year-month-day is free of doubt.
parse_date <- function(text) {
  text[!grepl("^[0-9]{4}-[0-9]{2}-[0-9]{2}$", text)] <- NA
  as.double(as.Date(text, "%Y-%m-%d"))
}

#' The response in other data
#'
#' @return Integer codes or doubles, `NA` where it is missing.
#' @noRd
schema_response <- function(schema, data, arg = "data") {
  response <- schema$response
  n <- frame_rows(data, arg)
  if (is.null(schema$formula) && !response$name %in% frame_names(data)) {
    stop_data(
      c(
        "{.arg {arg}} has no column {.var {response$name}}.",
        i = "The model was fitted to {.arg x} and {.arg y}, so add the response
             as a column of that name."
      ),
      "dtree_error_column"
    )
  }
  result <- if (is.null(response$term)) {
    list(value = frame_columns(data, response$name, arg)[[1L]])
  } else {
    compute_term(response$term, response$inputs, data, n, arg)
  }
  y <- convert_column(result$value %||% rep.int(NA, n), response)
  unseen <- c(attr(y, "unseen"), unlist(lapply(result$unseen, `[[`, "text")))
  if (length(unseen) > 0L) {
    stop_data(c(
      "The response {.var {response$name}} has classes that the model does not
       know: {quote_some(unique(unseen))}.",
      i = "Before fitting, make it a factor with every class as a level."
    ))
  }
  y <- bare_values(y)
  if (is.null(response$levels) && any(is.infinite(y))) {
    check_magnitude(Inf, response$name)
  }
  if (is.null(response$levels)) as.double(y) else y
}
