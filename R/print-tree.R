#' Print a tree
#'
#' Shows a tree as an outline with a line per node: its number, the condition
#' that leads to it, how many training rows reach it and what it predicts. An
#' arrow (or `*`) marks the leaves.
#'
#' @section Reading the outline:
#' * With two classes, the last column is the probability of the second. With
#'   more, it is that of the predicted class.
#' * In regression, `sd` is the standard deviation of the response in the node,
#'   or `mae` its mean distance from the median under `criterion = "mae"`.
#' * A console of under 60 columns gets neither of those.
#' * "or missing" marks the branch that missing values take, wherever training
#'   rows had any. [dt_nodes()] has the route at every node.
#' * Cuts are rounded only so far that no training row changes side. A tree from
#'   [dt_tree()] has no training rows, and its cuts are rounded to seven digits
#'   or six decimals, whichever is more.
#' * Past the depth that the console has room for, indenting stops and each line
#'   starts with its depth in brackets.
#'
#' @param x A tree from [dtree()].
#' @param node The number of the node to start from.
#' @param max_depth How many levels to show below `node`.
#' @param max_leaves The most branch ends to show. In a larger tree the nodes
#'   with the fewest rows are folded.
#' @param max_levels How many levels of a factor to name in a condition.
#' @param digits Significant digits for a numeric prediction.
#' @param ... Must be empty.
#' @return `print()` returns `x` invisibly, and `format()` the lines as a
#'   character vector.
#' @seealso [summary.dtree()] for more detail, and [dt_nodes()] and [dt_rules()]
#'   for the tree as data.
#' @examples
#' dtree(Species ~ ., data = iris)
#'
#' fit <- dtree(Ozone ~ ., data = airquality, prune = "none")
#' print(fit, max_depth = 2)
#' print(fit, node = 2, max_leaves = 5)
#' @export
print.dtree <- function(x, ...) {
  writeLines(format(x, ...))
  invisible(x)
}

#' @rdname print.dtree
#' @export
format.dtree <- function(x, node = 1, max_depth = Inf, max_leaves = 30,
                         max_levels = 10, digits = 4, ...) {
  check_dots(...)
  check_model(x, "dtree")
  digits <- check_digits(digits)
  nodes <- tree_nodes(x$tree)
  outline <- fold_outline(
    nodes, check_number(node, "node", 1, length(nodes$leaf), whole = TRUE),
    check_shown(max_depth, "max_depth", 0),
    check_shown(max_leaves, "max_leaves")
  )
  edges <- branch_conditions(x, x$tree, check_shown(max_levels, "max_levels"))
  labels <- edge_labels(x, edges)[outline$node]
  folded <- outline$folded > 0L
  labels[folded] <- sprintf(
    "%s (+%s)", labels[folded], count_leaves(outline$folded[folded])
  )
  figures <- node_figures(x, nodes, outline$node, digits)
  c(
    tree_header(x), "",
    outline_lines(nodes, outline$node, labels, figures),
    note_lines(
      fold_note(outline), omitted_note(outline), root_note(x, nodes),
      missing_note(x, any(edges$seen[outline$node], na.rm = TRUE)),
      figure_notes(x, nodes), response_notes(x)
    )
  )
}

check_shown <- function(x, arg, min = 1) {
  check_number(x, arg, min, whole = TRUE, infinite = TRUE)
}

# print() on a list passes `digits = NULL` to its elements' methods.
check_digits <- function(digits) {
  if (is.null(digits)) 4 else check_number(digits, "digits", 1, 22, TRUE)
}

# Conditions, with the route of missing values where training rows took it.
edge_labels <- function(fit, edges) {
  marked <- which(
    edges$missing & edges$seen & edges$test != "missing" & !is_fractional(fit)
  )
  labels <- replace(edges$text, marked, paste(edges$text[marked], "or missing"))
  replace(labels, 1L, "all rows")
}

node_figures <- function(fit, nodes, shown, digits) {
  prediction <- node_predictions(fit)[shown]
  if (is.factor(prediction)) {
    text <- class_labels(prediction)
    detail <- probability_column(nodes$value[shown, , drop = FALSE], prediction)
  } else {
    text <- pad(format_column(prediction, digits), right = TRUE)
    detail <- spread_column(fit, nodes$impurity[shown], digits)
  }
  marks <- ifelse(nodes$leaf[shown], glyphs()$leaf, " ")
  columns <- list(n = format_count(nodes$n[shown]), paste(marks, text))
  names(columns)[2L] <- "  prediction"
  if (cli::console_width() < 60L) detail <- NULL
  table_lines(c(columns, detail), left = "  prediction")
}

probability_column <- function(value, prediction) {
  classes <- levels(prediction)
  if (length(classes) == 2L) {
    column <- list(format_percent(value[, 2L]))
    return(stats::setNames(column, probability_of(classes[2L])))
  }
  own <- value[cbind(seq_along(prediction), as.integer(prediction))]
  list(probability = format_percent(own))
}

# A class with no name would look like a gap in the printout.
class_labels <- function(classes) {
  sub("^( *)$", "\"\\1\"", as.character(classes))
}

probability_of <- function(class) {
  sprintf("P(%s)", class_labels(class))
}

spread_column <- function(fit, impurity, digits) {
  if (all(is.na(impurity))) {
    return(NULL)
  }
  absolute <- identical(fit$settings$criterion, "mae")
  spread <- if (absolute) impurity else sqrt(pmax(impurity, 0))
  column <- list(format_column(spread, max(digits - 1, 1)))
  stats::setNames(column, if (absolute) "mae" else "sd")
}
