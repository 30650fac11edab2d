# Extracted from test-nodes.R:28

# setup ------------------------------------------------------------------------
library(testthat)
test_env <- simulate_test_env(package = "dtree", path = "..")
attach(test_env, warn.conflicts = FALSE)

# test -------------------------------------------------------------------------
for (classes in c(0, 3)) {
    data <- gappy_frame(3, classes)
    whole <- stats::na.omit(data)
    for (fit in every_tree(data)) {
      nodes <- dt_nodes(fit)
      below <- rowsum(nodes$n[-1], nodes$parent[-1])
      expect_equal(c(below), nodes$n[!nodes$leaf])
      expect_identical(is.na(nodes$stop), !nodes$leaf)
      expect_identical(is.na(nodes$variable), nodes$leaf)
      if (fit$settings$missing != "fractional") {
        leaf <- predict(fit, whole, type = "node")
        expect_equal(nodes$prediction[leaf], predict(fit, whole))
      }
    }
  }
