# Places the cells of a tree. "Along" runs from the root to the leaves, and
# "across" from the first branch to the last, so one layout serves both
# orientations. Each level has a band of edge labels and then a band of boxes.

#' Place cells as tightly as they go
#'
#' @param cells From [visible_cells()].
#' @param sizes From [measure_cards()].
#' @param style From [plot_style()].
#' @param room The inches available across and along.
#' @return `NULL` if the cells do not fit. Otherwise a list: per cell, its
#'   centre `across` and the `row` (level) of its box; per level, the thickness
#'   of its `labels` and `boxes`; and the `extent` across and along.
#' @noRd
place_cells <- function(cells, sizes, style, room) {
  sizes <- lapply(sizes, `[`, cells$card)
  levels <- max(cells$level)
  row <- replace(cells$level, style$aligned & sizes$terminal, levels)
  labels <- group_max(sizes$edge_along, cells$level, levels)
  boxes <- group_max(sizes$box_along, row, levels)
  along <- sum(labels, boxes) +
    (levels - 1L) * (style$stem + style$drop + style$tail)
  if (along > room[2L] || max(rowsum(sizes$box_across, row)) > room[1L]) {
    return(NULL)
  }
  packed <- pack_across(cells$parent, cell_outlines(cells, sizes, row, style))
  extent <- c(packed$extent, along)
  if (extent[1L] <= room[1L]) {
    list(
      across = packed$centre, row = row, labels = labels, boxes = boxes,
      extent = extent
    )
  }
}

# Half of each cell's breadth, at every level from its label's to its box's.
cell_outlines <- function(cells, sizes, row, style) {
  Map(function(edge, box, skipped) {
    breadth <- c(edge, numeric(skipped))
    breadth[skipped + 1L] <- max(breadth[skipped + 1L], box)
    (breadth + style$gap) / 2
  }, sizes$edge_across, sizes$box_across, row - cells$level)
}

#' Pack subtrees side by side, as Reingold and Tilford do
#'
#' @param parent Each cell's parent, in depth-first order.
#' @param outlines From [cell_outlines()].
#' @return A list: each cell's `centre`, and the `extent` of them all from 0.
#' @noRd
pack_across <- function(parent, outlines) {
  count <- length(parent)
  children <- split(seq_len(count), factor(parent, seq_len(count)))
  # How far each subtree reaches to either side of its root, level by level.
  before <- after <- outlines
  offset <- numeric(count)
  for (cell in rev(which(lengths(children) > 0L))) {
    own <- children[[cell]]
    at <- sibling_offsets(before[own], after[own])
    offset[own] <- at
    before[[cell]] <- c(outlines[[cell]], joint_reach(before[own], -at))
    after[[cell]] <- c(outlines[[cell]], joint_reach(after[own], at))
  }
  offset[1L] <- max(before[[1L]])
  for (cell in seq_len(count)[-1L]) {
    offset[cell] <- offset[cell] + offset[parent[cell]]
  }
  list(centre = offset, extent = offset[1L] + max(after[[1L]]))
}

# Packing from both ends and averaging spreads small siblings between big ones.
sibling_offsets <- function(before, after) {
  at <- push_together(before, after)
  if (length(at) > 2L) {
    at <- (at - rev(push_together(rev(after), rev(before)))) / 2
  }
  at - (at[1L] + at[length(at)]) / 2
}

push_together <- function(before, after) {
  at <- numeric(length(before))
  reach <- after[[1L]]
  for (i in seq_along(at)[-1L]) {
    shared <- seq_len(min(length(reach), length(before[[i]])))
    at[i] <- max(reach[shared] + before[[i]][shared])
    reach[seq_along(after[[i]])] <- after[[i]] + at[i]
  }
  at
}

joint_reach <- function(reaches, at) {
  joint <- numeric()
  for (i in order(at)) {
    joint[seq_along(reaches[[i]])] <- reaches[[i]] + at[i]
  }
  joint
}

#' Spread placed cells over the room that is left
#'
#' @param plan From [fit_to_page()].
#' @return A list of positions per cell: `across`; and along, where its edge
#'   makes its `turn`, the middle of its `label`, and the `start` of its box.
#'   Also the `extent` of the cells, and the length of the `panel` past them.
#' @noRd
spread_cells <- function(plan) {
  places <- plan$places
  style <- plan$style
  levels <- length(places$boxes)
  spare <- plan$room - places$extent
  panel <- plan$panel[2L] + min(0.8 * plan$panel[2L], 0.6 * spare[2L])
  spare[2L] <- spare[2L] - (panel - plan$panel[2L])

  stretch <- min(plan$room[1L] / places$extent[1L], 1.7)
  extra <- min(spare[2L] / max(levels - 1L, 1L), 3.5 * style$em)
  drop <- style$drop + 0.3 * extra
  tail <- style$tail + 0.3 * extra
  edge <- c(0, rep(style$stem + 0.4 * extra + drop + tail, levels - 1L))
  end <- cumsum(edge + places$labels + places$boxes)
  start <- end - places$boxes
  level <- plan$cells$level

  half <- pmax(plan$sizes$box_across, plan$sizes$edge_across)[plan$cells$card]
  half <- half / 2
  across <- places$across * stretch
  across <- across - min(across - half)
  list(
    across = across, start = start[places$row],
    label = (start - tail - places$labels / 2)[level],
    turn = (start - tail - places$labels - drop)[level],
    extent = c(max(across + half), end[levels]), panel = panel
  )
}
