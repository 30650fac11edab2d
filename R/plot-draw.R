# Paints a scene from plot_scene(). It decides no positions.

# R measures line widths in 96ths of an inch.
lwd_per_inch <- 96

draw_scene <- function(scene) {
  graphics::plot.window(
    c(0, scene$width), c(0, scene$height),
    xaxs = "i", yaxs = "i"
  )
  em <- scene$size / 72
  draw_lines(scene$edges)
  draw_boxes(scene$boxes, em)
  draw_lines(scene$lines)
  bars <- scene$bars
  if (!is.null(bars)) {
    graphics::rect(
      bars$left, bars$bottom, bars$right, bars$top,
      col = bars$colour, border = bars$colour, lwd = 0.25, lty = 1L
    )
  }
  draw_points(scene$points, scene$size)
  draw_labels(scene$labels)
}

draw_lines <- function(lines) {
  if (!is.null(lines)) {
    graphics::segments(
      lines$x0, lines$y0, lines$x1, lines$y1,
      col = lines$colour, lwd = lines$thickness * lwd_per_inch, lty = 1L,
      lend = "butt"
    )
  }
}

draw_boxes <- function(boxes, em) {
  outline <- rounded_outlines(boxes, 0.3 * em)
  graphics::polygon(
    outline$x, outline$y,
    col = boxes$fill, border = boxes$border,
    lty = ifelse(boxes$kind %in% c("stub", "rest"), "32", "solid")
  )
  if (any(boxes$highlighted)) {
    outline <- rounded_outlines(boxes[boxes$highlighted, ], 0.3 * em)
    graphics::polygon(
      outline$x, outline$y,
      border = plot_colours$path, lwd = 0.16 * em * lwd_per_inch
    )
  }
}

# One path for all the boxes, anticlockwise, with NA between them.
rounded_outlines <- function(boxes, radius) {
  corner <- rep(1:4, each = 5L)
  angle <- (corner - 1 + 0:4 / 4) * pi / 2
  left <- boxes$left + radius
  right <- boxes$right - radius
  bottom <- boxes$bottom + radius
  top <- boxes$top - radius
  x <- rbind(right, left, left, right)[corner, , drop = FALSE]
  y <- rbind(top, top, bottom, bottom)[corner, , drop = FALSE]
  list(
    x = c(rbind(x + radius * cos(angle), NA)),
    y = c(rbind(y + radius * sin(angle), NA))
  )
}

draw_points <- function(points, size) {
  if (is.null(points)) {
    return()
  }
  ring <- points$kind == "ring"
  graphics::points(
    points$x, points$y,
    pch = ifelse(ring, 21L, 23L), cex = size_cex(size) * 1.05,
    col = ifelse(ring, plot_colours$text, plot_colours$paper),
    bg = ifelse(ring, plot_colours$paper, plot_colours$text),
    lwd = ifelse(ring, 1.2, 0.6)
  )
}

# Text sits on a baseline, so that letters with tails do not shift it.
draw_labels <- function(labels) {
  quiet <- labels$kind %in% c("note", "legend", "axis") & labels$font == 1L
  colour <- ifelse(quiet, plot_colours$muted, plot_colours$text)
  baseline <- labels$bottom + 0.22 * (labels$top - labels$bottom)
  cex <- size_cex(labels$size)
  signed <- borrows_sign(labels$text)
  # Half of the sign's width, which is about 0.58 em.
  shift <- signed * 0.29 * labels$size / 72
  graphics::text(
    (labels$left + labels$right) / 2 + shift, baseline,
    substring(labels$text, 1L + signed),
    adj = c(0.5, 0), cex = cex, font = labels$font, col = colour
  )
  if (any(signed)) {
    graphics::text(
      (labels$left + shift)[signed], baseline[signed], expression("" <= ""),
      adj = c(0.5, 0), cex = cex[signed], col = colour[signed]
    )
  }
}
