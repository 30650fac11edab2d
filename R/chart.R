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
#' @noRd
chart_lines <- function(x, y, xlab, ylab, main = NULL, group = NULL,
                        spread = NULL, type = "l", xlim = x,
                        ylim = c(y, y - spread, y + spread), log = "") {
  names <- unique(as.character(group))
  series <- if (is.null(group)) rep(1L, length(y)) else match(group, names)
  colours <- class_colours(max(series))
  warn_glyphs_once({
    chart_frame(xlim, ylim, xlab, ylab, main, log)
    if (length(names) > 1L) chart_legend(names, colours)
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
    chart_axis(1L, across)
    chart_titles(xlab, ylab, main, chart_axis(2L, up))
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

# Labels too wide for the left margin turn to lie along the axis. Returns the
# labels that stayed level.
chart_axis <- function(side, ticks, titled = TRUE) {
  labels <- device_text(ticks$labels)
  room <- graphics::par("mai")[2L] - 1.5 * margin_line()
  level <- side == 1L || !titled || widest_label(labels) <= room
  graphics::axis(
    side, ticks$at, labels,
    las = as.integer(level), lwd = 0, lwd.ticks = 1, tcl = -0.25,
    mgp = c(2, 0.45, 0), cex.axis = 0.85, col = plot_colours$line,
    col.axis = plot_colours$muted
  )
  invisible(if (level) labels else "00")
}

widest_label <- function(labels) {
  max(0, graphics::strwidth(device_text(labels), "inches", cex = 0.85))
}

# The y title moves out past the widest tick label, as far as the margin allows.
chart_titles <- function(xlab, ylab, main, y_labels = "") {
  graphics::box(bty = "l", col = plot_colours$line)
  line <- widest_label(y_labels) / margin_line() + 0.9
  line <- min(line, graphics::par("mar")[2L] - 1)
  ink <- plot_colours$text
  graphics::title(xlab = device_text(xlab), line = 1.9, col.lab = ink)
  graphics::title(ylab = device_text(ylab), line = line, col.lab = ink)
  graphics::title(
    device_text(main),
    adj = 0, line = 1.7, cex.main = 1.1, col.main = ink
  )
}

# The height of a line of margin, in inches.
margin_line <- function() {
  graphics::par("cin")[2L] * graphics::par("cex") * graphics::par("mex")
}

#' Add a series to a chart
#'
#' @inheritParams chart_lines
#' @param colour A colour.
#' @noRd
chart_series <- function(x, y, colour = plot_colours$accent, spread = NULL,
                         type = "l") {
  if (!is.null(spread)) {
    graphics::segments(
      x, y - spread, x, y + spread,
      col = tint(colour, 0.5), lwd = 1.5
    )
  }
  if (length(x) == 1L) type <- "p"
  graphics::lines(
    x, y,
    type = if (type == "b") "o" else type,
    col = colour, lwd = 2, pch = 16L, cex = 0.9
  )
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
    pos = if (right) 2L else 4L, offset = 0.3, cex = 0.85,
    col = plot_colours$text
  )
}

#' Add a legend in one row above the chart, where it hides no data
#'
#' @param labels,colours Character vectors.
#' @param pch The symbols.
#' @noRd
chart_legend <- function(labels, colours, pch = 15L) {
  labels <- device_text(labels)
  widths <- graphics::strwidth(labels, "inches", cex = 0.85) +
    1.5 * margin_line()
  shrink <- min(1, graphics::par("pin")[1L] / sum(widths))
  if (shrink < 0.7) {
    return(graphics::legend(
      "topright", labels,
      col = colours, pt.bg = colours, pch = pch, cex = 0.7,
      bg = plot_colours$paper, box.col = plot_colours$grid,
      ncol = ceiling(length(labels) / 15)
    ))
  }
  left <- graphics::grconvertX(0, "npc", "inches") + 0.3 * margin_line()
  top <- graphics::grconvertY(1, "npc", "inches") + 0.7 * margin_line()
  x <- graphics::grconvertX(left + (cumsum(widths) - widths) * shrink, "inches")
  y <- rep(graphics::grconvertY(top, "inches"), length(x))
  graphics::points(
    x, y,
    pch = pch, col = colours, bg = colours, cex = 1.2 * shrink, xpd = NA
  )
  graphics::text(
    x, y, labels,
    pos = 4L, offset = 0.45 * shrink, cex = 0.85 * shrink, xpd = NA,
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
  labels <- shorten_labels(device_text(labels), graphics::par("fin")[1L] / 2)
  old <- graphics::par(mar = label_margins(labels, main))
  on.exit(graphics::par(old))
  y <- rev(seq_along(values))
  covered <- c(if (bars) 0, values, values - spread, values + spread)
  graphics::plot.new()
  graphics::plot.window(chart_limits(covered), c(0.5, length(y) + 0.5))
  ticks <- chart_ticks(1L, as.numeric(values))
  graphics::abline(v = ticks$at, col = plot_colours$grid)
  if (bars) {
    graphics::rect(
      0, y - 0.35, values, y + 0.35,
      col = plot_colours$accent, border = NA
    )
  }
  if (!is.null(spread)) {
    graphics::segments(
      values - spread, y, values + spread, y,
      col = plot_colours$muted, lwd = 1.5
    )
  }
  if (!bars) chart_series(values, y, type = "p")
  chart_axis(1L, ticks)
  chart_axis(2L, list(at = y, labels = labels), titled = FALSE)
  chart_titles(xlab, NULL, main)
}

shorten_labels <- function(labels, room) {
  columns <- max(nchar(labels, "width"))
  while (columns > 4L && widest_label(labels) > room) {
    columns <- floor(0.9 * columns)
    long <- nchar(labels, "width") > columns
    labels[long] <- paste0(strtrim(labels[long], columns - 3L), "...")
  }
  labels
}

label_margins <- function(labels, main) {
  left <- widest_label(labels) / margin_line()
  c(3.5, left + 1.2, if (is.null(main)) 1 else 3.2, 1.2)
}
