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
  if (fit$settings$missing == "fractional" &&
        (any(tree$kind != 1L) || any(vapply(columns, is_gappy, NA)))) {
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

#' @return As [route_rows()], for the training rows.
#' @noRd
training_leaves <- function(fit) {
  leaves <- pruning_source(fit)$leaves
  origin <- fit$tree$origin
  rows <- length(fit$training$y)
  if (!is_index(leaves$node, Inf) || length(leaves$node) < rows ||
        is.unsorted(c(0L, origin), strictly = TRUE)) {
    stop_damaged()
  }
  # In depth-first order, a pruned node lies after the leaf that replaces it.
  node <- findInterval(leaves$node, origin)
  if (is.null(leaves$row)) {
    return(list(row = seq_along(node), node = node, share = rep.int(1, rows)))
  }
  is_new <- c(TRUE, diff(leaves$row) != 0L | diff(node) != 0L)
  list(
    row = leaves$row[is_new], node = node[is_new],
    share = total_by_code(cumsum(is_new), leaves$share, sum(is_new))
  )
}
