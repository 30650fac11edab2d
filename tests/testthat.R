library(testthat)
library(dtree)

test_check("dtree")
