test_that("numbers read back as themselves", {
  set.seed(1)
  x <- c(rnorm(5000L) * 10^runif(5000L, -320, 307), runif(1000L), -Inf, 0)
  expect_identical(eval(str2lang(r_vector(r_number(x)))), x)
  expect_identical(r_number(c(0.1, 2.45, 3L)), c("0.1", "2.45", "3"))
})

test_that("strings read back as themselves", {
  x <- c("\"", "\\", "a\nb", "\001", "\u202e", "\u597d", "\U1F332", "", NA)
  expect_identical(eval(str2lang(r_vector(r_string(x)))), x)
})

test_that("conditions select exactly the rows that take each edge", {
  rows <- mixed_rows(200L, 1L)
  for (missing in c("learn", "surrogate", "impute")) {
    fit <- suppressMessages(
      dtree(mixed_formula("amount"), rows, prune = "none", missing = missing)
    )
    new <- probing_rows(fit)
    leaf <- suppressWarnings(predict(fit, new, type = "node"))
    nodes <- tree_nodes(fit$tree)
    conditions <- r_branch_conditions(fit)
    reaches <- function(node) leaf >= node & leaf <= nodes$last[node]
    below_root <- seq_along(conditions)[-1L]
    found <- lapply(below_root, function(node) {
      reaches(nodes$parent[node]) & eval(str2lang(conditions[node]), new)
    })
    expect_identical(found, lapply(below_root, reaches))
  }
})
