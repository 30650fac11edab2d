#' Entropy and the Gini index
#'
#' The impurity of a set of class labels, from the same code that grows trees.
#' With class shares \eqn{p_k}, the entropy is \eqn{-\sum p_k \log_2 p_k} bits
#' and the Gini index is \eqn{1 - \sum p_k^2}.
#'
#' @param y A vector of labels, of which missing ones are left out; or a
#'   [table()] of their counts. Numbers are labels too.
#' @param weights Numbers: a weight or count for each element of `y`.
#' @return A number.
#' @seealso [dt_splits()] for the gain of every split.
#' @examples
#' dt_entropy(weather$play)
#' dt_gini(weather$play)
#' dt_entropy(c("yes", "no"), weights = c(9, 5))
#' @export
dt_entropy <- function(y, weights = NULL) {
  class_impurity(label_totals(y, weights), entropy = TRUE)
}

#' @rdname dt_entropy
#' @export
dt_gini <- function(y, weights = NULL) {
  class_impurity(label_totals(y, weights), entropy = FALSE)
}

label_totals <- function(y, weights) {
  if (inherits(y, "table") && is.null(weights)) {
    weights <- as.double(y)
    y <- seq_along(weights)
  }
  if (!is.atomic(y) || NCOL(y) != 1L) {
    stop_argument(
      "{.arg y} must be a vector of labels, not {describe_value(y)}."
    )
  }
  weights <- row_amounts(weights, length(y), "weights")
  rows <- without_zeros(which(!is.na(y)), weights)
  if (length(rows) == 0L) {
    stop_argument("{.arg y} has no labels to count.")
  }
  code <- match(y[rows], unique(y[rows]))
  weights <- training_amounts(weights, rows, "weights")
  matrix(as.double(total_by_code(code, weights, max(code))))
}
