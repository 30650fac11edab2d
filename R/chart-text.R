# The text of a chart: tick labels, titles and legend, fitted to their room.

# Sizes relative to par("cex"): of tick labels, and the least of any text.
tick_cex <- 0.85
least_cex <- 0.65

# The height of a line of margin, in inches.
margin_line <- function() {
  graphics::par("cin")[2L] * graphics::par("cex") * graphics::par("mex")
}

widest_label <- function(labels, cex = tick_cex, font = 1L) {
  max(0, graphics::strwidth(labels, "inches", cex = cex, font = font))
}

shorten_labels <- function(labels, room, cex = tick_cex, font = 1L) {
  columns <- max(0L, nchar(labels, "width"))
  while (columns > 5L && widest_label(labels, cex, font) > room) {
    columns <- floor(0.9 * columns)
    long <- nchar(labels, "width") > columns
    labels[long] <- paste0(strtrim(labels[long], columns - 3L), "...")
  }
  labels
}

#' Shrink labels, and then shorten them, to a width
#'
#' @param labels A character vector, or `NULL`.
#' @param room The width in inches.
#' @param cex,font The usual size, and the font.
#' @return A list of `labels` and their `cex`.
#' @noRd
fit_labels <- function(labels, room, cex = tick_cex, font = 1L) {
  labels <- single_line(labels)
  # Some devices round sizes to whole points, so widths are not proportional.
  while (cex > least_cex + 0.01 && widest_label(labels, cex, font) > room) {
    cex <- cex - 0.05
  }
  list(labels = shorten_labels(labels, room, cex, font), cex = cex)
}

# The inches that each of some categories has along an axis, less a gap.
category_room <- function(side, ticks) {
  graphics::par("pin")[side] / length(ticks$at) - 0.25 * margin_line()
}

# axis() leaves out labels that touch, which loses nothing only for numbers.
fit_bottom_ticks <- function(ticks, categories) {
  if (!categories) {
    return(ticks)
  }
  room <- max(category_room(1L, ticks), 2 * margin_line())
  c(ticks["at"], fit_labels(ticks$labels, room), gap = 0.25)
}

# Labels too wide for the margin turn to lie along the axis, unless that gives
# them less room. Adds their `depth`, the inches of margin that they take.
fit_left_ticks <- function(ticks, categories) {
  ticks$labels <- single_line(ticks$labels)
  level <- graphics::par("mai")[2L] - 1.5 * margin_line()
  along <- if (categories) category_room(2L, ticks) else Inf
  turned <- widest_label(ticks$labels) > level && along > level
  fitted <- fit_labels(ticks$labels, if (turned) along else level)
  c(
    ticks["at"], fitted,
    las = if (turned) 0L else 1L,
    depth = if (turned) margin_line() else do.call(widest_label, fitted)
  )
}

#' Draw an axis
#'
#' @param side 1 (bottom) or 2 (left).
#' @param ticks A list of `at` and `labels`, and optionally their `cex`, `las`
#'   and least `gap`, as in [graphics::axis()].
#' @noRd
chart_axis <- function(side, ticks) {
  graphics::axis(
    side, ticks$at, single_line(ticks$labels),
    las = ticks$las %||% 1L, cex.axis = ticks$cex %||% tick_cex,
    gap.axis = ticks$gap %||% NA, lwd = 0, lwd.ticks = 1, tcl = -0.25,
    mgp = c(2, 0.45, 0), col = plot_colours$line, col.axis = plot_colours$muted
  )
}

#' Draw the titles of a chart
#'
#' @inheritParams chart_lines
#' @param left,below The inches that the tick labels take on those sides.
#' @noRd
chart_titles <- function(xlab, ylab, main, left = 0, below = margin_line()) {
  graphics::box(bty = "l", col = plot_colours$line)
  size <- graphics::par("pin")
  margins <- graphics::par("mai")
  xlab <- fit_labels(xlab, size[1L] + 1.8 * min(margins[c(2L, 4L)]), 1)
  ylab <- fit_labels(ylab, size[2L] + 1.8 * min(margins[c(1L, 3L)]), 1)
  main <- fit_labels(main, size[1L] + 0.9 * margins[4L], 1.1, font = 2L)
  line <- function(depth) depth / margin_line() + 0.9
  ink <- plot_colours$text
  graphics::title(
    xlab = xlab$labels, cex.lab = xlab$cex, col.lab = ink, line = line(below)
  )
  graphics::title(
    ylab = ylab$labels, cex.lab = ylab$cex, col.lab = ink,
    line = min(line(left), graphics::par("mar")[2L] - 1)
  )
  graphics::title(
    main$labels,
    adj = 0, line = 1.7, cex.main = main$cex, col.main = ink
  )
}

#' Add a legend above the chart, or in its corner if two rows cannot hold it
#'
#' @param labels,colours Character vectors.
#' @param pch The symbols.
#' @noRd
chart_legend <- function(labels, colours, pch = 15L) {
  labels <- single_line(labels)
  room <- graphics::par("pin")[1L] + 0.8 * graphics::par("mai")[4L]
  for (cex in c(tick_cex, 0.75, least_cex)) {
    line <- cex * margin_line()
    widths <- graphics::strwidth(labels, "inches", cex = cex) + 1.7 * line
    row <- even_rows(widths, room)
    if (max(row) == 1L) break
  }
  if (max(row) > 2L || max(widths) > room) {
    return(corner_legend("topright", labels, colours, pch))
  }
  x <- stats::ave(widths, row, FUN = cumsum) - widths + 0.35 * line
  x <- x + graphics::grconvertX(0, "npc", "inches")
  y <- (max(row) - row + 0.8) * line + graphics::grconvertY(1, "npc", "inches")
  at <- function(x) graphics::grconvertX(x, "inches")
  y <- graphics::grconvertY(y, "inches")
  graphics::points(
    at(x), y,
    pch = pch, col = colours, bg = colours, cex = 1.3 * cex, xpd = NA
  )
  graphics::text(
    at(x + 0.55 * line), y, labels,
    adj = c(0, 0.4), cex = cex, col = plot_colours$text, xpd = NA
  )
}

# A column of at most half the chart's width, ending in "+12 more" if need be.
corner_legend <- function(corner, labels, colours, pch = 15L) {
  size <- graphics::par("pin")
  usual <- if (length(labels) > 6L) 0.7 else tick_cex
  fitted <- fit_labels(labels, size[1L] / 2, usual)
  labels <- fitted$labels
  rows <- max(2, floor(size[2L] / (fitted$cex * margin_line())) - 2)
  if (length(labels) > rows) {
    kept <- seq_len(rows - 1L)
    labels <- c(labels[kept], sprintf("+%d more", length(labels) - rows + 1L))
    colours <- c(colours[kept], NA)
  }
  graphics::legend(
    corner, labels,
    col = colours, pt.bg = colours, pch = pch, cex = fitted$cex, inset = 0.01,
    bg = plot_colours$paper, box.col = plot_colours$grid,
    text.col = plot_colours$text
  )
}

check_title <- function(main) {
  if (!is.null(main)) check_string(main, "main")
}
