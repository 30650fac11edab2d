# Numbers and predictors' values as text, the same under any `OutDec`, `scipen`
# or locale.

#' @param digits Significant digits. Whole digits are never rounded away below
#'   1e15.
#' @noRd
format_number <- function(x, digits = 4) {
  x <- as.double(x) + 0
  text <- sprintf(sprintf("%%.%dg", digits), x)
  long <- which(abs(x) >= 10^digits - 1)
  whole <- floor(log10(abs(x[long]) + 0.5)) + 1
  whole[whole > 15] <- 0
  text[long] <- sprintf("%.*g", as.integer(pmax.int(digits, whole)), x[long])
  sub(",", ".", text, fixed = TRUE)
}

#' The shortest text that reads back as the same double
#' @noRd
format_exact <- function(x) {
  x <- as.double(x)
  text <- format_number(x, 17L)
  at <- which(is.finite(x) & x != 0)
  for (digits in 15:16) {
    short <- format_number(x[at], digits)
    fits <- parse_number(short) == x[at] & rounds_back(x[at], digits)
    text[at[fits]] <- short[fits]
    at <- at[!fits]
  }
  text
}

# Whether `x` rounded to `digits` is clearly nearer to `x` than to any other
# double. Reading it back is not proof: R's parser and a C compiler's can round
# a near tie differently.
rounds_back <- function(x, digits) {
  x <- abs(x)
  long <- sprintf("%.24e", x)
  lead <- as.double(paste0(substr(long, 1L, 1L), substr(long, 3L, 10L))) / 1e8
  rest <- as.double(substr(long, digits + 2L, digits + 7L)) / 1e6
  error <- pmin(rest, 1 - rest) * 10^(1 - digits) / lead
  power <- 2^pmin(floor(log2(x)), 1023)
  power <- ifelse(power >= x, power / 2, power)
  error < 0.98 * 2^-53 * (power / x)
}

#' A cut as text
#'
#' @param variable Predictor indices; `NA` for a plain number.
#' @param low,high The training values on either side. The text stands for a
#'   value from `low` up to, but not including, `high`.
#' @noRd
format_cut <- function(schema, variable, cut, low, high) {
  predictors <- schema$predictors
  variable <- rep_len(as.integer(variable), length(cut))
  low <- rep_len(low, length(cut))
  high <- rep_len(high, length(cut))
  text <- format_between(cut, low, high)
  is_special <- is.finite(cut) & !is.na(variable) &
    (!predictors$plain[variable] | lengths(predictors$labels)[variable] > 0L)
  for (at in split(which(is_special), variable[is_special])) {
    j <- variable[[at[[1L]]]]
    levels <- predictors$levels[[j]]
    text[at] <- switch(predictors$class[[j]],
      factor = levels[pmax(1, pmin(floor(cut[at]), length(levels)))],
      Date = format_day(day_cut(cut[at], low[at], high[at])),
      POSIXct = format_time(time_cut(cut[at], low[at]), predictors$unit[[j]]),
      difftime = paste(text[at], predictors$unit[[j]]),
      label_cut(text[at], low[at], high[at], predictors$labels[[j]])
    )
  }
  text
}

format_between <- function(cut, low, high) {
  text <- character(length(cut))
  at <- seq_along(cut)
  for (digits in 4:14) {
    short <- format_number(cut[at], digits)
    shown <- parse_number(short)
    fits <- shown == cut[at] | shown >= low[at] & shown < high[at]
    fits <- fits | is.na(fits)
    text[at[fits]] <- short[fits]
    at <- at[!fits]
    if (length(at) == 0L) {
      return(text)
    }
  }
  replace(text, at, format_exact(cut[at]))
}

day_cut <- function(cut, low, high) {
  ifelse((floor(cut) < low & low < high) %in% TRUE, cut, floor(cut))
}

time_cut <- function(cut, low) {
  ifelse((floor(cut) < low) %in% TRUE, cut, floor(cut))
}

# "1.5 (male | female)": the labels of the codes on either side.
label_cut <- function(text, low, high, labels) {
  below <- names(labels)[match(low, labels)]
  above <- names(labels)[match(high, labels)]
  at <- which(!is.na(below) | !is.na(above))
  side <- function(label, code) ifelse(is.na(label), format_number(code), label)
  other <- ifelse(low[at] < high[at], paste(" |", side(above, high)[at]), "")
  text[at] <- paste0(text[at], " (", side(below, low)[at], other, ")")
  text
}

#' Engine-side values of one predictor as text
#' @noRd
format_values <- function(schema, variable, x) {
  predictors <- schema$predictors
  levels <- predictors$levels[[variable]]
  labels <- predictors$labels[[variable]]
  unit <- predictors$unit[[variable]]
  x <- bare_values(x)
  text <- switch(if (is.null(levels)) predictors$class[[variable]] else "level",
    level = levels[x],
    Date = format_day(x),
    POSIXct = format_time(x, unit),
    difftime = paste(format_number(x, 7L), unit),
    format_number(x, 7L)
  )
  if (!is.null(labels)) {
    label <- names(labels)[match(if (is.null(levels)) x else text, labels)]
    text <- ifelse(is.na(label), text, paste0(text, " (", label, ")"))
  }
  replace(text, is.na(x), NA_character_)
}

format_day <- function(days) {
  text <- format_time(days * 86400, "UTC")
  sub("( 00:00:00)? UTC$", "", text)
}

format_time <- function(seconds, zone) {
  micro <- round(seconds * 1e6 - floor(seconds) * 1e6)
  time <- .POSIXct(ifelse(is.finite(seconds), floor(seconds), NA), zone)
  fraction <- sub("\\.?0*$", "", sprintf(".%06.0f", pmin(micro, 999999)))
  clock <- format(time, "%Y-%m-%d %H:%M:%S")
  text <- paste0(clock, fraction, format(time, " %Z"))
  ifelse(is.na(clock), format_number(seconds), text)
}

# The first few of some values, quoted, for a message.
quote_some <- function(text, count = 5L) {
  shown <- encodeString(utils::head(text, count), quote = "\"")
  more <- length(text) - count
  paste0(toString(shown), if (more > 0L) paste0(" and ", more, " more"))
}

# Lines of users' text as cli bullets, with their braces escaped.
text_bullets <- function(lines, count = 10L) {
  if (length(lines) > count) {
    lines <- c(lines[seq_len(count)], paste(length(lines) - count, "more"))
  }
  stats::setNames(escape_braces(lines), rep.int("*", length(lines)))
}

escape_braces <- function(text) {
  gsub("([{}])", "\\1\\1", text)
}
