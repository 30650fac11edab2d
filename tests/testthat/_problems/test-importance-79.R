# Extracted from test-importance.R:79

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
grid <- expand.grid(a = 1:15, b = 1:15, same = 1)
fit <- dtree(
    I(a + b > 15) ~ ., grid,
    algorithm = dt_cart(oblique = TRUE), max_depth = 1
  )
expect_equal(dt_importance(fit)$importance, c(0.5, 0.5, 0))
