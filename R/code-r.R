# R source text for predictors and for the tests on them, shared by rules and
# the R export. Every test gives TRUE or FALSE, never NA, and binds at least as
# tightly as `&`.

#' How R writes tests: see code-tests.R
#'
#' @param values Text per predictor, as from [r_values()].
#' @noRd
r_syntax <- function(schema, values = NULL) {
  list(
    values = values, number = r_number, true = "TRUE", false = "FALSE",
    both = "%s & %s", defer = "(%s | %s & %s)", unknown = "is.na(%s)",
    known = "!is.na(%s)", or_unknown = "(is.na(%s) | %s)",
    fill = "replace(%1$s, is.na(%1$s), %2$s)", computed = "(%s)",
    if_known = function(value, test) sprintf("!is.na(%s) & %s", value, test),
    compare = function(value, operator, bound, variable) {
      paste(value, operator, r_number(bound), recycle0 = TRUE)
    },
    labels = function(variable) r_string(schema$predictors$levels[[variable]]),
    among = function(value, labels, negate) {
      paste0(if (negate) "!", value, " %in% ", r_vector(labels))
    }
  )
}

#' The R condition on the edge into each node
#'
#' @param fit A model.
#' @param tree One of its flat trees.
#' @inheritParams r_syntax
#' @return Text per node as from [edge_tests()], `NA` at the root.
#' @noRd
r_branch_conditions <- function(fit, tree = fit$tree,
                                values = r_used_values(fit)) {
  nodes <- tree_nodes(tree)
  walk <- list(fit = fit, nodes = nodes, splits = tree_splits(tree))
  below_root <- seq_along(nodes$leaf)[-1L]
  c(NA, edge_tests(walk, r_syntax(fit$schema, values), below_root))
}

r_in_ranges <- function(schema, ranges, value) {
  range_tests(r_syntax(schema), ranges, value)
}

r_split_values <- function(schema, splits, split, values) {
  split_values(r_syntax(schema, values), splits, split)
}

# Text for the predictors that a model uses, and NA for the rest.
r_used_values <- function(fit) {
  used <- model_used(fit)
  values <- rep(NA_character_, length(fit$schema$predictors$name))
  replace(values, used, r_values(fit$schema, used))
}

#' Text that computes predictors from the columns of a data frame
#'
#' @param variable Predictor indices.
#' @return Text per predictor, safe beside any operator. A number evaluates to
#'   what the engine compares with its cuts, and a categorical predictor to
#'   something that `%in%` matches with its levels.
#' @noRd
r_values <- function(schema, variable) {
  vapply(variable, function(j) {
    expression <- schema_expression(schema, j)
    text <- r_deparse(expression)
    predictors <- schema$predictors
    if (predictors$kind[j] != "number") {
      return(if (is_operation(expression)) paste0("(", text, ")") else text)
    }
    if (predictors$class[j] == "difftime") {
      text <- paste0(text, ", units = ", r_string(predictors$unit[j]))
    }
    is_bare <- predictors$plain[j] && is.symbol(expression)
    if (is_bare) text else sprintf("as.numeric(%s)", text)
  }, "")
}

is_operation <- function(expression) {
  is.call(expression) && is.symbol(expression[[1L]]) &&
    !grepl("^[[:alpha:].([]", as.character(expression[[1L]]))
}

r_deparse <- function(expression) {
  deparse1(
    expression,
    collapse = "\n", backtick = TRUE,
    control = c(
      "keepInteger", "keepNA", "niceNames", "showAttributes", "digits17"
    )
  )
}

# R's parser misreads a few decimals by one bit, but no hexadecimal.
r_number <- function(x) {
  by_distinct(as.double(x), function(x) {
    text <- format_exact(x)
    misread <- which(parse_number(text) != x)
    replace(text, misread, sprintf("%a", x[misread]))
  })
}

r_vector <- function(items) {
  if (length(items) == 1L) items else paste0("c(", toString(items), ")")
}

# Letters of any script stay readable. Control and format characters are
# escaped, since the parser rejects some and an editor hides the rest.
r_string <- function(x) {
  text <- gsub("([\"\\\\])", "\\\\\\1", enc2utf8(x))
  hidden <- "[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]"
  odd <- grep(hidden, text, perl = TRUE)
  found <- gregexpr(hidden, text[odd], perl = TRUE)
  regmatches(text[odd], found) <- lapply(
    regmatches(text[odd], found),
    function(chars) sprintf("\\U{%x}", vapply(chars, utf8ToInt, 0L))
  )
  replace(sprintf("\"%s\"", text), is.na(x), "NA_character_")
}
