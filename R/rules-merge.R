# Merges the conditions on the path to each leaf. An edge is numbered as the
# node that it leads to, less one.

#' The rule for each leaf
#'
#' @param fit A tree.
#' @param nodes Its [tree_nodes()].
#' @return A list: `conditions` (a character vector per leaf), `expression` and
#'   `missing` (a string per leaf), and `seen`, whether any split met a missing
#'   value in training.
#' @noRd
leaf_rules <- function(fit, nodes) {
  if (nodes$leaf[1L]) {
    return(list(
      conditions = list("any row"), expression = "TRUE", missing = "",
      seen = FALSE
    ))
  }
  splits <- tree_splits(fit$tree)
  edges <- rule_edges(fit, nodes, splits)
  paths <- merge_paths(nodes, edges, !is.na(edges$variable))
  text <- rule_words(fit$schema, paths$edges)
  list(
    conditions = lapply(paths$leaves, function(path) text[path]),
    expression = rule_expressions(fit, nodes, splits, edges, paths),
    missing = vapply(paths$leaves, function(path) {
      comma_list(edges$name[path[paths$edges$may_lack[path]]])
    }, ""),
    seen = any(edges$seen)
  )
}

#' The range of values that takes each edge
#'
#' @return As [branch_ranges()], with `split`, and four flags: `surrogates`;
#'   `missing`, every missing value takes the edge; `may_lack`, some can; and
#'   `seen`, training rows lacked the value there.
#' @noRd
rule_edges <- function(fit, nodes, splits) {
  parent <- nodes$parent[-1L]
  split <- nodes$split[parent]
  edges <- branch_ranges(fit$schema, splits, split, nodes$branch[-1L])
  routed <- takes_missing(fit, nodes, splits)
  edges$split <- split
  edges$surrogates <- nodes$surrogates[parent] > 0L
  edges$missing <- routed & !edges$surrogates & !is_fractional(fit)
  edges$may_lack <- routed | edges$surrogates
  edges$seen <- splits$unknown[split] > 0
  edges$codes <- accepted_codes(fit$schema, splits, split, edges)
  edges
}

#' Merge the tests of each predictor along every path
#'
#' @param edges From [rule_edges()].
#' @param mergeable Which of them may be merged.
#' @return A list: `edges`, each narrowed by the earlier tests of its predictor,
#'   and `leaves`, for each leaf the edges that between them state its rule.
#' @noRd
merge_paths <- function(nodes, edges, mergeable) {
  key <- ifelse(mergeable, edges$variable, -seq_along(mergeable))
  paths <- rep(list(integer()), length(nodes$leaf))
  earlier <- rep(NA_integer_, length(key))
  repeats <- integer(length(key))
  for (edge in seq_along(key)) {
    path <- paths[[nodes$parent[edge + 1L]]]
    at <- match(key[edge], key[path], length(path) + 1L)
    if (at <= length(path)) {
      earlier[edge] <- path[at]
      repeats[edge] <- repeats[path[at]] + 1L
    }
    path[at] <- edge
    paths[[edge + 1L]] <- path
  }
  for (edge in split(seq_along(key), repeats)[-1L]) {
    edges <- narrow_edges(edges, edge, earlier[edge])
  }
  edges$none[which(edges$above >= edges$upto)] <- TRUE
  list(edges = edges, leaves = paths[nodes$leaf])
}

# Intersects the ranges at `edge` with those at `by`.
narrow_edges <- function(edges, edge, by) {
  for (bound in c("above", "upto")) {
    own <- edges[[bound]][edge]
    other <- edges[[bound]][by]
    tighter <- is.na(own) | if (bound == "above") other > own else other < own
    at <- which(tighter)
    for (field in c(bound, paste0(bound, "_text"))) {
      edges[[field]][edge[at]] <- edges[[field]][by[at]]
    }
  }
  sets <- which(lengths(edges$codes[edge]) > 0L)
  edges$codes[edge[sets]] <- Map(
    function(own, other) own[own %in% other],
    edges$codes[edge[sets]], edges$codes[by[sets]]
  )
  edges$none[edge] <- edges$none[edge] | edges$none[by]
  edges$seen[edge] <- edges$seen[edge] | edges$seen[by]
  edges$missing[edge] <- edges$missing[edge] & edges$missing[by]
  edges$may_lack[edge] <- edges$may_lack[edge] & edges$may_lack[by]
  edges
}

rule_words <- function(schema, edges) {
  kind <- schema$predictors$kind[edges$variable]
  edges$none <- ifelse(
    kind %in% c("nominal", "ordered"), lengths(edges$codes) == 0L, edges$none
  )
  text <- range_words(schema, edges)$text
  marked <- edges$missing & edges$seen & !edges$none
  replace(text, marked, sprintf("(%s or missing)", text[marked]))
}

# A split with surrogates depends on other predictors, so it stands alone.
rule_expressions <- function(fit, nodes, splits, edges, paths) {
  alone <- edges$surrogates
  if (any(alone)) {
    paths <- merge_paths(nodes, edges, !is.na(edges$variable) & !alone)
  }
  values <- r_used_values(fit)
  code <- r_in_ranges(
    fit$schema, paths$edges,
    r_split_values(fit$schema, splits, edges$split, values)
  )
  if (any(alone)) {
    code[alone] <- r_branch_conditions(fit, fit$tree, values)[-1L][alone]
  }
  vapply(paths$leaves, function(path) r_all(code[path]), "")
}

# R evaluates `a & b & c` by recursion, so long runs are bracketed in groups.
r_all <- function(tests, group = 50L) {
  while (length(tests) > group) {
    groups <- split(tests, (seq_along(tests) - 1L) %/% group)
    tests <- sprintf("(%s)", vapply(groups, paste, "", collapse = " & "))
  }
  paste(tests, collapse = " & ")
}
