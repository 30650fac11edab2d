test_that("a tree folds only when it must, and less on a larger page", {
  fit <- dtree(class ~ ., awkward_data(), max_leaves = 60, prune = "none")
  small <- layout_on(fit, 5, 4)
  stubs <- small$boxes[small$boxes$kind == "stub", ]
  expect_gt(nrow(stubs), 0L)
  expect_identical(
    labels_of(small, "name", stubs$node), paste(stubs$leaves, "leaves")
  )
  expect_gt(nrow(layout_on(fit, 8, 6)$boxes), nrow(small$boxes))
  expect_identical(layout_on(fit, 40, 30)$boxes$node, dt_nodes(fit)$node)
})

test_that("30 leaves fit unfolded on an ordinary page", {
  skip_if_not_installed("MASS")
  fit <- dtree(medv ~ ., MASS::Boston, max_leaves = 30, prune = "none")
  expect_equal(sum(layout_on(fit, 10, 7)$boxes$kind == "leaf"), 30)
})

test_that("what changes the prediction least folds first", {
  # The smaller half of the rows holds nearly all of the variation.
  y <- c((1:192) / 1000, 100 + 1:32)
  fit <- dtree(y ~ x, data.frame(x = seq_along(y), y), prune = "none")
  boxes <- layout_on(fit, 4, 4)$boxes
  expect_identical(boxes$kind[boxes$n == 192], "stub")
  expect_identical(boxes$kind[boxes$n == 32], "split")
})

test_that("the longest run that fits is found in few attempts", {
  for (fitting in c(0L, 1L, 2L, 77L, 1000L)) {
    attempts <- 0L
    run <- longest_run(1:1000, function(steps) {
      attempts <<- attempts + 1L
      if (length(steps) <= fitting) steps
    })
    expect_identical(run$length, fitting)
    expect_length(run$plan, fitting)
    expect_lte(attempts, 2 * log2(fitting + 1) + 2)
  }
})

test_that("a very wide split keeps its largest branches", {
  fit <- dtree(class ~ state, awkward_data(), algorithm = "id3")
  layout <- layout_on(fit)
  shown <- layout$boxes$node[layout$boxes$kind == "leaf"]
  n <- dt_nodes(fit)$n
  expect_gte(min(n[shown]), max(n[-c(1L, shown)]))
  expect_identical(
    labels_of(layout, "condition", 1L), sprintf("+%d more", 50L - length(shown))
  )
})

test_that("a highlighted path is the last thing to fold", {
  data <- awkward_data()
  fit <- dtree(class ~ ., data, max_depth = 6, prune = "none")
  leaves <- predict(fit, data, type = "node")
  row <- which(!leaves %in% layout_on(fit, 5, 7)$boxes$node)[1L]
  boxes <- layout_on(fit, 5, 7, highlight = data[row, ])$boxes
  expect_equal(max(boxes$node[boxes$highlighted]), leaves[[row]])
})

test_that("a chain thousands deep draws, at its top and at its end", {
  chain <- data.frame(x = 1:3000, y = factor(1:3000 %% 2L))
  fit <- dtree(y ~ x, chain, prune = "none", min_split = 2, min_leaf = 1)
  nodes <- dt_nodes(fit)
  expect_gt(max(nodes$depth), 2000)
  expect_identical(layout_faults(layout_on(fit)), character())
  deep <- nodes$parent[which.max(nodes$depth)]
  expect_equal(nrow(layout_on(fit, node = deep)$boxes), 3)
})

test_that("10,000 leaves fold to a page", {
  data <- data.frame(x = 1:10000, y = sqrt(1:10000))
  fit <- dtree(y ~ x, data, prune = "none", min_split = 2, min_leaf = 1)
  layout <- layout_on(fit)
  expect_equal(layout$boxes$leaves[1L], 10000)
  expect_identical(layout_faults(layout), character())
})

test_that("a figure with no room for a node is an error", {
  fit <- dtree(Species ~ ., iris)
  expect_error(layout_on(fit, 0.3, 0.3), class = "dtree_error_device")
})
