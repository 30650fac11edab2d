# Draws a tree as an indented outline, folding what does not fit.

# The narrowest that the text of a condition is ever wrapped.
outline_least_room <- 12L

# The room for a condition that indenting tries to leave.
outline_usual_room <- 20L

#' Choose the nodes of an outline
#'
#' @param nodes The result of [tree_nodes()].
#' @param top The node to start from.
#' @param max_depth,max_leaves Limits on the part shown. Larger nodes are opened
#'   first, and `top` always, if only to its largest branches.
#' @return A list: `node`, the nodes to show; `folded`, the number of leaves
#'   hidden under each; and `omitted`, the number of branches of `top` left out.
#' @noRd
fold_outline <- function(nodes, top, max_depth, max_leaves) {
  within <- top:nodes$last[top]
  open <- logical(length(nodes$leaf))
  open[within] <- !nodes$leaf[within] &
    nodes$depth[within] - nodes$depth[top] < max_depth
  if (1L + sum(nodes$branches[open] - 1L) > max_leaves) {
    open <- open_largest(nodes, which(open), max_leaves)
  }
  shown <- within[within == top | open[nodes$parent[within]]]
  branches <- shown[nodes$parent[shown] %in% top]
  place <- rank(-nodes$n[branches], ties.method = "first")
  omitted <- branches[place > max_leaves]
  shown <- setdiff(shown, omitted)
  leaves <- cumsum(nodes$leaf)
  below <- leaves[nodes$last[shown]] - leaves[shown]
  list(node = shown, folded = below * !open[shown], omitted = length(omitted))
}

open_largest <- function(nodes, candidates, max_leaves) {
  top <- candidates[1L]
  open <- seq_along(nodes$leaf) == top
  spare <- max_leaves - nodes$branches[top]
  rest <- candidates[-1L]
  for (node in rest[order(-nodes$n[rest])]) {
    if (spare < 1L) break
    if (open[nodes$parent[node]] && nodes$branches[node] - 1L <= spare) {
      open[node] <- TRUE
      spare <- spare - nodes$branches[node] + 1L
    }
  }
  open
}

#' Lay out an outline
#'
#' @inheritParams fold_outline
#' @param shown The nodes to show, from [fold_outline()].
#' @param labels Their conditions.
#' @param figures The lines of a table about them, its header first.
#' @return Lines of text.
#' @noRd
outline_lines <- function(nodes, shown, labels, figures) {
  ids <- pad(c("node", format_index(shown)), right = TRUE)
  taken <- nchar(ids[1L]) + max(screen_width(figures)) + 4L
  room <- cli::console_width() - taken
  guides <- outline_guides(nodes, shown, deepest_indent(nodes, shown, room))
  pieces <- wrap_labels(
    printable(labels),
    pmax(room - screen_width(guides$first), outline_least_room)
  )
  owner <- rep(seq_along(shown), lengths(pieces))
  first <- !duplicated(owner)
  body <- paste0(
    ifelse(first, guides$first[owner], guides$rest[owner]), unlist(pieces)
  )
  # The header comes first, and a wrapped line has no number and no figures.
  own <- c(1L, ifelse(first, owner + 1L, length(ids) + 1L))
  # One long word pushes out its own figures, and not everyone's.
  most <- max(room, screen_width(guides$rest) + outline_least_room)
  width <- min(max(screen_width(body), 9L), most)
  lines <- paste(
    pad(c(ids, "")[own]), pad(c("condition", body), width), c(figures, "")[own],
    sep = "  "
  )
  trimws(lines, "right")
}

# Later lines are indented by two, so a label that wraps has that much less.
wrap_labels <- function(labels, room) {
  wraps <- screen_width(labels) > room
  wrap_lines(labels, room - 2L * wraps, condition_breaks)
}

# Leaves room for a condition, and for the depth if some lines must state it.
deepest_indent <- function(nodes, shown, room) {
  depths <- nodes$depth[shown]
  spare <- room - outline_usual_room
  if (3L * diff(range(depths)) > spare) {
    spare <- spare - nchar(sprintf("[%d] ", max(depths)))
  }
  max(4L, spare %/% 3L)
}

#' The lines that join each node to its parent
#'
#' @param deepest The depth at which indenting stops. Deeper nodes state their
#'   depth instead, so that a chain's printout grows only with its length.
#' @return A list of prefixes: `first` for a node's line, and `rest` for the
#'   lines on to which its condition wraps.
#' @noRd
outline_guides <- function(nodes, shown, deepest) {
  marks <- glyphs()
  depth <- nodes$depth[shown] - nodes$depth[shown[1L]]
  parent <- match(nodes$parent[shown], shown)
  final <- !duplicated(parent, fromLast = TRUE)
  first <- rest <- character(length(shown))
  for (level in seq_len(min(max(depth), deepest))) {
    at <- which(depth == level)
    above <- rest[parent[at]]
    first[at] <- paste0(above, ifelse(final[at], marks$end, marks$fork))
    rest[at] <- paste0(above, ifelse(final[at], "   ", marks$pipe))
  }
  deep <- which(depth > deepest)
  anchor <- cummax(seq_along(shown) * (depth == deepest))[deep]
  first[deep] <- sprintf("%s[%d] ", rest[anchor], nodes$depth[shown[deep]])
  rest[deep] <- pad(rest[anchor], screen_width(first[deep]))
  list(first = first, rest = paste0(rest, "  "))
}
