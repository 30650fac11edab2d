# Reads the flat tree that the engine writes. CONTRIBUTING.md has the format.

split_kinds <- c("cut", "levels", "intervals", "linear")

stop_reasons <- c(
  "pure", "max_depth", "min_split", "no_split", "min_gain", "not_significant",
  "max_leaves", "empty", "pruned"
)

#' The nodes of a tree
#'
#' @param tree A flat tree.
#' @return A list of vectors with an element per node, in depth-first order:
#'   `parent` (`NA` at the root), `branch` (which child of its parent it is),
#'   `depth`, `branches`, `leaf`, `last` (its last descendant), `split` (its
#'   index in [tree_splits()], `NA` in a leaf), `surrogates` (how many follow
#'   that split), `n`, `weight`, `impurity` (per unit of weight), `stop`, and
#'   two matrices with a row per node and a column per class, or one column:
#'   `value` (the prediction) and `observed` (the training shares or mean).
#' @noRd
tree_nodes <- function(tree) {
  shape <- tree_shape(tree$branches)
  leaf <- tree$branches == 0L
  owned <- as.integer(!leaf) + tree$surrogates
  split <- cumsum(owned) - owned + 1L
  split[leaf] <- NA_integer_
  c(shape, list(
    branches = tree$branches, leaf = leaf, split = split,
    surrogates = tree$surrogates, n = tree$n, weight = tree$weight,
    impurity = tree$impurity, stop = c(NA, stop_reasons)[tree$stop + 1L],
    value = t(tree$value), observed = t(tree$observed)
  ))
}

#' The splits of a tree, surrogates included
#'
#' @param tree A flat tree.
#' @return A list of vectors with an element per split: `kind`, `variable`
#'   (`NA` if linear), `cut`, `low` and `high` (the training values on either
#'   side of the cut), `missing` (the branch for a missing value, `NA` in a
#'   surrogate), `unknown` (training rows that lacked the value), `gain`,
#'   `statistic`, `adjusted`, and the lists `keys`, `targets` and `fills`.
#' @noRd
tree_splits <- function(tree) {
  count <- length(tree$kind)
  owner <- structure(
    rep.int(seq_len(count), tree$entries),
    levels = as.character(seq_len(count)), class = "factor"
  )
  by_split <- function(pool) unname(split(pool, owner))
  list(
    kind = split_kinds[tree$kind],
    variable = replace(tree$variable, tree$variable == 0L, NA_integer_),
    cut = tree$cut, low = tree$low, high = tree$high,
    missing = replace(tree$missing, tree$missing == 0L, NA_integer_),
    unknown = tree$unknown, gain = tree$gain, statistic = tree$statistic,
    adjusted = tree$adjusted, keys = by_split(tree$keys),
    targets = by_split(tree$targets), fills = by_split(tree$fills)
  )
}
