#' Plot a tree
#'
#' Draws a tree as a diagram, or as the regions into which it cuts one or two
#' predictors.
#'
#' @section The diagram:
#' A split shows its predictor, and each edge its condition, with low values to
#' the left. The more training rows take an edge, the thicker it is. A leaf
#' shows its prediction and its number of training rows, `n`. In classification
#' it has a bar of class shares. In regression it has a histogram of the
#' response, on an axis that all leaves share, with the prediction marked.
#'
#' Text is measured before anything is placed, so nothing overlaps or is
#' clipped. As room runs out, the leaves stop sharing one level, names wrap, and
#' the text shrinks, but never below 7 points. After that the subtrees that
#' change the prediction least fold into dashed boxes such as "12 leaves", and
#' so do the smallest branches of a split that has very many. To see inside one,
#' use a larger device, or find its number with `numbers = TRUE` and pass it as
#' `node`. `horizontal = TRUE` suits long names and many branches. The layout is
#' made afresh when a window is resized or copied.
#'
#' The plot uses base graphics, so it follows `par(mfrow)` and `par(family)`.
#' Chinese and other scripts need a device that can draw them, such as [png()],
#' [svg()] or [cairo_pdf()], and an installed font that has them. [pdf()] and
#' [postscript()] replace what their font lacks with dots, and give one warning
#' of class `dtree_warning_glyphs`.
#'
#' @section The partition:
#' `type = "partition"` colours each region by its prediction, more strongly
#' where a class is more probable, and draws `data` on top. A regression tree's
#' regions show their values where they have room. With one predictor, the
#' response is on the vertical axis. Any other predictors that the model uses
#' are held at their median or most common level in `data`, and a caption says
#' so. Points are spread out within a factor's level. Rows that lack a plotted
#' value are left out.
#'
#' @param x A tree from [dtree()] or [dt_tree()].
#' @param type `"tree"` or `"partition"`.
#' @param ... Must be empty.
#' @param depth A whole number: how many levels of splits to show at most.
#' @param node A node's number, as in [dt_nodes()]: the top of the subtree to
#'   draw.
#' @param horizontal `TRUE` to grow the tree from left to right, with low values
#'   at the top.
#' @param highlight A data frame of one row, whose path is drawn in black; or
#'   the number of a node, for the path to it.
#' @param missing Whether to mark with a ring the edges that missing values
#'   take. `NULL` marks the splits that met missing values in training.
#' @param details `TRUE` for teaching: every node shows its impurity, rows and
#'   class counts (weighted, if the rows are), and a CHAID split its adjusted
#'   p-value.
#' @param numbers `TRUE` to show the nodes' numbers.
#' @param max_levels How many levels an edge names before "+12 more". `NULL`
#'   names those that fit in a few lines, and `Inf` all.
#' @param size The size of the text in points. `NULL` chooses it.
#' @param legend `FALSE` to leave out the legend.
#' @param main A title, or `NULL`.
#' @param data For `"partition"`, a data frame with the predictors, and
#'   optionally the response.
#' @param variables For `"partition"`, the names of one or two predictors.
#'   `NULL` takes the two that matter most to the model.
#' @return Invisibly, the layout. For a diagram it is a list of the figure's
#'   `width` and `height`, the text's `size`, and three data frames with
#'   positions in inches from the figure's bottom left corner:
#'
#'   * `boxes`: `node`, `kind`, `n`, `leaves`, `left`, `right`, `bottom`, `top`
#'     and `highlighted`. `kind` is `"split"`, `"leaf"`, `"stub"` (a folded
#'     subtree) or `"rest"` (the folded branches of `node`).
#'   * `labels`, a row per line of text: `node`, `kind`, `text`, `size`, `left`,
#'     `right`, `bottom` and `top`.
#'   * `edges`, a row per straight piece: the `node` it leads to, `x0`, `y0`,
#'     `x1` and `y1`. It is `NULL` if there is only one box.
#'
#'   For a partition it is a data frame of rectangles in the axes' units:
#'   `left`, `right`, `bottom`, `top` and `prediction`.
#' @seealso [plot.dforest()] for ensembles, and [dt_export()] for Graphviz.
#' @examples
#' fit <- dtree(Species ~ ., data = iris)
#' plot(fit)
#' plot(fit, details = TRUE, highlight = iris[60, ])
#' plot(fit, type = "partition", data = iris)
#'
#' ozone <- dtree(Ozone ~ ., data = airquality)
#' plot(ozone, depth = 2, horizontal = TRUE, main = "Ozone in New York")
#' @export
plot.dtree <- function(x, type = c("tree", "partition"), ..., depth = Inf,
                       node = 1, horizontal = FALSE, highlight = NULL,
                       missing = NULL, details = FALSE, numbers = FALSE,
                       max_levels = NULL, size = NULL, legend = TRUE,
                       main = NULL, data = NULL, variables = NULL) {
  check_model(x, "dtree")
  check_dots(...)
  type <- check_plot_type(type, "tree", names(match.call()))
  check_flag(legend, "legend")
  if (type == "partition") {
    return(plot_partition(x, data, variables, main, legend))
  }
  check_title(main)
  count <- length(tree_nodes(x$tree)$leaf)
  subject <- plot_subject(x, list(
    depth = check_number(depth, "depth", 0, whole = TRUE, infinite = TRUE),
    node = as.integer(check_number(node, "node", 1, count, whole = TRUE)),
    horizontal = check_flag(horizontal, "horizontal"),
    highlight = check_highlight(highlight, count),
    missing_route = missing_route(x, missing),
    details = check_flag(details, "details"),
    numbers = check_flag(numbers, "numbers"),
    max_levels = if (!is.null(max_levels)) {
      check_number(max_levels, "max_levels", 1, whole = TRUE, infinite = TRUE)
    },
    size = if (!is.null(size)) check_number(size, "size", 1, 200),
    legend = legend, main = main
  ))

  old <- graphics::par(pty = "m", mar = c(0, 0, 0, 0))
  on.exit(graphics::par(old))
  graphics::plot.new()
  # Recording the call, not its strokes, lays the tree out again on a resize.
  invisible(grDevices::recordGraphics(
    draw_tree(subject), list(subject = subject), topenv()
  ))
}

