# Pictures of the response in a tree plot: a bar of class shares, a small
# histogram inside a box, or a panel of histograms past aligned leaves.

glyph_parts <- function(subject, view, boxes) {
  if (has_panel(subject, view$style)) {
    return(panel_parts(subject, view))
  }
  drawn <- view$glyph > 0
  pad <- view$style$pad
  area <- list(
    left = boxes$left[drawn] + pad[1L], right = boxes$right[drawn] - pad[1L],
    bottom = boxes$bottom[drawn] + 1.4 * pad[2L]
  )
  mass <- view$mass[drawn, , drop = FALSE]
  if (is.null(subject$classes)) {
    marker <- marker_shares(subject, view)[drawn]
    small_histograms(area, mass, marker, view$style)
  } else {
    class_bars(area, mass, view$style)
  }
}

class_bars <- function(area, mass, style) {
  widths <- mass / pmax(rowSums(mass), 1e-300) * (area$right - area$left)
  ends <- area$left +
    matrix(apply(widths, 1L, cumsum), nrow(mass), byrow = TRUE)
  list(bars = scene_bars(
    c(ends - widths), c(ends), area$bottom, area$bottom + style$bar,
    class_colours(ncol(mass))[col(mass)]
  ))
}

bin_colours <- function() {
  value_colours((seq_len(histogram_bins) - 0.5) / histogram_bins)
}

# Each histogram is scaled to its own tallest bar.
bin_heights <- function(mass) {
  heights <- mass / pmax(apply(mass, 1L, max), 1e-300)
  # Differences of running sums leave dust where a bin is empty.
  replace(heights, heights < 1e-9, 0)
}

# Where each cell's prediction lies on the axis. Folded branches have none.
marker_shares <- function(subject, view) {
  share <- share_of_range(subject$prediction[view$node], subject$limits)
  replace(share, view$kind == "rest", NA)
}

small_histograms <- function(area, mass, marker, style) {
  width <- style$histogram[1L]
  left <- (area$left + area$right - width) / 2
  base <- area$bottom + 0.3 * style$em
  edge <- function(bin) c(left + width * bin / histogram_bins)
  tallest <- style$histogram[2L] - 0.45 * style$em
  marked <- which(!is.na(marker))
  at <- left + width * marker
  list(
    bars = scene_bars(
      edge(col(mass) - 1L), edge(col(mass)), base,
      c(base + tallest * bin_heights(mass)), bin_colours()[col(mass)]
    ),
    lines = scene_lines(
      left, base, left + width, base, plot_colours$muted, 0.04 * style$em
    ),
    points = scene_points(at[marked], base[marked], "marker")
  )
}

panel_ticks <- function(limits) {
  at <- unique(pretty(limits, 4L))
  at <- at[at >= limits[1L] & at <= limits[2L]]
  if (length(at) < 2L) at <- unique(limits)
  list(share = share_of_range(at, limits), labels = tick_labels(at))
}

# The least room that the panel needs: across for its axis, and along.
panel_space <- function(subject, style) {
  if (!has_panel(subject, style)) {
    return(c(0, 0))
  }
  labels <- panel_ticks(subject$limits)$labels
  widest <- max(text_width(labels, style$size))
  tick <- c(widest, line_height(style$size))
  if (subject$horizontal) tick <- rev(tick)
  c(
    tick[1L] + 0.5 * style$em,
    max(9 * style$em, (length(labels) + 2) * (tick[2L] + 0.4 * style$em))
  )
}

panel_parts <- function(subject, view) {
  em <- view$style$em
  ticks <- panel_ticks(subject$limits)
  # Values rise upwards or to the right, with room for a label at either end.
  inset <- if (subject$horizontal) {
    max(em, text_width(ticks$labels, view$style$size) / 2)
  } else {
    em
  }
  along <- function(share) {
    if (!subject$horizontal) share <- 1 - share
    view$extent[2L] + inset + share * (view$panel - 2 * inset)
  }
  from <- view$locate(0, along(ticks$share))
  to <- view$locate(view$extent[1L], along(ticks$share))
  labels <- if (subject$horizontal) {
    scene_labels(ticks$labels, to$x, to$y - em, view$style$size, "axis")
  } else {
    scene_labels(
      ticks$labels, from$x - 0.4 * em, from$y, view$style$size, "axis",
      adjust = 1
    )
  }
  marker <- marker_shares(subject, view)
  marked <- view$terminal & !is.na(marker)
  at <- view$locate(view$across[marked], along(marker[marked]))
  list(
    lines = scene_lines(from$x, from$y, to$x, to$y, plot_colours$grid, em / 14),
    bars = panel_histograms(view, along), labels = labels,
    points = scene_points(at$x, at$y, "marker")
  )
}

# Each histogram is mirrored about the line of its leaf. Those of few rows are
# narrower, so that they do not catch the eye first.
panel_histograms <- function(view, along) {
  mass <- view$mass[view$terminal, , drop = FALSE]
  centre <- view$across[view$terminal]
  weight <- rowSums(mass)
  breadth <- min(view$box_across[view$terminal]) *
    pmax(sqrt(weight / max(weight, 1e-300)), 0.25)
  half <- 0.48 * breadth * c(bin_heights(mass))
  bin <- c(col(mass))
  from <- view$locate(centre - half, along((bin - 1L) / histogram_bins))
  to <- view$locate(centre + half, along(bin / histogram_bins))
  scene_bars(from$x, to$x, from$y, to$y, bin_colours()[bin])
}
