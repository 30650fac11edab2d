# Lays trees out as SQL or C that nests only a few levels, however deep they
# are: parsers give up at anything from twenty levels to a thousand.

#' An order of nodes in which code nests little
#'
#' A node's largest branch comes last, so its code can follow on at the same
#' level. Only the smaller branches nest, at most log2(leaves) deep.
#'
#' @return A list of vectors, depth first: the `node`, its `tree`, whether it is
#'   a `leaf`, whether it is a root or its parent's `last` branch, and the
#'   `level` of nesting inside it.
#' @noRd
largest_last <- function(nodes) {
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
  list(
    node = node, tree = nodes$tree[node], leaf = nodes$leaf[node],
    last = is_last[node], level = path_totals(!is_last, nodes)[node]
  )
}

# Totals whole numbers over each node and its ancestors.
path_totals <- function(x, nodes) {
  x <- as.double(x)
  by_end <- order(nodes$last)
  ended <- findInterval(seq_along(x) - 1L, nodes$last[by_end])
  cumsum(x) - c(0, cumsum(x[by_end]))[ended + 1L]
}

#' Trees as runs of tests, where the first that holds decides
#'
#' @return As from [largest_last()], for the nodes that need code, with the
#'   `test` that leads to each and the `level` of its run. A step that is not a
#'   `leaf` opens a run; one that is `last` has no test, and closes one.
#' @noRd
test_runs <- function(plan, syntax) {
  runs <- largest_last(plan$nodes)
  runs <- lapply(runs, `[`, runs$leaf | !runs$last)
  tested <- !runs$last
  runs$level <- runs$level - tested
  runs$test <- character(length(tested))
  runs$test[tested] <- edge_tests(plan, syntax, runs$node[tested])
  runs
}

# A parser counts each operator in a row as a level, so long rows are grouped.
join_shallow <- function(terms, operator, most = 32L) {
  while (length(terms) > most) {
    groups <- split(terms, (seq_along(terms) - 1L) %/% most)
    terms <- paste0("(", vapply(groups, paste, "", collapse = operator), ")")
  }
  paste(terms, collapse = operator)
}
