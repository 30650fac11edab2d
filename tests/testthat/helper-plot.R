# Opens a device that writes nothing, until the calling test ends.
local_page <- function(width = 7, height = 7, envir = parent.frame()) {
  grDevices::pdf(NULL, width, height)
  do.call(on.exit, list(quote(grDevices::dev.off()), add = TRUE), envir = envir)
}

layout_on <- function(fit, width = 7, height = 7, ...) {
  local_page(width, height)
  plot(fit, ...)
}

labels_of <- function(layout, kind, node = layout$labels$node) {
  labels <- layout$labels
  labels$text[labels$kind == kind & labels$node %in% node]
}

# Every line of text that `code` draws on a PDF page, with its extent in inches.
drawn_text <- function(code, width = 7, height = 7) {
  file <- tempfile()
  grDevices::pdf(file, width, height, compress = FALSE, useKerning = FALSE)
  tryCatch(code, finally = grDevices::dev.off())
  lines <- iconv(readLines(file), "latin1", "UTF-8")
  drawn <- utils::strcapture(
    "^/F(\\d) 1 Tf (\\S+) (\\S+) \\S+ \\S+ (\\S+) (\\S+) Tm \\((.*)\\) Tj$",
    grep("^/F[23] .* Tj$", lines, value = TRUE),
    data.frame(font = 0L, level = 0, upright = 0, x = 0, y = 0, text = "")
  )
  text <- gsub("\\", "", drawn$text, fixed = TRUE)
  size <- drawn$level + drawn$upright
  local_page()
  graphics::plot.new()
  length <- unlist(Map(text_width, text, size, drawn$font - 1L))
  turned <- drawn$upright > 0
  left <- (drawn$x - 0.7 * size * turned) / 72
  data.frame(
    text, size, left,
    right = left + ifelse(turned, 0.7 * size / 72, length),
    bottom = drawn$y / 72,
    top = drawn$y / 72 + ifelse(turned, length, 0.7 * size / 72)
  )
}

# A matrix that says which rectangles of `a` share some area with those of `b`.
overlaps <- function(a, b, slack = 1e-6) {
  outer(a$left, b$right - slack, "<") & outer(a$right, b$left + slack, ">") &
    outer(a$bottom, b$top - slack, "<") & outer(a$top, b$bottom + slack, ">")
}

# The names of the rules of a clean drawing that a layout breaks.
layout_faults <- function(layout) {
  sides <- c("left", "right", "bottom", "top")
  boxes <- layout$boxes
  labels <- layout$labels
  boxed <- labels$kind %in% c("name", "note")
  all <- rbind(boxes[sides], labels[sides])
  apart <- rbind(boxes[sides], labels[!boxed, sides])
  edges <- layout$edges
  strokes <- if (!is.null(edges)) {
    list(
      left = pmin(edges$x0, edges$x1), right = pmax(edges$x0, edges$x1),
      bottom = pmin(edges$y0, edges$y1), top = pmax(edges$y0, edges$y1)
    )
  }
  inside <- labels[boxed, ]
  holds <- outer(inside$node, boxes$node, "==") &
    outer(inside$left, boxes$left, ">") &
    outer(inside$right, boxes$right, "<") &
    outer(inside$bottom, boxes$bottom, ">") & outer(inside$top, boxes$top, "<")
  names(which(c(
    boxes_overlap = sum(overlaps(apart, apart)) > nrow(apart),
    labels_overlap = sum(overlaps(labels, labels)) > sum(nzchar(labels$text)),
    text_leaves_box = any(rowSums(holds) != 1L),
    edge_crosses = !is.null(edges) && any(overlaps(strokes, all)),
    clipped = any(
      all$left < 0, all$bottom < 0, all$right > layout$width,
      all$top > layout$height
    ),
    too_small = any(labels$size < 7)
  )))
}

# Noise with long names and many levels, so that trees grow to any size.
awkward_data <- function(rows = 1500L) {
  scatter <- function(step) (seq_len(rows)^2 * step) %% 1
  level <- function(step, set) factor(set[1 + scatter(step) * length(set)])
  data.frame(
    class = level(sqrt(2), c("no", "yes", "not sure at all")),
    amount = 1000 * scatter(sqrt(3))^2,
    number_of_calls_to_the_help_desk = round(50 * scatter(sqrt(5))),
    x = replace(scatter(sqrt(7)), scatter(sqrt(17)) < 0.1, NA),
    state = level(sqrt(11), datasets::state.name),
    size = level(sqrt(13), c("small", "medium", "large"))
  )
}

expect_clean <- function(fit, page, ...) {
  layout <- layout_on(fit, page[1L], page[2L], ...)
  testthat::expect_identical(layout_faults(layout), character())
  ends <- layout$boxes[layout$boxes$kind != "split", ]
  testthat::expect_equal(sum(ends$leaves), layout$boxes$leaves[1L])
  testthat::expect_equal(sum(ends$n), layout$boxes$n[1L])
}

expect_legible <- function(code, page) {
  drawn <- drawn_text(code, page[1L], page[2L])
  testthat::expect_gt(nrow(drawn), 3L)
  clipped <- drawn$left < 0 | drawn$bottom < 0 | drawn$right > page[1L] |
    drawn$top > page[2L]
  testthat::expect_identical(drawn$text[clipped], character())
  crowded <- rowSums(overlaps(drawn, drawn)) > 1
  testthat::expect_identical(drawn$text[crowded], character())
  testthat::expect_gte(min(drawn$size), 7)
}

expect_axis_covers <- function(values) {
  limits <- graphics::par("usr")[3:4]
  covered <- values >= limits[1L] & values <= limits[2L]
  testthat::expect_true(all(covered, na.rm = TRUE))
}

# Announced, so that a run without vdiffr does not delete them as unused.
announce_pictures <- function(...) {
  for (file in paste0(c(...), ".svg")) {
    testthat::announce_snapshot_file(name = file)
  }
}

expect_picture <- function(name, model, ...) {
  testthat::skip_if_not_installed("vdiffr")
  vdiffr::expect_doppelganger(name, function() plot(model, ...))
}
