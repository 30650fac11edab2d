# Turns a placed tree into shapes and lines of text, in inches from the bottom
# left corner of the figure.

#' Everything that a tree plot draws
#'
#' @param subject From [plot_subject()].
#' @param plan From [fit_to_page()].
#' @return A list of data frames (`boxes`, `labels`, `edges`, `lines`, `bars`,
#'   `points`; `NULL` if there are none), with the figure's `width` and `height`
#'   and the text's `size`. Each part of a scene holds some of those frames.
#' @noRd
plot_scene <- function(subject, plan) {
  view <- plot_view(subject, plan)
  boxes <- scene_boxes(subject, view)
  parts <- c(
    list(
      list(boxes = boxes), box_text(view, boxes), edge_parts(subject, view),
      glyph_parts(subject, view, boxes)
    ),
    frame_parts(plan$frame, plan$style, view$top, view$bottom)
  )
  layers <- c("boxes", "labels", "edges", "lines", "bars", "points")
  scene <- lapply(rlang::set_names(layers), function(layer) {
    do.call(rbind, lapply(parts, `[[`, layer))
  })
  page <- plan$frame$page
  c(scene, list(width = page[1L], height = page[2L], size = plan$style$size))
}

#' The visible cells, with all that is known about them
#'
#' @return A list of vectors with an element per cell, from [plot_cards()],
#'   [measure_cards()], [card_words()] and [spread_cells()]; their `parent`s and
#'   `mass`; the `style`; the tree's `top` and `bottom`; and `locate`, a
#'   function from positions across and along to `x` and `y`.
#' @noRd
plot_view <- function(subject, plan) {
  visible <- function(x) lapply(x, `[`, plan$cells$card)
  cards <- count_rest(subject, visible(plan$cards), plan$cells$parent)
  spread <- spread_cells(plan)
  extent <- spread$extent + c(plan$panel[1L], spread$panel)
  if (subject$horizontal) extent <- rev(extent)
  frame <- plan$frame
  left <- (frame$page[1L] - extent[1L]) / 2
  top <- (frame$page[2L] + extent[2L] + frame$below - frame$above) / 2
  locate <- function(across, along) {
    if (subject$horizontal) {
      list(x = left + along, y = top - across)
    } else {
      list(x = left + plan$panel[1L] + across, y = top - along)
    }
  }
  words <- visible(plan$words)
  rest <- cards$kind == "rest"
  if (any(rest)) {
    folded <- lapply(cards[names(plan$cards)], `[`, rest)
    counted <- card_words(subject, folded, plan$style$roomy)
    words <- Map(replace, words, list(rest), counted)
  }
  c(cards, visible(plan$sizes), words, spread, list(
    parent = plan$cells$parent, style = plan$style, locate = locate,
    top = top, bottom = top - extent[2L]
  ))
}

# The rest of a split holds what its visible branches do not.
count_rest <- function(subject, cards, parent) {
  cards$mass <- subject$mass[cards$node, , drop = FALSE]
  for (rest in which(cards$kind == "rest")) {
    shown <- cards$node[setdiff(which(parent == parent[rest]), rest)]
    folded <- setdiff(which(subject$nodes$parent == cards$node[rest]), shown)
    cards$n[rest] <- sum(subject$nodes$n[folded])
    cards$leaves[rest] <- sum(subject$leaves[folded])
    cards$branches[rest] <- length(folded)
    cards$mass[rest, ] <- colSums(subject$mass[folded, , drop = FALSE])
  }
  cards
}

is_highlighted <- function(subject, view) {
  subject$on_path[view$node] & view$kind != "rest"
}

scene_boxes <- function(subject, view) {
  centre <- view$locate(view$across, view$start + view$box_along / 2)
  leaf <- view$kind == "leaf"
  folded <- view$terminal & !leaf
  colour <- subject$colour[view$node]
  # A subtree's mean stands for it well, but its majority class does not.
  tinted <- leaf | view$kind == "stub" & is.null(subject$classes)
  fill <- ifelse(tinted & view$n > 0, tint(colour, 0.17), plot_colours$paper)
  border <- ifelse(leaf, colour, plot_colours$line)
  highlighted <- is_highlighted(subject, view)
  data.frame(
    node = view$node, kind = view$kind, n = view$n, leaves = view$leaves,
    left = centre$x - view$width / 2, right = centre$x + view$width / 2,
    bottom = centre$y - view$height / 2, top = centre$y + view$height / 2,
    highlighted = highlighted,
    fill = replace(fill, !view$terminal, plot_colours$node),
    border = replace(
      replace(border, folded, plot_colours$muted), highlighted,
      plot_colours$path
    )
  )
}

