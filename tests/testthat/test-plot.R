flowers <- dtree(Species ~ ., iris, max_leaves = 3, prune = "none")

test_that("nodes hold variables and predictions, and edges conditions", {
  layout <- layout_on(flowers)
  expect_identical(
    labels_of(layout, "name"),
    c("Petal.Length", "setosa", "Petal.Width", "versicolor", "virginica")
  )
  expect_identical(
    labels_of(layout, "condition"),
    paste(c("\u2264", ">"), rep(c(2.45, 1.75), each = 2L))
  )
  expect_identical(labels_of(layout, "note", 4L), c("91%", "n = 54"))
  expect_true(all(levels(iris$Species) %in% labels_of(layout, "legend")))
})

test_that("every plot is invisible, and leaves settings and seed alone", {
  scores <- dt_evaluate(flowers, iris)
  plots <- list(
    list(flowers), list(flowers, "partition", data = iris),
    list(dt_complexity(flowers)), list(dt_importance(flowers)),
    list(dforest(mpg ~ ., mtcars, trees = 5, seed = 1)),
    list(dboost(mpg ~ ., mtcars, trees = 5)), list(scores), list(scores, "pr"),
    list(scores, "calibration"), list(scores, "confusion")
  )
  local_page()
  graphics::par(mar = c(4, 5, 3, 1), pty = "s", las = 2L, cex = 0.9)
  graphics::plot.new()
  set.seed(1)
  seed <- .Random.seed
  # Any plot sets its coordinates.
  settings <- setdiff(
    names(graphics::par(no.readonly = TRUE)), c("usr", "xaxp", "yaxp")
  )
  before <- graphics::par(settings)
  for (arguments in plots) {
    expect_invisible(do.call(plot, arguments))
    expect_equal(graphics::par(settings), before)
    expect_error(do.call(plot, c(arguments, main = 1)), class = "dtree_error")
    expect_equal(graphics::par(settings), before)
  }
  expect_identical(.Random.seed, seed)
})

test_that("each plot takes one panel of par(mfrow)", {
  local_page(10, 4)
  graphics::par(mfrow = c(1, 2))
  for (panel in 1:2) {
    layout <- plot(flowers)
    expect_equal(graphics::par("mfg")[2L], panel)
    expect_equal(c(layout$width, layout$height), c(5, 4))
  }
  for (panel in 1:2) {
    plot(dt_importance(flowers))
    expect_equal(graphics::par("mfg")[2L], panel)
  }
})

test_that("a recorded plot is laid out again for another device", {
  local_page(12, 9)
  grDevices::dev.control("enable")
  plot(flowers)
  recorded <- grDevices::recordPlot()
  direct <- drawn_text(plot(flowers), 3, 3)
  expect_gt(nrow(direct), 10L)
  expect_identical(drawn_text(grDevices::replayPlot(recorded), 3, 3), direct)
})

test_that("the layout says where the device put the text", {
  drawn <- drawn_text(labels <- plot(flowers, main = "Irises")$labels)
  plain <- !startsWith(labels$text, "\u2264")
  expect_identical(drawn$text[plain], labels$text[plain])
  expect_lt(max(abs(drawn$left - labels$left)[plain]), 0.02)
  expect_lt(max(abs(drawn$right - labels$right)), 0.02)
  expect_true(all(drawn$bottom > labels$bottom & drawn$top < labels$top))
})

test_that("depth and node choose the part to draw", {
  expect_identical(
    layout_on(flowers, depth = 1)$boxes$kind, c("split", "leaf", "stub")
  )
  expect_identical(layout_on(flowers, depth = 0)$boxes$kind, "stub")
  part <- layout_on(flowers, node = 3)
  expect_identical(part$boxes$node, 3:5)
  expect_identical(labels_of(part, "title"), "Node 3: Petal.Length > 2.45")
})

