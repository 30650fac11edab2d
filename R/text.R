# Lays out text for the console. Widths are counted in columns of the screen, so
# that wide characters line up.

screen_width <- function(x) {
  nchar(x, "width")
}

pad <- function(x, width = max(0L, screen_width(x)), right = FALSE) {
  gap <- strrep(" ", pmax.int(0L, width - screen_width(x)))
  if (right) paste0(gap, x) else paste0(x, gap)
}

# A line break or an escape code in a label would wreck the layout.
printable <- function(x) {
  odd <- grepl("[\001-\037\177]", x, useBytes = TRUE)
  if (any(odd)) replace(x, odd, encodeString(x[odd])) else x
}

#' Break text into lines at spaces, changing nothing else
#'
#' @param x A character vector.
#' @param width The room for each element. A longer word overflows.
#' @param breaks A Perl regular expression for the spaces to break at. Other
#'   spaces serve only where a phrase between these is too long.
#' @return A list with the lines of each element.
#' @noRd
wrap_lines <- function(x, width, breaks = " ") {
  width <- rep_len(width, length(x))
  long <- which(screen_width(x) > width)
  if (length(long) == 0L) {
    return(as.list(x))
  }
  phrases <- strsplit(x[long], breaks, perl = TRUE)
  replace(as.list(x), long, Map(fill_lines, phrases, width[long]))
}

list_breaks <- ",\\K "

# After an item of a list, or before an operator or a remark.
condition_breaks <- paste0(
  list_breaks, "| (?=([-+<>=]|<=) |in \\{|or missing|\\(\\+)"
)

fill_lines <- function(phrases, width) {
  long <- screen_width(phrases) > width
  words <- strsplit(phrases[long], " ", fixed = TRUE)
  words <- unlist(replace(as.list(phrases), long, words))
  sizes <- screen_width(words) + 1L
  ends <- cumsum(sizes)
  # The last word of a line that starts with each word.
  last <- pmax(findInterval(ends - sizes + width + 1L, ends), seq_along(words))
  lines <- character()
  first <- 1L
  while (first <= length(words)) {
    lines[length(lines) + 1L] <- paste(words[first:last[first]], collapse = " ")
    first <- last[first] + 1L
  }
  lines
}

# Each element of `x` becomes a paragraph as wide as the console.
paragraphs <- function(x, breaks = " ") {
  unlist(wrap_lines(printable(as.character(x)), cli::console_width(), breaks))
}

shorten <- function(text, width) {
  long <- screen_width(text) > width
  replace(text, long, paste0(strtrim(text[long], width - 3L), "..."))
}

# Takes out the middle, since a condition's end says as much as its start.
elide <- function(text, width) {
  long <- which(screen_width(text) > width)
  ending <- vapply(strsplit(text[long], ""), function(chars) {
    kept <- rev(cumsum(screen_width(rev(chars)))) <= (width - 3L) %/% 2L
    paste(chars[kept], collapse = "")
  }, "")
  start <- shorten(text[long], width - (width - 3L) %/% 2L)
  replace(text, long, paste0(start, ending))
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
#' @param squeeze The names of the columns to elide where the console is too
#'   narrow for the table.
#' @return The lines, the header first.
#' @noRd
table_lines <- function(columns, left = character(), max_rows = Inf,
                        squeeze = character()) {
  rows <- length(columns[[1L]])
  shown <- seq_len(min(rows, max_rows))
  cells <- lapply(seq_along(columns), function(j) {
    printable(c(names(columns)[[j]], columns[[j]][shown]))
  })
  needed <- vapply(cells, function(x) max(screen_width(x)), 0L)
  widths <- squeezed_widths(needed, names(columns) %in% squeeze)
  right <- !names(columns) %in% left
  for (j in seq_along(cells)) {
    if (widths[[j]] < needed[[j]]) cells[[j]] <- elide(cells[[j]], widths[[j]])
    cells[[j]] <- pad(cells[[j]], widths[[j]], right[[j]])
  }
  lines <- sub(" +$", "", do.call(paste, c(cells, sep = "  ")), perl = TRUE)
  c(lines, more_line(rows - length(shown), "row"))
}

# The widest of the columns that may yield do so first, but not below `least`.
squeezed_widths <- function(widths, yields, least = 16L) {
  if (!any(widths[yields] > least)) {
    return(widths)
  }
  room <- cli::console_width() - sum(widths[!yields]) - 2L * length(widths) + 2L
  caps <- least:max(least, min(room, max(widths)))
  fits <- colSums(outer(widths[yields], caps, pmin)) <= room
  replace(widths, yields, pmin(widths[yields], max(least, caps[fits])))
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

# Rounding never makes a rare event impossible, or a likely one certain.
format_percent <- function(x, sign = FALSE) {
  text <- sprintf(if (sign) "%+.1f%%" else "%.1f%%", 100 * x)
  if (!sign) {
    text[text == "0.0%" & x > 1e-9] <- "<0.1%"
    text[text == "100.0%" & x < 1 - 1e-9] <- ">99.9%"
    text[text == "-0.0%"] <- "0.0%"
  }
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
  typical <- if (span > 0) stats::median(sizes) else sizes[[1L]]
  is_offset <- span > 1e-13 * typical && span < typical / 10
  scale <- if (is_offset) span * 10 else typical
  decimals <- max(0, digits - 1 - floor(log10(scale)))
  form <- if (decimals > 8 || max(sizes) >= 1e15) {
    sprintf(".%de", digits - 1 + floor(log10(typical / scale)))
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
