# Writes the tests on a tree's edges in any language. A test holds for exactly
# the rows that take the edge; for the rest it is false, or SQL's NULL.
#
# A `syntax` is a list that says how the language writes things:
#
# - `values`: text for each predictor; `labels(variable)`: for its levels.
# - `number(x)`, `true`, `false`.
# - Templates: `unknown`, `known` and `or_unknown` test for a missing value, and
#   `fill` replaces one; `computed` wraps arithmetic; `both` is "a and b", and
#   `defer` "a, or b and c".
# - `compare(value, operator, bound, variable)`, for `>` and `<=`, and
#   `if_known(value, test)`, which makes sure that a missing value fails it.
# - `among(value, labels, negate)`, for one set. Missing values are not in it.

#' The tests on the edges into some nodes
#'
#' @param walk A list of a `fit`, and `nodes` and `splits` of its trees.
#' @param at Node indices, none of them a root.
#' @return Text per node. Of the rows at the parent, it selects those that go on
#'   to the node; under `"fractional"`, only those with a known value.
#' @noRd
edge_tests <- function(walk, syntax, at) {
  nodes <- walk$nodes
  parent <- nodes$parent[at]
  split <- nodes$split[parent]
  branch <- nodes$branch[at]
  surrogates <- nodes$surrogates[parent]
  missing <- !is_fractional(walk$fit) & walk$splits$missing[split] == branch
  text <- branch_tests(walk, syntax, split + surrogates, branch, missing)
  # Works back from the last surrogate, so that each wraps the next.
  for (rank in rev(seq_len(max(0L, surrogates))) - 1L) {
    backed <- which(surrogates > rank)
    by <- split[backed] + rank
    text[backed] <- sprintf(
      syntax$defer, branch_tests(walk, syntax, by, branch[backed], FALSE),
      no_branch_tests(walk, syntax, by), text[backed]
    )
  }
  text
}

#' Test for the rows that some splits send down a branch
#'
#' @inheritParams branch_ranges
#' @param missing Whether to include the rows for which the split has no branch.
#' @noRd
branch_tests <- function(walk, syntax, split, branch, missing) {
  ranges <- routed_bounds(walk$fit$schema, walk$splits, split, branch, missing)
  range_tests(syntax, ranges, split_values(syntax, walk$splits, split))
}

no_branch_tests <- function(walk, syntax, split) {
  by_distinct(split, function(split) {
    branch_tests(walk, syntax, split, integer(length(split)), TRUE)
  })
}

#' Test for the rows in some ranges
#'
#' @param ranges As from [routed_bounds()].
#' @param value Text for the values to test, parallel to `ranges`.
#' @noRd
range_tests <- function(syntax, ranges, value) {
  is_set <- !vapply(ranges$codes, is.null, NA)
  above <- !is.na(ranges$above) & !ranges$none & !is_set
  upto <- !is.na(ranges$upto) & !ranges$none & !is_set
  missing <- ranges$missing
  compare <- function(at, operator, bound) {
    syntax$compare(value[at], operator, bound[at], ranges$variable[at])
  }
  text <- character(length(value))
  text[above] <- compare(above, ">", ranges$above)
  text[upto & !above] <- compare(upto & !above, "<=", ranges$upto)
  both <- above & upto
  text[both] <-
    sprintf(syntax$both, text[both], compare(both, "<=", ranges$upto))
  text[missing] <- sprintf(syntax$or_unknown, value[missing], text[missing])
  text[!missing] <- syntax$if_known(value[!missing], text[!missing])

  every <- which(!above & !upto & !ranges$none)
  text[every] <- ifelse(
    missing[every], syntax$true, sprintf(syntax$known, value[every])
  )
  none <- which(ranges$none)
  text[none] <- ifelse(
    missing[none], sprintf(syntax$unknown, value[none]), syntax$false
  )
  text[is_set] <- level_tests(
    syntax, ranges$variable[is_set], ranges$codes[is_set], missing[is_set],
    value[is_set]
  )
  text
}

# Missing and unseen values are whatever is not among the other levels.
level_tests <- function(syntax, variable, codes, missing, value) {
  labels <- by_distinct(variable, function(used) lapply(used, syntax$labels))
  vapply(seq_along(codes), function(i) {
    named <- labels[[i]]
    named <- if (missing[i]) {
      named[!seq_along(named) %in% codes[[i]]]
    } else {
      named[codes[[i]]]
    }
    if (length(named) > 0L) {
      syntax$among(value[i], named, missing[i])
    } else if (missing[i]) {
      syntax$true
    } else {
      syntax$false
    }
  }, "")
}

# Text for what some splits test: a predictor's values, or a weighted sum.
split_values <- function(syntax, splits, split) {
  per_split(splits, split, syntax$values, function(i) {
    terms <- syntax$values[splits$targets[[i]]]
    fills <- splits$fills[[i]]
    filled <- !is.na(fills)
    terms[filled] <- sprintf(
      syntax$fill, terms[filled], syntax$number(fills[filled])
    )
    products <- paste(syntax$number(splits$keys[[i]]), "*", terms)
    sprintf(syntax$computed, paste(products, collapse = " + "))
  })
}

# Calls a vectorised function on each value only once.
by_distinct <- function(x, fun) {
  distinct <- unique(x)
  fun(distinct)[match(x, distinct)]
}
