# Extracted from test-export.R:26

# setup ------------------------------------------------------------------------
library(testthat)
test_env <- simulate_test_env(package = "dtree", path = "..")
attach(test_env, warn.conflicts = FALSE)

# prequel ----------------------------------------------------------------------
fit <- dtree(Species ~ ., data = iris)

# test -------------------------------------------------------------------------
forest <- dforest(mpg ~ ., data = mtcars, trees = 2, seed = 1)
export_all <- function() {
    c(
      vapply(c("sql", "c", "r"), dt_export, "", fit = forest),
      dt_export(fit, "dot")
    )
  }
usual <- export_all()
old <- options(OutDec = ",", scipen = -9, digits = 3)
on.exit(options(old))
expect_identical(export_all(), usual)
