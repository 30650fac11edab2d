#' Limits on the size of data
#'
#' Data past one of these limits get an error of class `dtree_error_limit`
#' before any tree is grown.
#'
#' | What | Limit |
#' |---|---|
#' | Rows | 1,000,000,000 |
#' | Sum of `counts` | 2,000,000,000 |
#' | Predictors | 1,000,000 |
#' | Levels of one predictor | 1,000,000 (CHAID: 2,000) |
#' | Classes | 1,000 |
#' | Depth | none |
#' | `bins` | 255, or `Inf` for the exact search |
#' | A numeric response's largest magnitude | 1e-100 to 1e100, or zero |
#'
#' The last keeps sums of squares within the range of a double. Predictors may
#' have any magnitude.
#'
#' @section Many levels:
#' A binary split of a factor is the best of all subsets of its levels for two
#' classes or squared error. With more classes that holds up to 12 levels in the
#' node. Past 12, the levels are ordered along the first principal component of
#' their class shares, cut at the best place, and then moved one at a time while
#' that helps.
#'
#' @section Memory:
#' A tree stores a probability for each class at each node, and prediction of
#' probabilities one for each row. Boosting grows a tree for each class in each
#' round.
#'
#' A fit that cannot get the memory it needs stops with an error of class
#' `dtree_error_memory`, and frees what it held. Some systems end a process
#' instead of refusing it memory; `options(dtree.memory_limit = bytes)` makes
#' the engine stop first.
#'
#' @name dtree-limits
#' @seealso [dtree-data] for what each kind of column means.
#' @examples
#' many <- data.frame(y = factor(1:1001), x = 1:1001)
#' try(dtree(y ~ x, data = many))
NULL

size_limits <- c(
  rows = 1e9, counts = 2e9, predictors = 1e6, levels = 1e6, classes = 1000
)

response_magnitudes <- c(1e-100, 1e100)

#' @param what A name in `size_limits`.
#' @param name The argument or column that is too large.
#' @noRd
check_limit <- function(size, what, name) {
  if (size > size_limits[[what]]) {
    stop_dtree(
      c(
        "{.var {name}} has {with_commas(size)} {what}, but the limit is
         {with_commas(size_limits[[what]])}.",
        i = "See {.code help(\"dtree-limits\")}."
      ),
      "dtree_error_limit"
    )
  }
}

check_magnitude <- function(y, name) {
  largest <- max(max(y), -min(y))
  if (is.infinite(largest)) {
    stop_data(c(
      "The response {.var {name}} has infinite values.",
      i = "Set them to {.code NA} to leave those rows out."
    ))
  }
  too_small <- largest > 0 && largest < response_magnitudes[[1L]]
  if (too_small || largest > response_magnitudes[[2L]]) {
    stop_dtree(
      c(
        "The largest magnitude in the response {.var {name}} is
         {format_number(largest)}, but must be from 1e-100 to 1e100.",
        i = "Rescale it."
      ),
      "dtree_error_limit"
    )
  }
}

with_commas <- function(x) {
  formatC(x, format = "f", digits = 0L, big.mark = ",", decimal.mark = ".")
}
