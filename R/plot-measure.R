# Measures the cards of a tree plot. Spacing is in ems, so that it follows the
# size of the text.

#' How to draw a tree
#'
#' @param size The size of the text, in points.
#' @param roomy `FALSE` for tight wrapping and spacing.
#' @param aligned Whether the leaves share the last level.
#' @return A list of these and of lengths in inches.
#' @noRd
plot_style <- function(size, roomy, aligned) {
  em <- size / 72
  space <- em * if (roomy) 1 else 0.6
  list(
    size = size, roomy = roomy, aligned = aligned, em = em,
    pad = c(0.6, 0.35) * space, gap = 0.9 * space,
    # An edge leaves its parent, turns, reaches its label, then its child.
    stem = 0.85 * em, drop = 0.55 * em, tail = 0.35 * space,
    bar = 0.45 * em, histogram = em * if (roomy) c(5, 1.5) else c(3.4, 1.15)
  )
}

# Regression leaves on one level have their histograms on one long axis.
has_panel <- function(subject, style) {
  style$aligned && is.null(subject$classes)
}

#' The sizes of some cards
#'
#' @inheritParams card_words
#' @param words From [card_words()].
#' @param style From [plot_style()].
#' @return Vectors with an element per card: the `width` and `height` of its
#'   box, the height of the `glyph` (bar or histogram) inside, and the extents
#'   of box and edge label across and along the direction of growth.
#' @noRd
measure_cards <- function(subject, cards, words, style) {
  title <- measure_blocks(words$title, style$size, font = 2L)
  notes <- measure_blocks(words$notes, style$size)
  edge <- measure_blocks(words$edge, style$size)
  terminal <- cards$kind != "split"
  glyph <- glyph_size(subject, style)
  drawn <- has_figures(subject, cards) & glyph[2L] > 0

  width <- pmax(title$width, notes$width, drawn * glyph[1L]) + 2 * style$pad[1L]
  height <- title$height + notes$height + 2 * style$pad[2L] +
    drawn * (glyph[2L] + style$pad[2L])
  if (style$aligned) {
    leaf <- cards$kind == "leaf"
    width[leaf] <- max(0, width[leaf])
    if (!subject$horizontal) height[leaf] <- max(0, height[leaf])
  }
  sizes <- list(
    width = width, height = height, glyph = drawn * glyph[2L],
    terminal = terminal
  )
  if (subject$horizontal) {
    return(c(sizes, list(
      box_across = height, box_along = width, edge_across = edge$height,
      edge_along = edge$width + (edge$width > 0) * style$gap
    )))
  }
  # Wrapped labels side by side would read as one paragraph.
  apart <- (lengths(words$edge) > 1L) * 0.7 * style$em
  c(sizes, list(
    box_across = width, box_along = height, edge_across = edge$width + apart,
    edge_along = edge$height
  ))
}

# The least width, and the height, of the picture inside a box.
glyph_size <- function(subject, style) {
  if (!is.null(subject$classes)) {
    c(if (style$roomy) 4 * style$em else 0, style$bar)
  } else if (has_panel(subject, style)) {
    c(0, 0)
  } else {
    style$histogram
  }
}
