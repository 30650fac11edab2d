# Models and data for the tests of printouts, rules and explanations.

# As mixed_data(), in one frame with the response `y`.
gappy_frame <- function(seed, classes = 0, missing = 0.1, n = 150) {
  data <- mixed_data(seed, n, classes, missing) # nolint: object_usage_linter.
  cbind(data$x, y = data$y)
}

# A tree for each algorithm and each method for missing values.
every_tree <- function(data) {
  grow <- function(...) dtree(y ~ ., data, max_depth = 4, prune = "none", ...)
  trees <- list(
    learn = grow(), surrogate = grow(missing = "surrogate"),
    fractional = grow(missing = "fractional"),
    impute = grow(missing = "impute"),
    oblique = grow(algorithm = dt_cart(oblique = TRUE)),
    chaid = grow(algorithm = dt_chaid(alpha_merge = 0.3, alpha_split = 0.9)),
    chaid_surrogate = grow(algorithm = "chaid", missing = "surrogate"),
    shrunk = grow(shrink = 10), pruned = dtree(y ~ ., data),
    root = dtree(y ~ ., data, max_depth = 0),
    member = dt_tree(dforest(y ~ ., data, trees = 1, seed = 1))
  )
  if (is.factor(data$y)) {
    trees$c45 <- dtree(y ~ ., data, algorithm = "c45")
    trees$id3 <- grow(algorithm = "id3")
    trees$id3_learn <- grow(algorithm = "id3", missing = "learn")
  }
  trees
}

# New rows with more gaps, infinite values and a level that no tree has seen.
unruly_frame <- function(seed, classes = 0) {
  data <- gappy_frame(seed, classes, missing = 0.25)
  data$group <- replace(as.character(data$group), 1:15, "new")
  data$skewed[16:19] <- c(Inf, -Inf)
  data
}

ignoring_new_levels <- function(code) {
  suppressWarnings(code, classes = "dtree_warning")
}

# Each split takes one row off the rest.
chain_tree <- function(rows) {
  data <- data.frame(x = seq_len(rows) + 0.5, y = factor(seq_len(rows) %% 2))
  dtree(y ~ x, data, algorithm = "id3")
}

# Names and levels that would break code or a cli message if taken for either.
odd_frame <- function() {
  levels <- c("", "NA", "a, b", "{z}\n", "it's \"so\" \\", "%s")
  data <- data.frame(
    factor(rep(levels, 8), levels), rep(1:8 / 2, each = 6),
    y = rep(c(0, 4, 8, 0, 4, 8), 8) + rep(c(0, 1), each = 24)
  )
  stats::setNames(data, c("{x} `a`", "100% \"b\"", "y"))
}

odd_tree <- function(...) {
  suppressMessages(dtree(y ~ ., odd_frame(), prune = "none", ...))
}

rule_rows <- function(rules, data) {
  lapply(rules$expression, function(code) {
    rep_len(eval(str2lang(code), data, baseenv()), nrow(data))
  })
}

printed <- function(x, ...) {
  utils::capture.output(print(x, ...))
}
