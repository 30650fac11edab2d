# Lays out text for the console. Widths are counted in columns of the screen, so
# that wide characters line up.

screen_width <- function(x) {
  nchar(x, "width")
}

pad <- function(x, width = max(0L, screen_width(x)), right = FALSE) {
  gap <- strrep(" ", pmax(0L, width - screen_width(x)))
  if (right) paste0(gap, x) else paste0(x, gap)
}

# A line break or an escape code in a label would wreck the layout.
printable <- function(x) {
  odd <- grepl("[\001-\037\177]", x, useBytes = TRUE)
  replace(x, odd, encodeString(x[odd]))
}

#' Break text into lines at spaces, changing nothing else
#'
#' @param x A character vector.
#' @param width The room for each element. A longer word overflows.
#' @return A list with the lines of each element.
#' @noRd
wrap_lines <- function(x, width) {
  width <- rep_len(width, length(x))
  long <- which(screen_width(x) > width)
  words <- strsplit(x[long], " ", fixed = TRUE)
  replace(as.list(x), long, Map(fill_lines, words, width[long]))
}

fill_lines <- function(words, width) {
  ends <- cumsum(screen_width(words) + 1L)
  lines <- character()
  done <- 0L
  while (done < length(words)) {
    last <- max(done + 1L, sum(ends <= c(0L, ends)[done + 1L] + width + 1L))
    lines <- c(lines, paste(words[(done + 1L):last], collapse = " "))
    done <- last
  }
  lines
}

# Each element of `x` becomes a paragraph as wide as the console.
paragraphs <- function(x) {
  unlist(wrap_lines(printable(as.character(x)), cli::console_width()))
}

# The closing remarks of a printout, after a blank line.
note_lines <- function(...) {
  notes <- c(...)
  if (length(notes) > 0L) c("", cli::col_grey(paragraphs(notes)))
}

section_lines <- function(title, lines) {
  if (length(lines) > 0L) c("", cli::style_bold(paragraphs(title)), lines)
}

#' Lay out a table
#'
#' @param columns A named list of character vectors.
#' @param left The names of the columns to align on the left.
#' @param max_rows How many rows to show before counting the rest.
#' @return The lines, the header first.
#' @noRd
table_lines <- function(columns, left = character(), max_rows = Inf) {
  rows <- length(columns[[1L]])
  shown <- seq_len(min(rows, max_rows))
  cells <- Map(
    function(name, x) pad(printable(c(name, x[shown])), right = !name %in% left),
    names(columns), columns
  )
  lines <- trimws(do.call(paste, c(unname(cells), sep = "  ")), "right")
  c(lines, more_line(rows - length(shown), "row"))
}

more_line <- function(count, noun) {
  if (count > 0L) paste("... and", count_of(count, paste("more", noun)))
}

count_of <- function(count, noun, plural = paste0(noun, "s")) {
  paste(format_count(count), ifelse(count == 1, noun, plural))
}

count_leaves <- function(count) {
  count_of(count, "leaf", "leaves")
}

# Rows that were shared among branches leave fractions, which get one decimal.
format_count <- function(x) {
  whole <- all(abs(x - round(x)) < 1e-6, na.rm = TRUE)
  text <- sprintf(if (whole) "%.0f" else "%.1f", as.double(x))
  gsub("(\\d)(?=(\\d{3})+(\\.|$))", "\\1,", text, perl = TRUE)
}

# Node and row numbers, which as.character() may give as "1e+05".
format_index <- function(x) {
  sprintf("%d", x)
}

format_percent <- function(x, sign = FALSE) {
  text <- sprintf(if (sign) "%+.1f%%" else "%.1f%%", 100 * x)
  replace(text, is.na(x), "")
}

#' Format numbers with one number of decimals, for a column
#'
#' @param digits The significant digits to give a typical value, or the range
#'   where that is smaller, so that a large offset hides no differences.
#' @param like The numbers that set the decimals.
#' @param sign Whether to mark positive numbers.
#' @return Text, empty where `x` is missing.
#' @noRd
format_column <- function(x, digits = 4L, like = x, sign = FALSE) {
  sizes <- abs(like[is.finite(like) & like != 0])
  if (length(sizes) == 0L) sizes <- 1
  span <- max(sizes) - min(sizes)
  scale <- stats::median(sizes)
  if (span > 1e-13 * scale && span < scale / 10) scale <- span * 10
  decimals <- max(0, digits - 1 - floor(log10(scale)))
  form <- if (decimals > 8 || max(sizes) >= 1e15) {
    sprintf(".%de", digits - 1 + floor(log10(stats::median(sizes) / scale)))
  } else {
    sprintf(".%df", decimals)
  }
  text <- sprintf(paste0("%", if (sign) "+", form), as.double(x) + 0)
  replace(text, is.na(x), "")
}

# The characters that draw a tree, in ASCII where the console needs it.
glyphs <- function() {
  if (cli::is_utf8_output()) {
    list(
      fork = "\u251c\u2500 ", end = "\u2514\u2500 ", pipe = "\u2502  ",
      leaf = "\u2192", bar = "\u2588"
    )
  } else {
    list(fork = "|- ", end = "`- ", pipe = "|  ", leaf = "*", bar = "#")
  }
}

# Selecting columns keeps a table's class, but its own print method needs all.
has_columns <- function(x, names) {
  all(names %in% names(x))
}
