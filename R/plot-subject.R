# Gathers what a tree plot shows, before anything is known about the device.

# Bars in a leaf's histogram: enough for a shape, few enough for a small box.
histogram_bins <- 20L

#' What to draw
#'
#' @param fit A tree.
#' @param options The checked arguments of [plot.dtree()].
#' @return `options`, with `fit`, its `nodes`, `splits` and `classes`; the
#'   `limits` of a regression's axis; and per node its `prediction`, `colour`,
#'   number of `leaves` and their `variation`, whether it is `on_path`, its
#'   `rank` in size among its siblings, and a row of `mass` (weight per class or
#'   histogram bin).
#' @noRd
plot_subject <- function(fit, options) {
  nodes <- tree_nodes(fit$tree)
  subject <- c(options, list(
    fit = fit, nodes = nodes, splits = tree_splits(fit$tree),
    classes = model_classes(fit), prediction = node_predictions(fit),
    leaves = drop(subtree_sums(cbind(nodes$leaf), nodes)),
    variation = subtree_variation(nodes),
    on_path = highlighted_nodes(fit, nodes, options$highlight)
  ))
  subject$rank <- sibling_ranks(nodes, subject$on_path)
  if (is.null(subject$classes)) {
    return(c(subject, response_spread(subject)))
  }
  c(subject, list(
    colour = prediction_colours(subject$prediction),
    mass = nodes$observed * nodes$weight
  ))
}

# Totals the rows of a matrix, which has one per node, over each subtree.
subtree_sums <- function(x, nodes) {
  running <- apply(rbind(0, x), 2L, cumsum)
  running[nodes$last + 1L, , drop = FALSE] -
    running[seq_along(nodes$last), , drop = FALSE]
}

# How much the predictions under each node differ, as a weighted sum of squares:
# what folding it would hide.
subtree_variation <- function(nodes) {
  value <- share_of_range(nodes$value)
  dim(value) <- dim(nodes$value)
  change <- value - value[nodes$parent, , drop = FALSE]
  own <- replace(nodes$weight * rowSums(change^2), 1L, 0)
  drop(subtree_sums(cbind(own), nodes)) - own
}

# The nodes from the root down to `node`.
path_to <- function(nodes, node) {
  which(nodes$last[seq_len(node)] >= node)
}

highlighted_nodes <- function(fit, nodes, highlight) {
  visited <- if (is.data.frame(highlight) || is.matrix(highlight)) {
    columns <- schema_columns(
      fit$schema, highlight, model_used(fit), "highlight"
    )
    trace_rows(fit, columns)$node
  } else if (!is.null(highlight)) {
    path_to(nodes, highlight)
  }
  seq_along(nodes$leaf) %in% visited
}

sibling_ranks <- function(nodes, on_path) {
  sorted <- order(nodes$parent, !on_path, -nodes$n)
  parent <- nodes$parent[sorted]
  replace(sorted, sorted, seq_along(sorted) - match(parent, parent) + 1L)
}

# A tree taken from an ensemble has no training rows, so its histograms are
# empty and only its predictions are marked.
response_spread <- function(subject) {
  nodes <- subject$nodes
  within <- subject$node:nodes$last[subject$node]
  rows <- training_responses(subject$fit, within)
  limits <- range(rows$y, subject$prediction[within])
  bin <- floor(share_of_range(rows$y, limits) * histogram_bins)
  slot <- rows$node + length(nodes$n) * pmin(bin, histogram_bins - 1L)
  mass <- matrix(0, length(nodes$n), histogram_bins)
  mass[unique(slot)] <- rowsum(rows$weight, slot, reorder = FALSE)
  list(
    limits = limits, mass = subtree_sums(mass, nodes),
    colour = value_colours(share_of_range(subject$prediction, limits))
  )
}

training_responses <- function(fit, within) {
  if (!is.null(fit$member)) {
    return(list(node = integer(), y = numeric(), weight = numeric()))
  }
  reached <- training_leaves(fit)
  reached <- lapply(reached, `[`, reached$node %in% within)
  factors <- Filter(length, fit$training[c("weights", "counts")])
  list(
    node = reached$node, y = fit$training$y[reached$row],
    weight = Reduce(`*`, lapply(factors, `[`, reached$row), reached$share)
  )
}
