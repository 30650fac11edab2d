# Two classes that the predictors say nothing about.
noise_classes <- function(n, seed) {
  set.seed(seed)
  data.frame(
    y = factor(sample(rep_len(c("a", "b"), n))),
    matrix(stats::runif(n * 5), n),
    g = factor(sample(letters, n, replace = TRUE))
  )
}

# A model of each kind, small enough to refit many times.
small_models <- function(formula, data) {
  list(
    tree = dtree(formula, data),
    forest = dforest(formula, data, trees = 15, seed = 1),
    boosting = dboost(formula, data, trees = 15)
  )
}

# Draws on a device that writes nothing, and returns the plot's value.
draw_nowhere <- function(code) {
  grDevices::pdf(NULL)
  on.exit(grDevices::dev.off())
  code
}

# Other processes can load only an installed package.
skip_if_not_built <- function() {
  built <- file.path(getNamespaceInfo("dtree", "path"), "Meta", "package.rds")
  testthat::skip_if_not(file.exists(built), "dtree is not installed")
}
