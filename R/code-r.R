# R source text for predictors and for the tests on them, shared by rules and
# the R export. Every test gives TRUE or FALSE, never NA, and binds at least as
# tightly as `&`.

#' The R condition on the edge into each node
#'
#' @param fit A model.
#' @param tree One of its flat trees.
#' @param values Text per predictor, as from [r_values()].
#' @return Text per node, `NA` at the root. Of the rows at the parent, it
#'   selects those that go on to the node; under `"fractional"`, only those with
#'   a known value.
#' @noRd
r_branch_conditions <- function(fit, tree = fit$tree,
                                values = r_used_values(fit)) {
  splits <- tree_splits(tree)
  takes <- function(split, branch, missing) {
    r_takes(fit$schema, splits, split, branch, missing, values)
  }
  forms <- list(defer = "(%s | %s & %s)", settle = "%s", decided = "%s")
  edge_tests(fit, tree_nodes(tree), splits, takes, forms)
}

#' The test on the edge into each node, in any language
#'
#' @param takes A function of `split`, `branch` and `missing`, like [r_takes()].
#' @param forms Templates for a split with surrogates. `defer` joins a split's
#'   test, the test that it has no branch, and what decides then; `settle` wraps
#'   the last surrogate's test, and `decided` the whole.
#' @noRd
edge_tests <- function(fit, nodes, splits, takes, forms) {
  parent <- nodes$parent[-1L]
  split <- nodes$split[parent]
  branch <- nodes$branch[-1L]
  surrogates <- nodes$surrogates[parent]
  missing <- !is_fractional(fit) & splits$missing[split] == branch
  text <- takes(split + surrogates, branch, missing)
  backed <- surrogates > 0L
  text[backed] <- sprintf(forms$settle, text[backed])
  # Works back from the last surrogate, so that each wraps the next.
  for (rank in rev(seq_len(max(0L, surrogates))) - 1L) {
    at <- which(surrogates > rank)
    by <- split[at] + rank
    text[at] <- sprintf(
      forms$defer, takes(by, branch[at], FALSE),
      takes(by, integer(length(at)), TRUE), text[at]
    )
  }
  c(NA, replace(text, backed, sprintf(forms$decided, text[backed])))
}

#' Test for the rows that some splits send down a branch
#'
#' @inheritParams branch_ranges
#' @param missing Whether to include the rows for which the split has no branch.
#' @param values Text per predictor.
#' @noRd
r_takes <- function(schema, splits, split, branch, missing, values) {
  ranges <- routed_bounds(schema, splits, split, branch, missing)
  r_in_ranges(schema, ranges, r_split_values(schema, splits, split, values))
}

#' Test for the rows in some ranges
#'
#' @param ranges As from [branch_ranges()], with `codes` from
#'   [accepted_codes()] and a flag `missing`.
#' @param value Text for the values to test, parallel to `ranges`.
#' @noRd
r_in_ranges <- function(schema, ranges, value) {
  above <- !is.na(ranges$above) & !ranges$none
  upto <- !is.na(ranges$upto) & !ranges$none
  missing <- ranges$missing
  bounds <- character(length(value))
  bounds[above] <- paste(value[above], ">", r_number(ranges$above[above]))
  bounds[above & upto] <- paste(bounds[above & upto], "& ")
  bounds[upto] <- paste0(
    bounds[upto], value[upto], " <= ", r_number(ranges$upto[upto])
  )
  form <- c("!is.na(%s) & %s", "(is.na(%s) | %s)")[1L + missing]
  text <- sprintf(form, value, bounds)

  known <- sprintf("!is.na(%s)", value)
  unknown <- sprintf("is.na(%s)", value)
  text[!above & !upto] <- ifelse(missing, "TRUE", known)[!above & !upto]
  text[ranges$none] <- ifelse(missing, unknown, "FALSE")[ranges$none]

  set <- which(!vapply(ranges$codes, is.null, NA))
  text[set] <- r_in_levels(
    schema, ranges$variable[set], ranges$codes[set], missing[set], value[set]
  )
  text
}

# Missing and unseen values are whatever is not among the other levels.
r_in_levels <- function(schema, variable, codes, missing, value) {
  used <- unique(variable)
  labels <- lapply(schema$predictors$levels[used], r_string)[
    match(variable, used)
  ]
  sets <- vapply(seq_along(codes), function(i) {
    held <- seq_along(labels[[i]]) %in% codes[[i]]
    r_vector(labels[[i]][held != missing[i]])
  }, "")
  sprintf(c("%s %%in%% %s", "!%s %%in%% %s")[1L + missing], value, sets)
}

#' Text for what some splits test: a predictor's values, or a weighted sum
#'
#' @inheritParams r_takes
#' @noRd
r_split_values <- function(schema, splits, split, values) {
  per_split(splits, split, values, function(i) {
    terms <- r_codes(schema, splits$targets[[i]], values)
    fills <- splits$fills[[i]]
    filled <- !is.na(fills)
    terms[filled] <- sprintf(
      "replace(%1$s, is.na(%1$s), %2$s)", terms[filled], r_number(fills[filled])
    )
    products <- paste(r_number(splits$keys[[i]]), "*", terms)
    paste0("(", paste(products, collapse = " + "), ")")
  })
}

# The numbers that the engine sees: values, or the codes of levels.
r_codes <- function(schema, variable, values) {
  vapply(variable, function(j) {
    levels <- schema$predictors$levels[[j]]
    if (is.null(levels)) {
      return(values[j])
    }
    sprintf("match(%s, %s)", values[j], r_vector(r_string(levels)))
  }, "")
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
    plain <- predictors$class[j] %in% c("numeric", "integer")
    if (plain && is.symbol(expression)) text else sprintf("as.numeric(%s)", text)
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
    control = c("keepInteger", "keepNA", "niceNames", "showAttributes", "digits17")
  )
}

r_number <- function(x) {
  format_exact(as.double(x))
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
