# SQL for a tree in which a row with no branch takes them all.

#' The scores of a tree with fractional cases
#'
#' A score is the sum over leaves of the value times the row's weight on each
#' edge above. Factoring out every shared edge would nest as deep as the tree,
#' and factoring out none would take quadratic room. So a node's term stands
#' inside that of its *host*, the ancestor whose depth is its own without the
#' last non-zero digit in base 4.
#'
#' @return A list: an expression for each of the `scores`, and the `flags` that
#'   they read, by name, to be computed first.
#' @noRd
sql_fractional <- function(plan, syntax) {
  nodes <- plan$nodes
  if (length(nodes$leaf) == 1L) {
    return(list(scores = syntax$constant(plan$values[1L, ])))
  }
  edges <- edge_weights(plan, syntax)
  hosted <- hosted_products(nodes, edges$weights)
  zero <- syntax$constant(0)
  scores <- apply(plan$values, 2L, function(value) {
    node <- which(nodes$leaf & value != 0)
    terms <- sprintf(
      "%s\n  * %s", syntax$constant(value[node]), hosted$product[node]
    )
    # Inner hosts first: their depths have the smaller last digits.
    for (unit in sort(unique(hosted$unit[!nodes$leaf]))) {
      ready <- hosted$unit[hosted$host[node]] == unit
      sums <- vapply(
        split(terms[ready], hosted$host[node[ready]]), join_shallow, "", "\n+ "
      )
      if (is.infinite(unit)) {
        return(c(sums, zero)[[1L]])
      }
      host <- as.integer(names(sums))
      node <- c(node[!ready], host)
      terms <- c(terms[!ready], host_terms(hosted$product[host], sums, zero))
    }
  })
  list(scores = scores, flags = edges$flags)
}

# Rows that do not reach a host skip its sum, where that outweighs the test.
host_terms <- function(product, sums, zero) {
  terms <- sprintf("%s * (\n%s)", product, sums)
  long <- nchar(sums, "bytes") > 3L * nchar(product, "bytes")
  replace(terms, long, sql_case(
    list(sprintf("%s > 0", product[long])), list(terms[long]), zero
  ))
}

# A split with more branches than this tests for an unknown value only once, in
# a flag: the test may list every level, and each branch needs it.
most_repeated_tests <- 16L

# The part of a row at the parent that goes on to each node.
edge_weights <- function(plan, syntax) {
  nodes <- plan$nodes
  at <- seq_along(nodes$leaf)[-1L]
  parent <- nodes$parent[at]
  unknown <- no_branch_tests(plan, syntax, nodes$split[parent])
  is_wide <- tabulate(parent)[parent] > most_repeated_tests
  flagged <- unique(unknown[is_wide])
  flags <- sql_case(list(flagged), list("1"), "0")
  names(flags) <- sprintf("dtree_unknown_%d", seq_along(flagged))
  unknown[is_wide] <-
    sprintf("%s > 0", names(flags))[match(unknown[is_wide], flagged)]
  tests <- list(edge_tests(plan, syntax, at), unknown)
  shares <- syntax$constant(fractional_shares(nodes)[at])
  list(
    weights = c(NA, sql_case(tests, list("1", shares), "0")), flags = flags
  )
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
    product = c(NA, unname(vapply(factors, join_shallow, "", "\n  * ")))
  )
}
