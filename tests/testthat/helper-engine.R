# Seeded data and tree summaries for the tests of the engine.

# Predictors `x`, response `y` and weights `w`. No classes means regression.
mixed_data <- function(seed, n = 60, classes = 0, missing = 0,
                       weighted = FALSE, factors = TRUE) {
  withr::local_seed(seed)
  draw <- function(levels) sample(rep_len(levels, n))
  x <- data.frame(
    smooth = runif(n), skewed = rexp(n)^3, tied = draw(1:6),
    grade = ordered(draw(1:4)), group = factor(draw(letters[1:4]))
  )
  y <- 2 * x$smooth + (x$skewed > 0.5) + (x$tied %in% 2:3) +
    as.integer(x$grade) / 4 + (x$group %in% c("a", "c")) + rnorm(n, sd = 0.7)
  if (classes > 0) {
    y <- cut(rank(y), classes, labels = LETTERS[seq_len(classes)])
  }
  x[] <- lapply(x, function(column) replace(column, runif(n) < missing, NA))
  if (!factors) x$group <- NULL
  list(x = x, y = y, w = if (weighted) runif(n, 0.2, 3))
}

some_rows <- function(data, rows) {
  list(x = data$x[rows, , drop = FALSE], y = data$y[rows], w = data$w[rows])
}

# Scaled to mean 1, as a tree reports them.
engine_weights <- function(data) {
  if (is.null(data$w)) rep(1, length(data$y)) else data$w / mean(data$w)
}

engine_fit <- function(data, ..., learner = dtree) {
  rlang::inject(learner(data$x, data$y, weights = !!data$w, !!!list(...)))
}

engine_grow <- function(data, ...) {
  engine_fit(data, prune = "none", ...)
}

# Class probabilities or numbers, as a bare matrix with a row per row of `x`.
engine_values <- function(fit, x) {
  type <- if (is.null(model_classes(fit))) "response" else "prob"
  matrix(predict(fit, x, type = type), nrow(x))
}

engine_leaves <- function(fit) {
  sum(tree_nodes(fit$tree)$leaf)
}

# The predictor of each split node, depth first.
engine_variables <- function(fit) {
  nodes <- tree_nodes(fit$tree)
  variables <- tree_splits(fit$tree)$variable[nodes$split[!nodes$leaf]]
  fit$schema$predictors$name[variables]
}

# Equal for two labellings of the rows exactly when they group them alike.
as_partition <- function(labels) {
  match(labels, unique(labels))
}

expect_same_flat_tree <- function(actual, expected, info = NULL) {
  view <- function(tree) c(tree_nodes(tree), tree_splits(tree))
  testthat::expect_equal(view(actual), view(expected), info = info)
}
