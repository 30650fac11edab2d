awkward <- awkward_data()
pages <- list(c(3, 2.5), c(7, 5), c(10, 7), c(4, 11), c(24, 12))

test_that("nothing overlaps or is clipped, from 1 to 200 leaves", {
  for (leaves in c(1, 2, 3, 7, 15, 30, 80, 200)) {
    for (formula in c(class ~ ., amount ~ .)) {
      fit <- dtree(formula, awkward, max_leaves = leaves, prune = "none")
      expect_equal(sum(dt_nodes(fit)$leaf), leaves)
      for (page in pages) expect_clean(fit, page)
    }
  }
})

test_that("nothing overlaps or is clipped under any option", {
  options <- list(
    list(horizontal = TRUE), list(details = TRUE, numbers = TRUE),
    list(highlight = awkward[7L, ], missing = TRUE),
    list(node = 2, main = strrep("A long title ", 12L)),
    list(max_levels = Inf, legend = FALSE),
    list(size = 11, depth = 3, horizontal = TRUE, details = TRUE)
  )
  fits <- list(
    dtree(class ~ ., awkward, max_leaves = 40, prune = "none"),
    dtree(amount ~ ., awkward, max_leaves = 5, prune = "none"),
    dtree(class ~ ., awkward, algorithm = "id3", max_depth = 2)
  )
  for (fit in fits) {
    for (chosen in options) {
      for (page in pages[2:4]) do.call(expect_clean, c(list(fit, page), chosen))
    }
  }
})

test_that("many classes and oblique splits fit", {
  many <- dtree(state ~ ., awkward, max_leaves = 12, prune = "none")
  oblique <- dtree(
    Species ~ ., iris,
    algorithm = dt_cart(oblique = TRUE), prune = "none"
  )
  for (page in pages) {
    expect_clean(many, page)
    expect_clean(oblique, page)
  }
  expect_match(labels_of(layout_on(many, 5, 4), "legend"), "more", all = FALSE)
})

test_that("branches run in order, and children lie beyond their parents", {
  fit <- dtree(mpg ~ ., mtcars, prune = "none")
  nodes <- dt_nodes(fit)[-1L, ]
  in_order <- function(at) !any(tapply(at[-1L], nodes$parent, is.unsorted))
  down <- layout_on(fit, 12, 9)$boxes
  expect_true(in_order(down$left + down$right))
  expect_true(all(down$top[-1L] < down$bottom[nodes$parent]))
  across <- layout_on(fit, 12, 9, horizontal = TRUE)$boxes
  expect_true(in_order(-across$top - across$bottom))
  expect_true(all(across$left[-1L] > across$right[nodes$parent]))
})

test_that("a small subtree tucks in above a wide neighbour", {
  packed <- pack_across(c(NA, 1L, 1L, 3L, 3L), list(1, 1, 1, 5, 5))
  expect_equal(packed$centre, c(9, 8, 10, 5, 15))
  expect_equal(packed$extent, 20)
})
