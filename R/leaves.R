# Which leaves of a single tree some rows reach.

#' @param columns From [model_columns()].
#' @return A list of `row`, `node` and `share`, in order of row.
#' @noRd
route_rows <- function(fit, columns) {
  call_route_rows(fit, fit$tree, columns, every_node = FALSE)
}

#' @return As [route_rows()], for every node on the way, depth first, with
#'   `via`: 0 if the value was observed, k for surrogate k, -1 for the missing
#'   route and -2 for a fraction.
#' @noRd
trace_rows <- function(fit, columns) {
  call_route_rows(fit, fit$tree, columns, every_node = TRUE)
}

# As a model stores it: `row` and `share` only if some row is divided.
place_rows <- function(fit, tree, columns) {
  is_gappy <- function(x) anyNA(unclass(x))
  may_divide <- fit$settings$missing == "fractional" &&
    (any(tree$kind != 1L) ||
       any(vapply(columns[unique(tree$variable)], is_gappy, NA)))
  if (may_divide) {
    routes <- call_route_rows(fit, tree, columns, every_node = FALSE)
    divided <- length(routes$row) > attr(columns, "rows")
    return(if (divided) routes else routes["node"])
  }
  fit$settings$missing <- "learn"
  list(node = call_find_leaves(fit, tree, columns))
}

# Raising reshapes a tree, so a model that has a raised one keeps it apart.
pruning_source <- function(fit) {
  if (identical(fit$settings$prune, "pessimistic") && !is.null(fit$raised)) {
    return(fit$raised)
  }
  list(tree = fit$grown, leaves = fit$training$leaves)
}

# Whether a model is a tree in which each training row reaches just one leaf.
has_whole_rows <- function(fit) {
  inherits(fit, "dtree") && is.null(pruning_source(fit)$leaves$row)
}

#' Where the training rows lie before pruning
#'
#' @return As [place_rows()], with `pruned`: for each node before pruning, the
#'   node of `fit$tree` that stands for it.
#' @noRd
stored_leaves <- function(fit) {
  source <- pruning_source(fit)
  leaves <- source$leaves
  origin <- fit$tree$origin
  size <- length(source$tree$stop)
  routes <- length(leaves$row %||% fit$training$y)
  if (!is_index(leaves$node, size) || length(leaves$node) != routes ||
        routes < length(fit$training$y) ||
        is.unsorted(c(0L, origin), strictly = TRUE)) {
    stop_damaged()
  }
  # In depth-first order, a pruned node lies after the leaf that replaces it.
  leaves$pruned <- findInterval(seq_len(size), origin)
  leaves
}

#' @param by_node A vector or matrix, with an element or row for each node.
#' @return Those of the training rows' leaves, given [has_whole_rows()].
#' @noRd
at_training_leaves <- function(fit, by_node) {
  leaves <- stored_leaves(fit)
  slice_column(slice_column(by_node, leaves$pruned), leaves$node)
}

#' @return As [route_rows()], for the training rows.
#' @noRd
training_leaves <- function(fit) {
  leaves <- stored_leaves(fit)
  node <- leaves$pruned[leaves$node]
  if (is.null(leaves$row)) {
    rows <- length(node)
    return(list(row = seq_len(rows), node = node, share = rep.int(1, rows)))
  }
  is_new <- c(TRUE, diff(leaves$row) != 0L | diff(node) != 0L)
  list(
    row = leaves$row[is_new], node = node[is_new],
    share = total_by_code(cumsum(is_new), leaves$share, sum(is_new))
  )
}
