# Lays trees out as SQL or C that nests only a few levels, however deep they
# are: parsers give up at anything from twenty levels to a thousand.
#
# Beyond what code-tests.R lists, the `syntax` has `constant(x)`, a number that
# is sure to be a double, and `choose(tests, values, otherwise)`, whose first
# two arguments are parallel lists.

#' Trees as runs of tests
#'
#' A node's largest branch comes last and needs no test, so its own tests carry
#' on the same run. Only the smaller branches nest, at most log2(leaves) deep.
#'
#' @return A list of vectors with an element per step, in order: the `node`, its
#'   `tree`, the nesting `level`, the `test` that leads there, and whether it is
#'   a `leaf`. A step that is not opens a run; one that is `last` has no test,
#'   and closes one.
#' @noRd
test_runs <- function(plan, syntax) {
  nodes <- plan$nodes
  index <- seq_along(nodes$leaf)
  size <- nodes$last - index + 1L
  child <- index[!is.na(nodes$parent)]
  by_size <- child[order(nodes$parent[child], size[child])]
  is_last <- is.na(nodes$parent)
  is_last[by_size] <- !duplicated(nodes$parent[by_size], fromLast = TRUE)

  siblings <- child[order(nodes$parent[child], is_last[child])]
  before <- cumsum(as.double(size[siblings])) - size[siblings]
  eldest <- match(nodes$parent[siblings], nodes$parent[siblings])
  offset <- replace(index, siblings, 1 + before - before[eldest])
  node <- order(path_totals(offset, nodes))
  node <- node[nodes$leaf[node] | !is_last[node]]

  last <- is_last[node]
  test <- character(length(node))
  test[!last] <- edge_tests(plan, syntax, node[!last])
  list(
    node = node, tree = nodes$tree[node], leaf = nodes$leaf[node], last = last,
    level = path_totals(!is_last, nodes)[node] - !last, test = test
  )
}

# Totals whole numbers over each node and its ancestors.
path_totals <- function(x, nodes) {
  x <- as.double(x)
  by_end <- order(nodes$last)
  ended <- findInterval(seq_along(x) - 1L, nodes$last[by_end])
  cumsum(x) - c(0, cumsum(x[by_end]))[ended + 1L]
}

#' The scores of a tree with fractional cases
#'
#' A score is the sum over leaves of the value times the row's weight on each
#' edge above. Factoring out every shared edge would nest as deep as the tree,
#' and factoring out none would take quadratic room. So a node's term stands
#' inside that of its *host*, the ancestor whose depth is its own without the
#' last non-zero digit in base 4.
#'
#' @return An expression per score.
#' @noRd
fractional_scores <- function(plan, syntax) {
  nodes <- plan$nodes
  if (length(nodes$leaf) == 1L) {
    return(syntax$constant(plan$values[1L, ]))
  }
  hosted <- hosted_products(nodes, edge_weights(plan, syntax))
  zero <- syntax$constant(0)
  apply(plan$values, 2L, function(value) {
    node <- which(nodes$leaf & value != 0)
    terms <- sprintf(
      "%s * %s", syntax$constant(value[node]), hosted$product[node]
    )
    # Inner hosts first: their depths have the smaller last digits.
    for (unit in sort(unique(hosted$unit[!nodes$leaf]))) {
      ready <- hosted$unit[hosted$host[node]] == unit
      sums <- vapply(split(terms[ready], hosted$host[node[ready]]), add_up, "")
      if (is.infinite(unit)) {
        return(c(sums, zero)[[1L]])
      }
      host <- as.integer(names(sums))
      product <- hosted$product[host]
      node <- c(node[!ready], host)
      terms <- c(terms[!ready], syntax$choose(
        list(sprintf("%s > 0", product)),
        list(sprintf("%s * (\n%s)", product, sums)), zero
      ))
    }
  })
}

# The part of a row at the parent that goes on to each node.
edge_weights <- function(plan, syntax) {
  nodes <- plan$nodes
  at <- seq_along(nodes$leaf)[-1L]
  tests <- list(
    edge_tests(plan, syntax, at),
    no_branch_tests(plan, syntax, nodes$split[nodes$parent[at]])
  )
  shares <- syntax$constant(fractional_shares(nodes)[at])
  c(NA, syntax$choose(tests, list("1", shares), "0"))
}

#' @return Per node: the `unit` of its depth's last non-zero digit (infinite at
#'   the root), its `host`, and the `product` of the `weights` from there.
#' @noRd
hosted_products <- function(nodes, weights) {
  depth <- nodes$depth
  unit <- rep(1, length(depth))
  for (power in 4^seq_len(log(max(depth), 4) + 1)) {
    unit[depth %% power == 0] <- power
  }
  steps <- depth %% (4 * unit)
  host <- seq_along(depth)
  owners <- edges <- vector("list", max(steps))
  climbing <- host[-1L]
  for (step in seq_len(max(steps))) {
    climbing <- climbing[steps[climbing] >= step]
    owners[[step]] <- climbing
    edges[[step]] <- host[climbing]
    host[climbing] <- nodes$parent[host[climbing]]
  }
  factors <- split(weights[rev(unlist(edges))], rev(unlist(owners)))
  list(
    unit = replace(unit, 1L, Inf), host = host,
    product = c(NA, vapply(factors, join_shallow, "", " * ", USE.NAMES = FALSE))
  )
}

add_up <- function(terms) {
  join_shallow(terms, "\n+ ")
}

# A parser counts each operator in a row as a level, so long rows are grouped.
join_shallow <- function(terms, operator, most = 32L) {
  while (length(terms) > most) {
    groups <- split(terms, (seq_along(terms) - 1L) %/% most)
    terms <- paste0("(", vapply(groups, paste, "", collapse = operator), ")")
  }
  paste(terms, collapse = operator)
}

# Indents all lines of `text` but the first.
hang <- function(text, spaces) {
  gsub("\n", paste0("\n", strrep(" ", spaces)), text, fixed = TRUE)
}
