# Writes a model's predictors in SQL or C, where that can be done exactly.
#
# Beyond what code-tests.R lists, the `syntax` has:
#
# - The `target`'s name, and its `missing`, `equal` and `unequal`.
# - Templates: `operand` makes a column a double; `absolute`; and `divide`,
#   which is NULL in a target without infinities.
# - `constant(x)`, a number that is sure to be a double.
# - `choose(tests, values, otherwise)`, where the first two are parallel lists.
# - `read_number(column)`, and `read_levels(column, levels)`, which gives a list
#   of the `value` and `labels`. `column` is a description: see columns.R.
# - `typed_bounds`, the classes of column that cannot be read as a number. They
#   are read by `name()`, and their cuts written by `typed_bound(column, x)`.

# Increasing functions, and the least argument of each. They are never computed:
# the cut moves to the argument instead, so no maths library can round it.
increasing_functions <- c(
  log = 0, log2 = 0, log10 = 0, log1p = -1, sqrt = 0, exp = -Inf
)

factor_functions <- c(
  "factor", "as.factor", "ordered", "as.ordered", "as.character"
)

comparisons <- c("<", "<=", ">", ">=", "==", "!=")

#' Completes a syntax with a model's predictors
#'
#' @param columns From [source_columns()].
#' @return `syntax`, with `values`, `labels` and `compare`.
#' @noRd
with_predictors <- function(syntax, plan, columns) {
  schema <- plan$fit$schema
  used <- model_used(plan$fit)
  summed <- unlist(plan$splits$targets[plan$splits$kind == "linear"])
  written <- vector("list", length(schema$predictors$name))
  written[used] <- Map(function(j, is_summed) {
    term <- predictor_column(schema$predictors, j)
    scope <- list(syntax = syntax, columns = columns, term = term)
    write_predictor(bare_term(schema_expression(schema, j)), scope, is_summed)
  }, used, used %in% summed)
  syntax$values[used] <- vapply(written[used], `[[`, "", "value")
  syntax$labels <- function(variable) written[[variable]]$labels
  syntax$if_known <- function(value, test) test
  syntax$compare <- function(value, operator, bound, variable) {
    compare_text(syntax, written, value, operator, bound, variable)
  }
  syntax
}

compare_text <- function(syntax, written, value, operator, bound, variable) {
  text <- character(length(bound))
  for (at in split(seq_along(bound), variable)) {
    predictor <- written[[variable[at[1L]]]]
    if (!is.null(predictor$move)) bound[at] <- predictor$move(bound[at])
    if (!is.null(predictor$bound)) text[at] <- predictor$bound(bound[at])
  }
  # Not every target can write an infinity.
  lowest <- bound == -Inf & !nzchar(text)
  operator <- ifelse(lowest, c(">" = ">=", "<=" = "<")[[operator]], operator)
  bound[lowest] <- -.Machine$double.xmax
  text[!nzchar(text)] <- syntax$number(bound[!nzchar(text)])
  paste(value, operator, text)
}

# Without the calls that change no value.
bare_term <- function(code) {
  while (call_name(code) %in% c("(", "I") && length(code) == 2L) {
    code <- code[[2L]]
  }
  code
}

# The name of the function called, or "" if it is not a call.
term_function <- function(code) {
  if (is.call(code)) sub("^base::", "", deparse1(code[[1L]])) else ""
}

stop_term <- function(scope) {
  stop_export(c(
    "{scope$syntax$target} cannot compute {.code {scope$term$name}} exactly.",
    i = "Compute it as a column of the data before fitting, or export to R."
  ))
}

#' @param scope A list of the `syntax`, the source `columns`, and the `term`'s
#'   own description.
#' @param is_summed Whether an oblique split needs the value itself.
#' @return A list: its `value`, and `labels` for its levels or functions that
#'   `move` its cuts or write them as a `bound`.
#' @noRd
write_predictor <- function(code, scope, is_summed) {
  syntax <- scope$syntax
  if (scope$term$kind != "number") {
    return(write_categories(code, scope))
  }
  if (is.name(code)) {
    column <- term_column(code, scope)
    if (column$class %in% syntax$typed_bounds) {
      return(list(
        value = syntax$name(column$name),
        bound = function(x) syntax$typed_bound(column, x)
      ))
    }
  }
  if (is_increasing(code) && !is_summed) {
    return(write_increasing(code, scope))
  }
  list(value = write_number(code, scope))
}

term_column <- function(code, scope) {
  column <- if (is.name(code)) scope$columns[[as.character(code)]]
  if (is.null(column$kind)) stop_term(scope)
  column
}

