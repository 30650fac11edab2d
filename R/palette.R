# The colours of every plot and of the DOT export.

plot_colours <- list(
  text = "#1A1D21", muted = "#59616B", line = "#9AA2AB", grid = "#E6E9EC",
  node = "#F3F4F6", paper = "#FFFFFF", accent = "#0072B2", path = "#1A1D21"
)

# Okabe and Ito's palette, then colours from Paul Tol's. Both stay distinct
# under the common kinds of colour blindness.
safe_colours <- c(
  "#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#F0E442",
  "#332288", "#999933", "#882255", "#88CCAA", "#777777"
)

#' A colour for each class or series
#'
#' @param n How many, a whole number.
#' @return A character vector of `"#RRGGBB"` colours.
#' @noRd
class_colours <- function(n) {
  if (n <= length(safe_colours)) {
    return(safe_colours[seq_len(n)])
  }
  # The golden angle keeps neighbours apart in hue, and lightness alternates.
  grDevices::hcl(
    h = 250 + 137.5 * (seq_len(n) - 1), c = 55, l = rep_len(c(45, 75, 60), n)
  )
}

#' Colours for numbers, from light (low) to dark (high)
#'
#' @param share Numbers between 0 and 1.
#' @return A character vector of `"#RRGGBB"` colours.
#' @noRd
value_colours <- function(share) {
  if (length(share) == 0L) {
    return(character())
  }
  ramp <- grDevices::colorRamp(
    c("#F2D56B", "#7CC596", "#2A9DB5", "#22599F", "#1F2A6B"),
    space = "Lab"
  )
  grDevices::rgb(ramp(pmin(pmax(share, 0), 1)), maxColorValue = 255)
}

#' Mix colours with white, as a ground for dark text
#'
#' @param colours A character vector of colours.
#' @param strength How much of each colour to keep, between 0 and 1.
#' @return A character vector of `"#RRGGBB"` colours.
#' @noRd
tint <- function(colours, strength = 0.2) {
  ink <- 255 - t(grDevices::col2rgb(colours))
  grDevices::rgb(255 - ink * strength, maxColorValue = 255)
}

#' Where numbers lie between two limits
#'
#' @param x Numbers.
#' @param limits The two numbers that map to 0 and 1.
#' @return Numbers; 0.5 when the limits are equal.
#' @noRd
share_of_range <- function(x, limits = range(x)) {
  # Halves, so that the width of a range of huge numbers does not overflow.
  width <- limits[2L] / 2 - limits[1L] / 2
  if (width > 0) (x / 2 - limits[1L] / 2) / width else rep(0.5, length(x))
}

#' The colour of each node's prediction
#'
#' @param predictions A factor or numbers, from [node_predictions()].
#' @return A colour per node, for its outline; its [tint()] is the fill.
#' @noRd
prediction_colours <- function(predictions) {
  if (is.factor(predictions)) {
    class_colours(nlevels(predictions))[as.integer(predictions)]
  } else {
    value_colours(share_of_range(predictions))
  }
}
