# Wraps and measures text. A block is a character vector of lines; sizes are in
# points and lengths in inches.

line_height <- function(size) 1.2 * size / 72

# The `cex` that gives text of this size, whatever par(mfrow) has done.
size_cex <- function(size) {
  size / (graphics::par("ps") * graphics::par("cex"))
}

text_width <- function(text, size, font = 1L) {
  distinct <- unique(text)
  # The borrowed sign gets the room of its counterpart.
  drawn <- distinct
  substr(drawn[borrows_sign(drawn)], 1L, 1L) <- ">"
  widths <- graphics::strwidth(drawn, "inches", size_cex(size), font = font)
  widths[match(text, distinct)]
}

#' Measure blocks of text on the current device
#'
#' @param blocks A list of blocks.
#' @param size,font One size and one font.
#' @return A list of `width` and `height`, with an element per block.
#' @noRd
measure_blocks <- function(blocks, size, font = 1L) {
  lines <- lengths(blocks)
  widths <- text_width(as.character(unlist(blocks)), size, font)
  list(
    width = group_max(widths, rep.int(seq_along(blocks), lines), length(lines)),
    height = lines * line_height(size)
  )
}

# The largest x in each of the groups 1..count; 0 for an empty group.
group_max <- function(x, group, count) {
  ascending <- order(x)
  replace(numeric(count), group[ascending], x[ascending])
}

#' Share items among rows, filling each in turn
#'
#' @param widths Each item's width.
#' @param room The width of a row. A wider item gets a row to itself.
#' @return Each item's row number.
#' @noRd
fill_rows <- function(widths, room) {
  rows <- integer(length(widths))
  row <- 0L
  used <- Inf
  for (i in seq_along(widths)) {
    used <- used + widths[i]
    if (used > room) {
      row <- row + 1L
      used <- widths[i]
    }
    rows[i] <- row
  }
  rows
}

# The same number of rows as fill_rows() gives, as even as they can be.
even_rows <- function(widths, room) {
  rows <- fill_rows(widths, room)
  while (max(0L, rows) > 1L) {
    room <- min(room, max(rowsum(widths, rows))) * 0.98
    narrower <- fill_rows(widths, room)
    if (max(narrower) > max(rows) || room < min(widths[widths > 0])) break
    rows <- narrower
  }
  rows
}

join_rows <- function(pieces, rows) {
  unname(trimws(vapply(split(pieces, rows), paste, "", collapse = "")))
}

#' Wrap strings into blocks
#'
#' @param text A character vector.
#' @param columns The usual length of a line; a Chinese character counts twice.
#' @param most The most lines in a block. What is left out is shown as "...".
#' @param breaks A regular expression for the places where a line may end.
#' @return A list of blocks.
#' @noRd
wrap_text <- function(text, columns, most = 4L, breaks = word_breaks) {
  distinct <- unique(text)
  blocks <- as.list(distinct)
  long <- nchar(distinct, "width") > columns
  blocks[long] <- lapply(distinct[long], wrap_string, columns, most, breaks)
  blocks[match(text, distinct)]
}

# After a space, an underscore or a dot between words, and inside camelCase.
word_breaks <- "(?<=[ _])(?=.)|(?<=[[:alpha:]][.])(?=.)|(?<=[a-z])(?=[A-Z])"

# A word is cut only when it is longer than this, since cut words read badly.
longest_word <- 20L

wrap_string <- function(text, columns, most, breaks) {
  words <- strsplit(gsub(breaks, "\n", text, perl = TRUE), "\n")[[1L]]
  long <- nchar(words, "width") > max(columns, longest_word)
  pieces <- unlist(replace(as.list(words), long, strsplit(words[long], "")))
  # Pieces past these could never be shown.
  pieces <- utils::head(pieces, (most + 1L) * (columns + 1L))
  lines <- join_rows(pieces, even_rows(nchar(pieces, "width"), columns + 1L))
  if (length(lines) <= most) {
    return(lines)
  }
  c(lines[seq_len(most - 1L)], paste0(lines[most], "..."))
}

# Wraps a string, or NULL, ever more tightly until it is no wider than `width`.
# Lines end at spaces, but not inside a condition.
fit_lines <- function(text, size, font, width, most = 3L) {
  if (is.null(text)) {
    return(character())
  }
  text <- single_line(strsplit(text, "\n", fixed = TRUE)[[1L]])
  breaks <- "(?<=[^<=>\u2264] )(?![<=>\u2264])"
  lines <- text
  columns <- max(0L, nchar(text, "width"))
  while (any(text_width(lines, size, font) > width)) {
    columns <- floor(0.9 * columns)
    lines <- unlist(wrap_text(text, columns, most, breaks))
    if (columns < longest_word) lines <- strtrim(lines, columns)
  }
  lines
}

#' Wrap a set of levels into a block that ends in "+12 more" if need be
#'
#' @param items The levels' labels.
#' @param shown How many to name, or `NULL` for as many as fit in `most` lines.
#' @inheritParams wrap_text
#' @noRd
wrap_levels <- function(items, columns, most, shown = NULL) {
  if (is.null(shown)) {
    rows <- fill_rows(nchar(items, "width") + 2L, columns + 2L)
    shown <- if (max(rows) <= most) length(items) else sum(rows < most)
  }
  left_out <- length(items) - shown
  if (left_out > 0L) {
    items <- c(items[seq_len(shown)], sprintf("+%d more", left_out))
  }
  pieces <- paste0(items, rep(c(", ", ""), c(length(items) - 1L, 1L)))
  rows <- fill_rows(nchar(pieces, "width"), columns + 2L)
  unlist(wrap_text(join_rows(pieces, rows), columns + 2L, 3L))
}

# A line break inside a label would escape the room measured for it.
single_line <- function(text) {
  gsub("[[:cntrl:]]", " ", enc2utf8(as.character(text)))
}

# These devices' fonts hold one small alphabet, unless the user chose otherwise.
has_narrow_fonts <- function() {
  names(grDevices::dev.cur()) %in% c("pdf", "postscript", "xfig", "pictex")
}

# Which lines start with a "less than or equal" sign that this device has only
# in its symbol font.
borrows_sign <- function(text) {
  has_narrow_fonts() & startsWith(text, "\u2264 ")
}

# Runs drawing code. R warns of every character that such a font lacks, each
# time it is drawn; this gives one warning instead, however calls are nested.
warn_glyphs_once <- function(code) {
  said <- FALSE
  withCallingHandlers(code, warning = function(w) {
    if (inherits(w, "dtree_warning_glyphs") ||
          grepl("mbcsToSbcs", conditionMessage(w), useBytes = TRUE)) {
      if (!said) warn_glyphs()
      said <<- TRUE
      invokeRestart("muffleWarning")
    }
  })
}

warn_glyphs <- function() {
  warn_dtree(
    c(
      "This device cannot draw some characters, and has replaced them.",
      i = "Use {.fn png}, {.fn svg} or {.fn cairo_pdf}."
    ),
    "dtree_warning_glyphs"
  )
}
