# The title above a tree plot and the legend below it.

#' Measure the text around a tree
#'
#' @inheritParams measure_cards
#' @param page The figure's width and height in inches.
#' @return A list: the `heading` lines and the `legend` items with their
#'   heights `above` and `below` the tree, and the `room` that they leave.
#' @noRd
plot_frame <- function(subject, cards, style, page) {
  inner <- page - 2 * min(0.1, 0.02 * page)
  heading <- heading_lines(subject, style, inner[1L])
  above <- sum(line_height(heading$size)) + (nrow(heading) > 0L) * style$em
  rows <- min(4, floor(0.2 * inner[2L] / legend_row(style)))
  legend <- if (subject$legend && rows > 0) {
    flow_legend(legend_items(subject, cards, style), style, inner[1L], rows)
  }
  below <- max(0, legend$row + 0.6) * legend_row(style)
  list(
    heading = heading, legend = legend, above = above, below = below,
    page = page, room = inner - c(0, above + below)
  )
}

legend_row <- function(style) 1.5 * style$em

heading_lines <- function(subject, style, width) {
  size <- round(1.25 * style$size)
  main <- fit_lines(subject$main, size, 2L, width)
  where <- if (subject$node > 1L) subtree_words(subject)
  where <- fit_lines(where, style$size, 1L, width)
  counts <- c(length(main), length(where))
  data.frame(
    text = c(main, where), size = rep(c(size, style$size), counts),
    font = rep(2:1, counts)
  )
}

legend_item <- function(text, key = "none", colour = NA, font = 1L) {
  text <- vapply(wrap_text(single_line(text), 48L, most = 1L), identity, "")
  data.frame(text = text, key = key, colour = colour, font = font)
}

legend_items <- function(subject, cards, style) {
  rbind(
    legend_item(subject$fit$schema$response$name, font = 2L),
    if (is.null(subject$classes)) {
      value_items(subject, style)
    } else {
      class_items(subject, style)
    },
    if (any(missing_marks(subject, cards))) {
      legend_item(missing_caption(subject$fit), "ring")
    },
    if (any(subject$on_path)) legend_item("highlighted path", "path"),
    legend_item("n: training rows")
  )
}

class_items <- function(subject, style) {
  colours <- class_colours(length(subject$classes))
  rbind(
    legend_item(subject$classes, "swatch", colours),
    if (subject$details) {
      legend_item("a / b: rows of each class")
    } else if (style$roomy) {
      legend_item("%: share of the predicted class")
    }
  )
}

value_items <- function(subject, style) {
  ends <- format_response(subject, subject$limits)
  rbind(
    if (!has_panel(subject, style)) legend_item(ends, c("none", "ramp")),
    if (any(subject$mass > 0)) legend_item("training values", "histogram"),
    legend_item("prediction", "marker")
  )
}

missing_caption <- function(fit) {
  if (is_fractional(fit)) {
    "missing values, shared among branches"
  } else if (identical(fit$settings$missing, "surrogate")) {
    "missing values, if no surrogate decides"
  } else {
    "missing values"
  }
}

# Which cards' edges are marked as the route of missing values.
missing_marks <- function(subject, cards) {
  subject$missing_route[cards$node] & cards$kind != "rest" &
    cards$node != subject$node
}

key_widths <- c(
  none = 0, swatch = 1.15, ring = 1.1, marker = 1.1, path = 2, histogram = 1.9,
  ramp = 6.4
)

# Adds each item's `row`, its `x` from the middle, and the width of its key.
# Classes give way to "+12 more" until the rest fits.
flow_legend <- function(items, style, width, rows) {
  gap <- 1.2 * style$em
  items$indent <- key_widths[items$key] * style$em
  items$width <- items$indent + ifelse(
    items$font == 2L, text_width(items$text, style$size, 2L),
    text_width(items$text, style$size)
  )
  items <- items[items$width <= width, ]
  # The ramp sits close to the number at its low end.
  space <- ifelse(c(items$key[-1L], "") == "ramp", 0.4 * style$em, gap)
  items$span <- items$width + space[seq_len(nrow(items))]
  items <- shorten_legend(items, style, width + gap, rows)
  items$row <- even_rows(items$span, width + gap)
  items <- items[items$row <= rows, ]
  items$x <- stats::ave(items$span, items$row, FUN = function(span) {
    cumsum(span) - span - (sum(span) - gap) / 2
  })
  items
}

shorten_legend <- function(items, style, width, rows) {
  classes <- which(items$key == "swatch")
  fits <- function(spans) max(0L, fill_rows(spans, width)) <= rows
  if (length(classes) < 4L || fits(items$span)) {
    return(items)
  }
  last <- classes[length(classes)]
  more <- function(count) sprintf("+%d more", count)
  items[last, c("key", "indent")] <- list("none", 0)
  items$span[last] <- text_width(more(length(classes)), style$size) +
    1.2 * style$em
  kept <- sum(cumsum(items$span[classes]) < width * rows)
  kept <- min(kept, length(classes) - 2L)
  left_out <- function() classes[(kept + 1L):(length(classes) - 1L)]
  while (kept > 1L && !fits(items$span[-left_out()])) kept <- kept - 1L
  items$text[last] <- more(length(classes) - kept)
  items[-left_out(), ]
}

#' The shapes and text around a tree
#'
#' @param frame From [plot_frame()].
#' @param top,bottom The heights at which the tree starts and ends.
#' @return A list of scene parts: see [plot_scene()].
#' @noRd
frame_parts <- function(frame, style, top, bottom) {
  heading <- frame$heading
  heights <- line_height(heading$size)
  title <- list(labels = scene_labels(
    heading$text, frame$page[1L] / 2,
    top + frame$above - cumsum(heights) + heights / 2, heading$size,
    "title",
    font = heading$font
  ))
  items <- frame$legend
  if (NROW(items) == 0L) {
    return(list(title))
  }
  x <- frame$page[1L] / 2 + items$x
  y <- bottom - (items$row + 0.1) * legend_row(style)
  labels <- scene_labels(
    items$text, x + items$indent, y, style$size, "legend",
    font = items$font, adjust = 0
  )
  keys <- Map(legend_key, items$key, items$colour, x, y, list(style))
  c(list(title, list(labels = labels)), unname(keys))
}

legend_key <- function(key, colour, x, y, style) {
  em <- style$em
  low <- y - 0.4 * em
  bars <- function(width, heights, colours) {
    edges <- x + width * em * (0:length(heights)) / length(heights)
    list(bars = scene_bars(
      utils::head(edges, -1L), edges[-1L], low, low + heights * em, colours
    ))
  }
  switch(key,
    swatch = bars(0.8, 0.8, colour),
    ramp = bars(6, rep(0.8, histogram_bins), bin_colours()),
    histogram = bars(1.5, c(0.3, 0.8, 0.55, 0.2), value_colours(0.5)),
    ring = list(points = scene_points(x + 0.4 * em, y, "ring")),
    marker = list(points = scene_points(x + 0.4 * em, y, "marker")),
    path = list(lines = scene_lines(
      x, y, x + 1.5 * em, y, plot_colours$path, 0.22 * em
    )),
    list()
  )
}