draw_tree <- function(subject) {
  warn_glyphs_once({
    scene <- plot_scene(subject, fit_to_page(subject, graphics::par("pin")))
    draw_scene(scene)
  })
  without <- function(table, columns) table[setdiff(names(table), columns)]
  c(scene[c("width", "height", "size")], list(
    boxes = without(scene$boxes, c("fill", "border")),
    labels = without(scene$labels, "font"),
    edges = without(scene$edges, c("colour", "thickness"))
  ))
}

# An argument of the other type of plot is an error, not ignored.
check_plot_type <- function(type, usual, given) {
  type <- check_choice(type, c(usual, "partition"), "type")
  given <- setdiff(given, c("", "x", "type", "main", "legend"))
  unused <- given[given %in% c("data", "variables") != (type == "partition")]
  if (length(unused) > 0L) {
    stop_argument(c(
      "{.arg {unused}} {?has/have} no meaning for type {.val {type}}.",
      i = if (type == usual) "Did you mean {.code type = \"partition\"}?"
    ))
  }
  type
}

check_highlight <- function(highlight, count) {
  if (is.null(dim(highlight)) && !is.null(highlight)) {
    return(check_number(highlight, "highlight", 1, count, whole = TRUE))
  }
  if (!is.null(highlight) && nrow(highlight) != 1L) {
    stop_argument("{.arg highlight} must have one row, not {nrow(highlight)}.")
  }
  highlight
}

# Whether the edge into each node is marked as taken by missing values.
missing_route <- function(fit, missing) {
  nodes <- tree_nodes(fit$tree)
  splits <- tree_splits(fit$tree)
  wanted <- if (is.null(missing)) {
    splits$unknown[nodes$split[nodes$parent[-1L]]] > 0
  } else {
    check_flag(missing, "missing")
  }
  c(FALSE, takes_missing(fit, nodes, splits) & wanted)
}
