# Turns a formula into a list of predictors. stats::terms() is avoided because
# its time and memory grow with the square of the number of columns.

interaction_operators <- c(":", "*", "^", "/", "%in%", "|")

stop_formula <- function(message, envir = parent.frame()) {
  stop_dtree(message, "dtree_error_formula", envir = envir)
}

#' The predictors that a formula's right side asks for
#'
#' @param dot The column names that `.` stands for.
#' @return Parallel vectors: `label`; `call`, a list with `NULL` for a plain
#'   column; and `named`, false for what only `.` brought in.
#' @noRd
formula_predictors <- function(side, dot, data) {
  if (identical(side, quote(.))) {
    return(plain_predictors(dot))
  }
  parts <- signed_terms(side)
  labels <- vapply(parts$terms, term_label, "")
  is_call <- vapply(parts$terms, is.call, NA)
  is_dot <- labels == "."
  absent <- setdiff(labels[!is_call & !is_dot], frame_names(data))
  if (length(absent) > 0L) {
    stop_absent(absent, data, "data")
  }
  term <- rep.int(seq_along(labels), ifelse(is_dot, length(dot), 1L))
  label <- labels[term]
  label[is_dot[term]] <- dot
  # The last mention of a term decides whether it is in; the first, where.
  added <- parts$added[term]
  is_in <- label %in% label[added & !duplicated(label, fromLast = TRUE)]
  keep <- which(added & is_in)
  keep <- keep[!duplicated(label[keep])]
  calls <- parts$terms
  calls[!is_call] <- list(NULL)
  list(
    label = label[keep], call = calls[term[keep]],
    named = label[keep] %in% labels[parts$added & !is_dot]
  )
}

plain_predictors <- function(names) {
  count <- length(names)
  list(label = names, call = vector("list", count), named = logical(count))
}

#' Flattens sums and differences
#'
#' It keeps its own stack, since a formula is as deep as it is long.
#'
#' @return `terms`, a list of symbols and calls, and whether each is `added`.
#' @noRd
signed_terms <- function(side) {
  terms <- list()
  added <- logical()
  stack <- list(side)
  signs <- TRUE
  top <- 1L
  while (top > 0L) {
    term <- stack[[top]]
    sign <- signs[[top]]
    top <- top - 1L
    operator <- call_name(term)
    if (operator == "+" || operator == "-" || operator == "(") {
      # `[<-` with a list, since `[[<-` would search the whole call for cycles.
      at <- top + seq_len(length(term) - 1L)
      stack[at] <- as.list(term)[-1L]
      signs[at] <- sign
      top <- top + length(at)
      signs[[top]] <- xor(sign, operator == "-")
    } else if (is_predictor_term(term, operator)) {
      terms[[length(terms) + 1L]] <- term
      added[[length(terms)]] <- sign
    }
  }
  list(terms = rev(terms), added = rev(added))
}

# False for an intercept, and an error for what a tree cannot use.
is_predictor_term <- function(term, operator) {
  if (is.name(term)) {
    return(TRUE)
  }
  if (operator %in% interaction_operators) {
    stop_formula(c(
      "The formula cannot hold {.code {term_label(term)}}.",
      i = "Trees find interactions themselves: join predictors with {.code +}.",
      i = "For arithmetic, wrap the term in {.fn I}."
    ))
  }
  if (operator == "offset" || identical(term[1L], quote(stats::offset()))) {
    stop_formula(c(
      "The formula cannot hold {.code {term_label(term)}}.",
      i = "Subtract the offset from the response, or make it a predictor."
    ))
  }
  if (!is.call(term) && !(is.numeric(term) && all(term %in% 0:1))) {
    stop_formula(c(
      "The formula cannot hold the constant {.code {term_label(term)}}.",
      i = "Write a column's name bare, or in backticks."
    ))
  }
  is.call(term)
}

# The name of the function that `x` calls, or "".
call_name <- function(x) {
  if (is.call(x) && is.name(x[[1L]])) as.character(x[[1L]]) else ""
}

term_label <- function(term) {
  if (is.name(term)) as.character(term) else deparse1(term)
}

#' The formula of a model
#'
#' @return A formula whose environment holds the functions and constants that
#'   it names. A model fitted to `x` and `y` gets one that lists its columns.
#' @noRd
schema_formula <- function(schema) {
  formula <- schema$formula %||% table_formula(schema)
  env <- globalenv()
  if (length(schema$bindings) > 0L) {
    env <- list2env(lapply(schema$bindings, eval, baseenv()), parent = env)
  }
  structure(formula, class = "formula", .Environment = env)
}

# R cannot copy a sum of many thousands of terms, so wide tables get a dot.
table_formula <- function(schema) {
  sources <- schema$predictors$source
  sources <- c(sources[!is.na(sources)], names(schema$inputs))
  side <- if (length(sources) > 1000L || !all(nzchar(sources))) {
    quote(.)
  } else {
    Reduce(function(a, b) call("+", a, b), lapply(sources, as.name))
  }
  call("~", as.name(schema$response$name), side %||% 1)
}
