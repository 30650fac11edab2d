# Extracted from test-importance.R:70

# setup ------------------------------------------------------------------------
library(testthat)
test_env <- simulate_test_env(package = "dtree", path = "..")
attach(test_env, warn.conflicts = FALSE)

# prequel ----------------------------------------------------------------------
by_variable <- function(importance, names) {
  importance$importance[match(names, importance$variable)]
}
naive_node_gains <- function(fit, data, y) {
  steps <- dt_explain(fit, data)
  squares <- c(tapply(y[steps$row], steps$node, function(y) {
    sum((y - mean(y))^2)
  }))
  parent <- dt_nodes(fit)$parent
  vapply(seq_along(parent), function(node) {
    squares[[node]] - sum(squares[parent %in% node])
  }, 0)
}
credit <- function(amounts, variables, names) {
  vapply(names, function(name) sum(amounts[variables %in% name]), 0,
    USE.NAMES = FALSE
  )
}

# test -------------------------------------------------------------------------
data <- gappy_frame(42, classes = 3)
fits <- c(every_tree(data), list(boosted = dboost(y ~ ., data, trees = 3)))
totals <- vapply(fits, function(fit) sum(dt_importance(fit)$importance), 0)
expect_equal(unname(totals), as.double(names(fits) != "root"))
