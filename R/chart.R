# The house style for line, point and bar charts. Line and point charts leave
# par() alone, so that users can add to them.

#' Draw one or more series on new axes
#'
#' @param x,y Numbers. `x` may be a factor, for categories in level order.
#' @param xlab,ylab,main Strings or `NULL`.
#' @param group A vector naming each point's series, for the legend, or `NULL`.
#' @param spread Half the height of each point's error bar, or `NULL`.
#' @param type `"l"` (lines), `"p"` (points), `"b"` (both) or `"s"` (steps).
#' @param xlim,ylim Numbers that the axes must cover.
#' @param log `"x"` for a logarithmic axis, else `""`.
#' @param legend `FALSE` to leave the series unnamed.
#' @noRd
chart_lines <- function(x, y, xlab, ylab, main = NULL, group = NULL,
                        spread = NULL, type = "l", xlim = x,
                        ylim = c(y, y - spread, y + spread), log = "",
                        legend = TRUE) {
  names <- unique(as.character(group))
  series <- if (is.null(group)) rep(1L, length(y)) else match(group, names)
  colours <- class_colours(max(series))
  warn_glyphs_once({
    chart_frame(xlim, ylim, xlab, ylab, main, log)
    if (legend && length(names) > 1L) chart_legend(names, colours)
  })
  for (i in seq_along(colours)) {
    own <- series == i
    chart_series(as.numeric(x)[own], y[own], colours[i], spread[own], type)
  }
}

#' Start a chart: grid, axes and titles
#'
#' @param x,y Numbers or times that the axes must cover, or factors.
#' @param padded `FALSE` for axes that end exactly at those values.
#' @inheritParams chart_lines
#' @noRd
chart_frame <- function(x, y, xlab, ylab, main = NULL, log = "",
                        padded = TRUE) {
  check_title(main)
  ends <- if (padded) "r" else "i"
  graphics::plot.new()
  graphics::plot.window(
    chart_limits(x), chart_limits(y),
    log = log, xaxs = ends, yaxs = ends
  )
  across <- chart_ticks(1L, x)
  up <- chart_ticks(2L, y)
  graphics::abline(v = across$at, h = up$at, col = plot_colours$grid)
  warn_glyphs_once({
    chart_axis(1L, fit_bottom_ticks(across, is.factor(x)))
    up <- fit_left_ticks(up, is.factor(y))
    chart_axis(2L, up)
    chart_titles(xlab, ylab, main, up$depth)
  })
}

chart_limits <- function(x) {
  if (is.factor(x)) {
    return(c(0.5, nlevels(x) + 0.5))
  }
  if (any(is.finite(x))) range(as.numeric(x), finite = TRUE) else c(0, 1)
}

# Counts, which are given as integers, get no ticks between whole numbers.
chart_ticks <- function(side, x) {
  if (is.factor(x)) {
    return(list(at = seq_len(nlevels(x)), labels = levels(x)))
  }
  if (inherits(x, c("Date", "POSIXct"))) {
    at <- pretty(x)
    return(list(at = as.numeric(at), labels = format(at)))
  }
  at <- graphics::axTicks(side)
  if (is.integer(x)) at <- unique(round(at))
  list(at = at, labels = tick_labels(at))
}

tick_labels <- function(at) {
  format(
    at,
    trim = TRUE, digits = 12L, big.mark = ",", decimal.mark = ".",
    scientific = 4L
  )
}

#' Add a series to a chart
#'
#' @inheritParams chart_lines
#' @param colour A colour.
#' @noRd
chart_series <- function(x, y, colour = plot_colours$accent, spread = NULL,
                         type = "l") {
  if (!is.null(spread)) {
    draw_spread(x, y - spread, y + spread, colour, band = type == "l")
  }
  if (length(x) == 1L) type <- "p"
  graphics::lines(
    x, y,
    type = if (type == "b") "o" else type,
    col = colour, lwd = 2, pch = 16L, cex = 0.9
  )
}

