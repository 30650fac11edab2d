# Learns the predictors. Plain numeric columns are handled all at once and never
# read, so that wide and long data cost next to nothing.

#' @param wanted The result of `formula_predictors()`.
#' @param rows The training rows, or `NULL` for all.
#' @param size Their number, as `counts` repeats them.
#' @return A list: `columns`, and the schema's `predictors`, `terms`, `inputs`
#'   and `bindings`.
#' @noRd
learn_predictors <- function(job, wanted, rows, size) {
  label <- wanted$label
  is_column <- lengths(wanted$call) == 0L
  values <- vector("list", length(label))
  values[is_column] <- frame_columns(job$data, label[is_column], job$arg)
  is_plain <- is_plain_number(values)
  is_id <- logical(length(label))
  is_id[find_row_numbers(values, label, wanted$named, job$data)] <- TRUE
  if (!is.null(rows)) {
    values <- lapply(values, slice_column, rows)
  }
  parts <- terms <- vector("list", length(label))
  for (i in which(!is_plain & !is_id)) {
    code <- wanted$call[[i]]
    if (is.null(code) && is.matrix(values[[i]]) && ncol(values[[i]]) != 1L) {
      code <- as.name(label[[i]])
    }
    if (!is.null(code)) {
      env <- job$env %||% baseenv()
      terms[[i]] <- learn_term(code, label[[i]], job$data, rows, env)
    }
    parts[[i]] <- learn_parts(terms[[i]]$value %||% values[[i]], label[[i]])
    is_id[[i]] <- screen_parts(parts[[i]], wanted$named[[i]], size)
  }
  if (any(is_id)) {
    inform_identifiers(label[is_id])
  }
  keep <- !is_id
  learnt <-
    gather_predictors(label[keep], values[keep], parts[keep], terms[keep])
  n <- if (is.null(rows)) job$n else length(rows)
  check_lengths(learnt$columns, learnt$predictors$name, n)
  learnt
}

#' Checks the columns that one term gave
#'
#' @return Whether it is an identifier, to be left out.
#' @noRd
screen_parts <- function(parts, is_named, size) {
  is_id <- !is_named && length(parts) == 1L && is_identifier(parts[[1L]], size)
  for (column in parts) {
    if (!is_id || !is_digit_identifier(column)) {
      screen_text(column)
    }
    if (!is_id) {
      check_limit(length(column$levels), "levels", column$name)
    }
  }
  is_id
}

#' Lays the learnt columns out as parallel vectors
#'
#' @param parts For each label, the result of `learn_parts()`, or `NULL` for a
#'   plain number.
#' @param terms For each label, the result of `learn_term()`, or `NULL`.
#' @noRd
gather_predictors <- function(label, values, parts, terms) {
  widths <- lengths(parts)
  is_plain <- widths == 0L
  owner <- rep.int(seq_along(label), widths + is_plain)
  columns <- values[owner]
  predictors <- number_predictors(label[owner], columns)
  if (all(is_plain)) {
    return(list(predictors = predictors, columns = columns))
  }
  at <- which(!is_plain[owner])
  parts <- unlist(parts, recursive = FALSE)
  fields <- matrix(
    unlist(parts, recursive = FALSE, use.names = FALSE),
    ncol = length(parts), dimnames = list(names(parts[[1L]]), NULL)
  )
  columns[at] <- fields["values", ]
  for (field in c("name", "kind", "class", "unit", "part")) {
    predictors[[field]][at] <- unlist(fields[field, ])
  }
  predictors$levels[at] <- fields["levels", ]
  predictors$labels[at] <- fields["labels", ]
  predictors$plain <- predictors$class %in% c("numeric", "integer")
  learnt <- list(predictors = predictors, columns = columns)
  if (any(lengths(terms) > 0L)) with_terms(learnt, terms, owner) else learnt
}

number_predictors <- function(name, values) {
  count <- length(name)
  none <- vector("list", count)
  list(
    name = name, kind = rep.int("number", count),
    class = c("numeric", "integer")[vapply(values, is.integer, NA) + 1L],
    levels = none, source = name, unit = rep.int(NA_character_, count),
    labels = none, plain = rep.int(TRUE, count),
    term = rep.int(NA_integer_, count), part = rep.int(NA_integer_, count)
  )
}

with_terms <- function(learnt, terms, owner) {
  is_term <- lengths(terms) > 0L
  terms <- terms[is_term]
  computed <- is_term[owner]
  learnt$predictors$source[computed] <- NA_character_
  learnt$predictors$term[computed] <- cumsum(is_term)[owner][computed]
  check_limit(length(owner), "predictors", "data")
  check_distinct_names(learnt$predictors$name, "data")
  gather <- function(field) do.call(c, lapply(terms, `[[`, field), quote = TRUE)
  inputs <- gather("inputs")
  c(learnt, list(
    terms = lapply(terms, `[[`, "term"),
    inputs = inputs[!duplicated(names(inputs))], bindings = gather("bindings")
  ))
}
