# A tree opens in steps, its most telling nodes first. What no step has opened
# is folded.

# A split with more branches than this may show only its largest ones.
branches_kept_together <- 4L

#' The steps by which a tree opens
#'
#' @inheritParams fit_to_page
#' @return Parallel vectors in order of priority: the `node` to open, how many
#'   of its branches are then `shown`, and the step that it comes `after` (0 for
#'   none), which is always an earlier one. Steps that no layout could have room
#'   for are left out, which `complete` records.
#' @noRd
opening_steps <- function(subject, page) {
  nodes <- subject$nodes
  within <- subject$node:nodes$last[subject$node]
  depth <- nodes$depth - nodes$depth[subject$node]
  open <- within[!nodes$leaf[within] & depth[within] < subject$depth]

  branches <- nodes$branches[open]
  wide <- branches > branches_kept_together
  count <- ifelse(wide, branches - 2L, 1L)
  node <- rep.int(open, count)
  shown <- sequence(count) + 1L
  shown[cumsum(count)] <- branches
  # A step follows the one that shows its node, or its own previous one.
  first <- !duplicated(node)
  above <- match(nodes$parent[node], node)
  shows <- above + pmin(
    pmax(subject$rank[node] - 2L, 0L), count[match(node[above], open)] - 1L
  )
  after <- ifelse(first, shows, seq_along(node) - 1L)
  worth <- subject$variation[node] / ifelse(first, 1, shown - 1L)
  worth[subject$on_path[node] & first] <- Inf
  ranked <- order(-capped_by_earlier(worth, after))

  # A level and its edges take over 3 ems, and a split with its leaf 30 square.
  ems <- page / (min(subject$size, smallest_text) / 72)
  ranked <- ranked[depth[node[ranked]] < max(ems) / 3]
  ranked <- utils::head(ranked, ceiling(prod(ems) / 30))
  list(
    node = node[ranked], shown = shown[ranked],
    after = ifelse(is.na(after[ranked]), 0L, match(after[ranked], ranked)),
    complete = length(ranked) == length(node)
  )
}

# Lowers each x to that of the earlier element which it comes `after`, if any.
capped_by_earlier <- function(x, after) {
  for (i in which(after > 0L)) x[i] <- min(x[i], x[after[i]])
  x
}

#' Every card that some steps could need
#'
#' @return Parallel vectors: `node`, `kind`, `n`, `leaves` and `branches`. The
#'   rest of a split starts with all of its figures, as the widest they can be.
#' @noRd
plot_cards <- function(subject, steps) {
  nodes <- subject$nodes
  open <- unique(steps$node)
  limit <- group_max(steps$shown, steps$node, length(nodes$n))
  seen <- c(subject$node, which(subject$rank <= limit[nodes$parent]))
  wide <- open[nodes$branches[open] > branches_kept_together]
  node <- c(seen, open, wide)
  list(
    node = node,
    kind = c(
      ifelse(nodes$leaf[seen], "leaf", "stub"),
      rep(c("split", "rest"), c(length(open), length(wide)))
    ),
    n = nodes$n[node], leaves = subject$leaves[node],
    branches = nodes$branches[node]
  )
}

#' The cards on show after some steps
#'
#' @param taken Indices of steps, in the order taken.
#' @return Parallel vectors in depth-first order: `card`, `parent` (an index
#'   into these vectors) and `level` (1 at the top).
#' @noRd
visible_cells <- function(subject, cards, steps, taken) {
  nodes <- subject$nodes
  open <- rev(steps$node[taken])
  shown <- function(node) {
    c(rev(steps$shown[taken]), 0L)[match(node, open, length(open) + 1L)]
  }
  node <- cards$node
  rest <- cards$kind == "rest"
  own <- shown(node)
  reached <- node == subject$node |
    subject$rank[node] <= shown(nodes$parent[node])
  card <- which(ifelse(
    rest, own > 0L & own < cards$branches,
    reached & (own > 0L) == (cards$kind == "split")
  ))
  # The rest of a split comes after all of its descendants.
  place <- ifelse(rest, nodes$last[node] + 0.5, node)
  card <- card[order(place[card], -node[card])]
  node <- node[card]
  rest <- rest[card]
  list(
    card = card, parent = match(ifelse(rest, node, nodes$parent[node]), node),
    level = nodes$depth[node] - nodes$depth[subject$node] + rest + 1L
  )
}
