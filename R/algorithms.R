# The four algorithms: their own options, their defaults, and what they allow.

default_confidence <- 0.25

# The first criterion for each kind of response is the default.
algorithms <- list(
  cart = list(
    classes = c("gini", "entropy", "gain_ratio"), number = c("mse", "mae"),
    prune = "cv", missing = "learn", min_split = 6, min_leaf = 3
  ),
  c45 = list(
    classes = c("gain_ratio", "entropy"),
    prune = "pessimistic", missing = "fractional", min_split = 4, min_leaf = 2
  ),
  id3 = list(
    classes = c("entropy", "gain_ratio", "gini"),
    prune = "none", missing = "fractional", min_split = 2, min_leaf = 1
  ),
  chaid = list(
    classes = character(), number = character(),
    prune = "none", missing = "learn", max_depth = 3, bins = 10
  )
)

most_chaid_levels <- 2000L

#' Algorithms and their own options
#'
#' Give one of these as the `algorithm` of [dtree()], as you give [stats::glm()]
#' a family. The name alone, such as `"c45"`, stands for its defaults.
#'
#' | Default | CART | C4.5 | ID3 | CHAID |
#' |---|---|---|---|---|
#' | Split of a factor | two sets | each level | each level | merged groups |
#' | Split of a number | a cut | a cut | a cut | merged bins |
#' | `criterion` | gini, mse | gain_ratio | entropy | chi-square, F |
#' | `prune` | cv | pessimistic | none | none |
#' | `missing` | learn | fractional | fractional | learn |
#' | `min_split`, `min_leaf` | 6, 3 | 4, 2 | 2, 1 | 100, 50 |
#'
#' C4.5 and ID3 need classes. Under C4.5, `min_leaf` binds two branches, not
#' all. Below 1,000 rows, CHAID's size limits are a tenth and a twentieth of the
#' rows. CHAID also defaults to `max_depth = 3` and `bins = 10`.
#' `vignette("methods")` defines each algorithm.
#'
#' @param oblique A flag. If `TRUE`, a split may test a linear combination of up
#'   to five numeric predictors, where that beats the best plain split.
#' @param confidence A number between 0 and 1. Smaller values prune more.
#' @param raise A flag: whether pessimistic pruning may replace a node by its
#'   largest branch.
#' @param alpha_merge A number between 0 and 1. Categories merge while their
#'   p-value is above it.
#' @param alpha_split A number between 0 and 1. A node splits if the best
#'   Bonferroni-adjusted p-value is at most this.
#' @param exhaustive A flag. If `TRUE`, categories merge down to two groups and
#'   the most significant stage is kept.
#' @param statistic `"pearson"` or `"likelihood_ratio"`: the test for classes. A
#'   numeric response gets the F test.
#' @return A list of class `dt_algorithm`.
#' @examples
#' dtree(play ~ ., data = weather, algorithm = "id3")
#' dtree(Species ~ ., data = iris, algorithm = dt_c45(confidence = 0.1))
#' dtree(Survived ~ .,
#'   data = as.data.frame(Titanic), counts = Freq,
#'   algorithm = dt_chaid(exhaustive = TRUE)
#' )
#' @name dtree-algorithms
NULL

#' @rdname dtree-algorithms
#' @export
dt_cart <- function(oblique = FALSE) {
  new_algorithm("cart", oblique = check_flag(oblique, "oblique"))
}

#' @rdname dtree-algorithms
#' @export
dt_c45 <- function(confidence = 0.25, raise = TRUE) {
  new_algorithm("c45",
    confidence = check_number(confidence, "confidence", 0, 1, open = TRUE),
    raise = check_flag(raise, "raise")
  )
}

#' @rdname dtree-algorithms
#' @export
dt_id3 <- function() {
  new_algorithm("id3")
}

#' @rdname dtree-algorithms
#' @export
dt_chaid <- function(alpha_merge = 0.05, alpha_split = 0.05, exhaustive = FALSE,
                     statistic = "pearson") {
  new_algorithm("chaid",
    alpha_merge = check_number(alpha_merge, "alpha_merge", 0, 1),
    alpha_split = check_number(alpha_split, "alpha_split", 0, 1),
    exhaustive = check_flag(exhaustive, "exhaustive"),
    statistic = check_choice(
      statistic, c("pearson", "likelihood_ratio"), "statistic"
    )
  )
}

new_algorithm <- function(name, ...) {
  `class<-`(list(name = name, ...), "dt_algorithm")
}

#' @export
format.dt_algorithm <- function(x, ...) {
  options <- vapply(unclass(x)[-1L], deparse, "")
  arguments <- paste(names(options), options, sep = " = ", collapse = ", ")
  paste0("dt_", x$name, "(", arguments, ")")
}

#' @export
print.dt_algorithm <- function(x, ...) {
  writeLines(format(x))
  invisible(x)
}

#' @param x A name, a function such as `dt_c45`, or its value.
#' @return A `dt_algorithm`, checked afresh.
#' @noRd
check_algorithm <- function(x) {
  makers <- list(cart = dt_cart, c45 = dt_c45, id3 = dt_id3, chaid = dt_chaid)
  if (is.function(x) && any(vapply(makers, identical, NA, x))) {
    return(x())
  }
  if (inherits(x, "dt_algorithm")) {
    name <- check_choice(x$name, names(makers), "algorithm")
    return(do.call(makers[[name]], unclass(x)[-1L]))
  }
  makers[[check_choice(x, names(makers), "algorithm")]]()
}