box_text <- function(view, boxes) {
  x <- (boxes$left + boxes$right) / 2
  top <- boxes$top - view$style$pad[2L]
  below <- top - lengths(view$title) * line_height(view$style$size)
  list(labels = rbind(
    block_labels(view, view$title, x, top, "name", font = 2L),
    block_labels(view, view$notes, x, below, "note")
  ))
}

# One label for each line of each cell's block, which hangs from `top`.
block_labels <- function(view, blocks, x, top, kind, font = 1L) {
  cell <- rep.int(seq_along(blocks), lengths(blocks))
  size <- view$style$size
  y <- top[cell] - (sequence(lengths(blocks)) - 0.5) * line_height(size)
  scene_labels(unlist(blocks), x[cell], y, size, kind, view$node[cell], font)
}

# An edge leaves its parent, runs across, turns, and passes behind its label.
# Its thickness shows how many rows take it.
edge_parts <- function(subject, view) {
  if (length(view$node) == 1L) {
    return(list())
  }
  centre <- view$locate(view$across, view$label)
  top <- centre$y + lengths(view$edge) * line_height(view$style$size) / 2
  highlighted <- is_highlighted(subject, view)
  share <- view$n / max(view$n[1L], 1e-9)
  thickness <- view$style$em * pmax(0.07 + 0.3 * share, 0.2 * highlighted)
  colour <- ifelse(highlighted, plot_colours$path, plot_colours$line)

  path <- edge_paths(view, thickness)
  cell <- path$cell
  from <- view$locate(path$from_across, path$from_along)
  to <- view$locate(path$to_across, path$to_along)
  edges <- cbind(
    node = view$node[cell],
    scene_lines(from$x, from$y, to$x, to$y, colour[cell], thickness[cell])
  )
  marked <- missing_marks(subject, view)
  ring <- view$locate(view$across[marked], view$turn[marked])
  list(
    labels = block_labels(view, view$edge, centre$x, top, "condition"),
    edges = list2DF(edges[order(highlighted[cell]), ]),
    points = scene_points(ring$x, ring$y, "ring")
  )
}

# Four straight pieces for the edge into each cell but the first. The two
# that meet the crosswise piece run on to its far side, to fill the corners.
edge_paths <- function(view, thickness) {
  cell <- seq_along(view$node)[-1L]
  parent <- view$parent[cell]
  from <- view$across[parent]
  to <- view$across[cell]
  turn <- view$turn[cell]
  corner <- thickness[cell] / 2
  clear <- view$edge_along[cell] / 2 + 0.05 * view$style$em
  list(
    cell = rep(cell, 4L),
    from_across = c(from, from, to, to), to_across = c(from, to, to, to),
    from_along = c(
      view$start[parent] + view$box_along[parent], turn, turn - corner,
      view$label[cell] + clear
    ),
    to_along = c(
      turn + corner, turn, view$label[cell] - clear, view$start[cell]
    )
  )
}

# Each of these gives NULL when there is nothing to draw.

scene_labels <- function(text, x, y, size, kind, node = NA_integer_, font = 1L,
                         adjust = 0.5) {
  if (length(text) == 0L) {
    return(NULL)
  }
  labels <- data.frame(node, kind, text, size, font)
  width <- numeric(length(text))
  for (same in split(seq_along(text), paste(labels$size, labels$font))) {
    first <- labels[same[1L], ]
    width[same] <- text_width(text[same], first$size, first$font)
  }
  cbind(
    labels,
    left = x - adjust * width, right = x + (1 - adjust) * width,
    bottom = y - line_height(size) / 2, top = y + line_height(size) / 2
  )
}

scene_lines <- function(x0, y0, x1, y1, colour, thickness) {
  if (length(x0) > 0L) data.frame(x0, y0, x1, y1, colour, thickness)
}

scene_bars <- function(left, right, bottom, top, colour) {
  if (length(left) > 0L) {
    bars <- data.frame(left, right, bottom, top, colour)
    bars[bars$left != bars$right & bars$bottom != bars$top, ]
  }
}

scene_points <- function(x, y, kind) {
  if (length(x) > 0L) data.frame(x, y, kind)
}