write_categories <- function(code, scope) {
  syntax <- scope$syntax
  if (term_function(code) %in% factor_functions) {
    options <- rlang::names2(as.list(code))[-(1:2)]
    if (!all(options %in% c("levels", "ordered"))) stop_term(scope)
    code <- bare_term(code[[2L]])
  }
  if (is.call(code)) {
    return(list(
      value = write_flag(code, scope),
      labels = syntax$number(as.logical(scope$term$levels))
    ))
  }
  column <- term_column(code, scope)
  if (column$kind != "number") {
    return(syntax$read_levels(column, scope$term$levels))
  }
  # factor() rounds other numbers to 15 digits.
  numbers <- parse_number(scope$term$levels)
  is_whole <- abs(numbers) < 1e15 & numbers == round(numbers)
  if (!isTRUE(all(is_whole)) || anyDuplicated(numbers)) stop_term(scope)
  list(value = syntax$read_number(column), labels = syntax$number(numbers))
}

# A logical term, as 0, 1 or missing.
write_flag <- function(code, scope) {
  syntax <- scope$syntax
  operator <- term_function(code)
  if (!operator %in% c("is.na", comparisons)) stop_term(scope)
  sides <- vapply(as.list(code)[-1L], write_number, "", scope)
  unknown <- sprintf(syntax$unknown, sides)
  if (operator == "is.na") {
    return(syntax$choose(list(unknown), list("1"), "0"))
  }
  operator <- switch(operator,
    "==" = syntax$equal,
    "!=" = syntax$unequal,
    operator
  )
  syntax$choose(
    c(as.list(unknown), paste(sides[1L], operator, sides[2L])),
    list(syntax$missing, syntax$missing, "1"), "0"
  )
}

is_increasing <- function(code) {
  operator <- term_function(code)
  has_base <- operator == "log" && length(code) == 3L &&
    is.numeric(code[[3L]]) && isTRUE(code[[3L]] > 1)
  operator %in% names(increasing_functions) && (length(code) == 2L || has_base)
}

write_increasing <- function(code, scope) {
  syntax <- scope$syntax
  least <- increasing_functions[[term_function(code)]]
  value <- write_number(code[[2L]], scope)
  if (is.finite(least)) {
    defined <- paste(value, ">=", syntax$number(least))
    value <- syntax$choose(list(defined), list(value), syntax$missing)
  }
  apply_to <- function(x) {
    code[[2L]] <- x
    eval(code, baseenv())
  }
  powers <- c(2^(-1074:1023), .Machine$double.xmax, Inf)
  grid <- c(-rev(powers), 0, powers)
  grid <- grid[grid >= least]
  list(value = value, move = function(cut) {
    at <- findInterval(cut, apply_to(grid))
    last_true(function(x) apply_to(x) <= cut, grid[at], grid[at + 1L])
  })
}

# A number, with NaN as the target's missing value.
write_number <- function(code, scope) {
  code <- bare_term(code)
  if (is.name(code)) {
    return(read_number(code, scope))
  }
  sprintf(scope$syntax$computed, write_arithmetic(code, scope))
}

read_number <- function(code, scope) {
  column <- term_column(code, scope)
  if (column$kind != "number") stop_term(scope)
  scope$syntax$read_number(column)
}

write_arithmetic <- function(code, scope) {
  syntax <- scope$syntax
  code <- bare_term(code)
  if (is_plain_constant(code)) {
    return(sprintf("(%s)", syntax$constant(code)))
  }
  if (!is.call(code)) {
    return(sprintf(syntax$operand, read_number(code, scope)))
  }
  operator <- term_function(code)
  if (operator == "scale") {
    return(write_arithmetic(scale_arithmetic(code, scope), scope))
  }
  if (operator %in% c("as.numeric", "as.double") && length(code) == 2L) {
    return(write_arithmetic(code[[2L]], scope))
  }
  # R picks the unit of a difference of times by looking at the values.
  classes <- lapply(scope$columns[all.vars(code)], `[[`, "class")
  if (any(classes %in% c("POSIXct", "difftime", "integer64"))) stop_term(scope)
  sides <- vapply(as.list(code)[-1L], write_arithmetic, "", scope)
  right <- bare_term(code[[length(code)]])
  is_constant <- is_plain_constant(right)
  text <- switch(paste(operator, length(sides)),
    "+ 1" = ,
    "- 1" = sprintf("(%s %s)", operator, sides),
    "+ 2" = ,
    "- 2" = ,
    "* 2" = sprintf("(%s %s %s)", sides[1L], operator, sides[2L]),
    "^ 2" = if (is_constant && right == 2) sprintf("(%1$s * %1$s)", sides[1L]),
    "/ 2" = if (is_constant && right != 0) {
      sprintf("(%s / %s)", sides[1L], sides[2L])
    } else if (is.name(right) && !is.null(syntax$divide)) {
      sprintf(syntax$divide, sides[1L], sides[2L])
    },
    "abs 1" = sprintf(syntax$absolute, sides)
  )
  text %||% stop_term(scope)
}

is_plain_constant <- function(code) {
  is.numeric(code) && !is.object(code) && length(code) == 1L && is.finite(code)
}

# The stored call has the training centre and scale, or FALSE for either.
scale_arithmetic <- function(code, scope) {
  given <- as.list(match.call(scale, code))
  constant <- function(value, neutral) {
    if (isFALSE(value)) neutral else value %||% stop_term(scope)
  }
  call(
    "/", call("-", given$x, constant(given$center, 0)), constant(given$scale, 1)
  )
}
