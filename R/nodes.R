#' A tree's nodes as a table
#'
#' Gives what [print()][print.dtree] shows, and more, as data to filter or join.
#' `predict(type = "node")` gives the leaf of each row.
#'
#' @param fit A tree from [dtree()] or [dt_tree()].
#' @return A data frame with a row per node, in depth-first order:
#'   \describe{
#'     \item{`node`, `parent`}{Node numbers, the same in every output.}
#'     \item{`depth`}{0 at the root.}
#'     \item{`leaf`}{Whether the node is a leaf.}
#'     \item{`condition`}{The test that leads from the parent to this node.}
#'     \item{`variable`}{What this node splits on; `NA` in a leaf.}
#'     \item{`n`}{Training rows, which can be fractional under
#'       `missing = "fractional"`.}
#'     \item{`prediction`}{A class or a number.}
#'     \item{`impurity`}{Per row, by the tree's criterion. Entropy is in bits.}
#'     \item{`stop`}{Why a leaf is one: `"pure"`, `"max_depth"`, `"min_split"`,
#'       `"no_split"` (no predictor offers an allowed split), `"min_gain"`,
#'       `"not_significant"`, `"max_leaves"`, `"empty"` (no training row has
#'       its level) or `"pruned"`.}
#'     \item{`missing`}{Whether a row at the parent that lacks the tested value
#'       comes here: after any surrogates, or in part under `"fractional"`.}
#'     \item{`weight`}{Training weight, scaled to a mean of 1 per row.}
#'     \item{`gain`}{The decrease in weight times impurity from its split.}
#'     \item{`prob_<class>`}{In classification, each class's probability.}
#'   }
#' @seealso [dt_rules()] for the whole path to each leaf.
#' @examples
#' fit <- dtree(Species ~ ., data = iris)
#' nodes <- dt_nodes(fit)
#' nodes[nodes$leaf, c("node", "condition", "n", "prediction", "stop")]
#' @export
dt_nodes <- function(fit) {
  check_one_tree(fit, "dt_nodes")
  nodes <- tree_nodes(fit$tree)
  splits <- tree_splits(fit$tree)
  edges <- branch_conditions(fit)
  columns <- list(
    node = seq_along(nodes$leaf), parent = nodes$parent, depth = nodes$depth,
    leaf = nodes$leaf, condition = as.character(edges$text),
    variable = split_names(fit$schema, splits, nodes$split),
    n = nodes$n, prediction = node_predictions(fit), impurity = nodes$impurity,
    stop = leaf_reasons(fit, nodes), missing = edges$missing,
    weight = nodes$weight, gain = splits$gain[nodes$split]
  )
  list2DF(c(columns, class_columns(nodes$value, model_classes(fit), "prob_")))
}

# An ensemble does not store why growth stopped, but its limits tell.
leaf_reasons <- function(fit, nodes) {
  stop <- nodes$stop
  if (is.null(fit$member)) {
    return(stop)
  }
  limits <- fit$settings
  open <- stop %in% "no_split"
  stop[open & sum(nodes$leaf) >= limits$max_leaves] <- "max_leaves"
  stop[open & nodes$n < limits$min_split] <- "min_split"
  stop[open & nodes$depth >= limits$max_depth] <- "max_depth"
  stop
}

# A named list with a column of `values` per class.
class_columns <- function(values, classes, prefix) {
  columns <- lapply(seq_along(classes), function(k) values[, k])
  stats::setNames(columns, paste0(prefix, classes, recycle0 = TRUE))
}

#' Check that a verb was given a single tree
#'
#' @param verb The name of the function.
#' @noRd
check_one_tree <- function(fit, verb) {
  check_model(fit)
  if (inherits(fit, "dtree")) {
    return(invisible(fit))
  }
  stop_dtree(
    c(
      "{.fn {verb}} describes one tree, and {.arg fit} has {model_size(fit)}.",
      i = "Take one out with {.fn dt_tree}: {.code {verb}(dt_tree(fit, 1))}."
    ),
    "dtree_error_model"
  )
}