# A line without points has too many for error bars, and gets a band.
draw_spread <- function(x, low, high, colour, band) {
  if (band) {
    graphics::polygon(
      c(x, rev(x)), c(low, rev(high)),
      col = tint(colour, 0.25), border = NA
    )
  } else {
    graphics::segments(x, low, x, high, col = tint(colour, 0.5), lwd = 1.5)
  }
}

#' Add a dashed reference line
#'
#' @param ... The line, as for [graphics::abline()]: `h`, `v`, or `a` and `b`.
#' @noRd
chart_reference <- function(...) {
  graphics::abline(..., lty = 2L, col = plot_colours$muted)
}

#' Ring the chosen point and name it, on the side that has more room
#'
#' @param x,y The point.
#' @param label A string.
#' @noRd
chart_choice <- function(x, y, label) {
  graphics::points(x, y, cex = 2, lwd = 1.5, col = plot_colours$text)
  right <- graphics::grconvertX(x, to = "npc") > 0.5
  high <- graphics::grconvertY(y, to = "npc") > 0.5
  end <- graphics::grconvertY(if (high) 0.06 else 0.94, from = "npc")
  graphics::segments(x, y, x, end, lty = 3L, col = plot_colours$muted)
  graphics::text(
    x, end, label,
    pos = if (right) 2L else 4L, offset = 0.3, cex = tick_cex,
    col = plot_colours$text
  )
}

#' Draw named values as horizontal bars or points, the first at the top
#'
#' @param values Numbers.
#' @param labels A character vector.
#' @param bars `FALSE` for points, whose axis need not include zero.
#' @inheritParams chart_lines
#' @noRd
chart_bars <- function(values, labels, xlab, main = NULL, spread = NULL,
                       bars = TRUE) {
  check_title(main)
  old <- graphics::par("mar")
  on.exit(graphics::par(mar = old))
  y <- rev(seq_along(values))
  covered <- c(if (bars) 0, values, values - spread, values + spread)
  warn_glyphs_once({
    labels <- chart_labelled_figure(labels, main)
    graphics::plot.window(chart_limits(covered), c(0.5, length(y) + 0.5))
    ticks <- chart_ticks(1L, as.numeric(values))
    graphics::abline(v = ticks$at, col = plot_colours$grid)
    draw_values(values, y, spread, bars)
    chart_axis(1L, ticks)
    chart_axis(2L, list(at = y, labels = labels))
    chart_titles(xlab, NULL, main)
  })
}

draw_values <- function(values, y, spread, bars) {
  if (bars) {
    half <- min(0.35, graphics::yinch(1.2 * margin_line()))
    graphics::rect(
      0, y - half, values, y + half,
      col = plot_colours$accent, border = NA
    )
  }
  if (!is.null(spread)) {
    graphics::segments(
      values - spread, y, values + spread, y,
      col = if (bars) plot_colours$text else tint(plot_colours$accent, 0.5),
      lwd = 1.5
    )
  }
  if (!bars) chart_series(values, y, type = "p")
}

#' Start a figure whose left margin has room for a column of labels
#'
#' @param labels A character vector, which may be shortened.
#' @param titled Whether a title stands beside them.
#' @inheritParams chart_lines
#' @return The labels to draw. The caller restores `par("mar")`.
#' @noRd
chart_labelled_figure <- function(labels, main, titled = FALSE) {
  # A figure's size is known once it has begun. It then begins again.
  graphics::par(mar = c(0, 0, 0, 0))
  graphics::plot.new()
  room <- graphics::par("fin")[1L] * if (titled) 0.3 else 0.5
  labels <- shorten_labels(single_line(labels), room)
  left <- widest_label(labels) / margin_line() + 1.2 + 1.5 * titled
  margins <- c(3.5, left, if (is.null(main)) 1 else 3.2, 1.2)
  graphics::par(mar = margins, new = TRUE)
  graphics::plot.new()
  labels
}
