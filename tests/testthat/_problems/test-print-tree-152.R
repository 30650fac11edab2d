# Extracted from test-print-tree.R:152

# setup ------------------------------------------------------------------------
library(testthat)
test_env <- simulate_test_env(package = "dtree", path = "..")
attach(test_env, warn.conflicts = FALSE)

# test -------------------------------------------------------------------------
fit <- dtree(Species ~ ., iris)
expect_output(expect_identical(expect_invisible(print(fit)), fit))
expect_error(print(fit, maxdepth = 1), "max_depth", class = "dtree_error")
expect_error(print(fit, node = 99), "node", class = "dtree_error")
expect_error(print(fit, max_leaves = 0), "max_leaves", class = "dtree_error")
expect_error(print(fit, digits = "a"), "digits", class = "dtree_error")