test_that("a row or a node number highlights a path", {
  path <- function(highlight) {
    which(layout_on(flowers, highlight = highlight)$boxes$highlighted)
  }
  expect_identical(path(iris[60L, ]), c(1L, 3L, 4L))
  expect_identical(path(5), c(1L, 3L, 5L))
  expect_identical(path(NULL), integer())
})

test_that("teaching mode shows impurity and counts", {
  layout <- layout_on(flowers, details = TRUE, numbers = TRUE)
  expect_identical(
    labels_of(layout, "note", 1L),
    c("node 1, n = 150, Gini = 0.667", "50 / 50 / 50")
  )
  expect_identical(
    labels_of(layout, "note", 4L),
    c("node 4", "n = 54", "Gini = 0.168", "0 / 49 / 5")
  )
})

test_that("teaching mode shows the test of a CHAID split", {
  fit <- dtree(tension ~ breaks, warpbreaks, algorithm = "chaid")
  p <- dt_splits(fit, warpbreaks)$p_value
  notes <- labels_of(layout_on(fit, details = TRUE), "note", 1L)
  expect_match(notes, paste("p =", signif(p, 2L)), fixed = TRUE, all = FALSE)
})

test_that("a folded regression subtree shows its value", {
  stub <- layout_on(dtree(mpg ~ ., mtcars), depth = 0)
  expect_identical(labels_of(stub, "note"), c("value 20.1", "n = 32"))
})

test_that("the route of missing values is marked where training met them", {
  expect_false(any(missing_route(flowers, NULL)))
  expect_identical(which(missing_route(flowers, TRUE)), 3:4)
  gaps <- data.frame(x = c(1:20, rep(NA, 5L)), y = 9 * (1:25 %in% 11:20))
  fit <- dtree(y ~ x, gaps)
  expect_identical(which(missing_route(fit, NULL)), 2L)
  expect_true("missing values" %in% labels_of(layout_on(fit), "legend"))
  plain <- layout_on(fit, missing = FALSE)
  expect_false("missing values" %in% labels_of(plain, "legend"))
})

test_that("a leaf's histogram holds its training rows", {
  data <- data.frame(x = rep(1:2, each = 4L), y = c(0, 0, 0, 1, 19, 20, 20, 20))
  fit <- dtree(y ~ x, data, counts = rep(2, 8L), prune = "none")
  subject <- plot_subject(fit, list(node = 1L))
  expect_equal(subject$limits, c(0, 20))
  expect_equal(subject$mass[2L, ], c(6, 2, numeric(18L)))
  expect_equal(subject$mass[3L, ], c(numeric(19L), 8))
})

test_that("bare roots and the trees of ensembles draw", {
  fits <- list(
    dtree(y ~ x, data.frame(x = 1, y = 5)),
    dtree(y ~ x, data.frame(x = 1:3, y = "a")),
    dt_tree(dforest(mpg ~ ., mtcars, trees = 2, seed = 1), 2),
    dt_tree(dforest(Species ~ ., iris, trees = 2, seed = 1), 2),
    dt_tree(dboost(Species ~ ., iris, trees = 2), 2)
  )
  for (fit in fits) {
    for (details in c(FALSE, TRUE)) {
      layout <- layout_on(fit, 14, 12, details = details)
      expect_identical(layout$boxes$node, dt_nodes(fit)$node)
      expect_identical(layout_faults(layout), character())
    }
  }
})

test_that("wrong arguments are named", {
  wrong <- function(pattern, ...) {
    expect_error(plot(flowers, ...), pattern, class = "dtree_error")
  }
  wrong("horizontal", horiz = TRUE)
  wrong("partition", type = "partitions")
  wrong("node", node = 6)
  wrong("depth", depth = -1)
  wrong("one row", highlight = iris)
  wrong("`highlight`", highlight = mtcars[1L, ])
  wrong("missing", missing = "yes")
  wrong("partition", data = iris)
  wrong("depth", type = "partition", data = iris, depth = 2)
})
