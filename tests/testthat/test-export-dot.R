# Draws a tree with Graphviz, and returns its nodes' and edges' lines of text.
draw_dot <- function(fit) {
  skip_if(!nzchar(Sys.which("dot")), "No Graphviz")
  svg <- run_command("dot", "-Tsvg", dt_export(fit, "dot"))
  expect_false(any(grepl("^(Warning|Error)", svg)))
  is_title <- startsWith(svg, "<title>")
  text <- gsub("<[^>]*>", "", svg)
  found <- gregexpr("&#[0-9]+;", text)
  regmatches(text, found) <- lapply(regmatches(text, found), function(codes) {
    intToUtf8(as.integer(gsub("\\D", "", codes)), TRUE)
  })
  marks <- c(lt = "<", gt = ">", quot = "\"", amp = "&")
  for (name in names(marks)) {
    text <- gsub(paste0("&", name, ";"), marks[[name]], text, fixed = TRUE)
  }
  text <- trimws(gsub("\u00a0", " ", text))
  at <- startsWith(svg, "<text")
  split(text[at], factor(cumsum(is_title), labels = c("", text[is_title]))[at])
}

test_that("the graph has each node and edge, numbered as in dt_nodes()", {
  for (algorithm in list("cart", "c45", "id3", "chaid", dt_cart(TRUE))) {
    fit <- dtree(Species ~ ., data = iris, algorithm = algorithm)
    drawn <- draw_dot(fit)
    nodes <- dt_nodes(fit)
    edges <- paste0(nodes$parent, "->", nodes$node)[-1L]
    expect_setequal(names(drawn), c("", "tree", nodes$node, edges))
    leaves <- nodes[nodes$leaf, ]
    expect_identical(
      unname(drawn[as.character(leaves$node)]),
      unname(Map(c, as.character(leaves$prediction), paste("n =", leaves$n)))
    )
    expect_identical(drawn$tree, c("Species", levels(iris$Species)))
  }
})

test_that("edges show cuts and the route of missing values", {
  rows <- data.frame(x = rep(c(1, 2, NA), 9L), y = rep(c(10, 20, 20), 9L))
  drawn <- draw_dot(dtree(y ~ x, data = rows))
  expect_identical(drawn[["1"]], "x")
  expect_identical(drawn[["1->2"]], "\u2264 1.5")
  expect_identical(drawn[["1->3"]], c("> 1.5", "or missing"))
  expect_identical(drawn[["3"]], c("20.0", "n = 18"))
})

test_that("names and levels are drawn as they are", {
  text <- c(
    "it's", "\"so\"", "ends\\", "\\N\\G\\E", "<b>", "&amp;", "*/", "//", "]]>",
    "<!--", "\u597d\u74dc", "}", "<= 3"
  )
  rows <- stats::setNames(data.frame(rep(text, 3L)), "<a\\N> \"&\"")
  drawn <- draw_dot(dtree(rows, rows[[1L]], algorithm = "id3"))
  expect_identical(drawn[["1"]], names(rows))
  expect_setequal(unlist(drawn[grep("->", names(drawn))]), text)
  expect_setequal(drawn$tree[-1L], text)
})

test_that("blank text, control characters and a bare root draw", {
  rows <- data.frame(x = rep(c("", " ", "a\nb", "\001"), 3L))
  fit <- suppressMessages(dtree(rows, rows$x, algorithm = "id3"))
  expect_setequal(draw_dot(fit)$tree[-1L], c("\"\"", "\" \"", "a\\nb", "\\001"))
  root <- dtree(mpg ~ wt, data = mtcars, max_depth = 0)
  expect_identical(draw_dot(root)[["1"]], c("20.1", "n = 32"))
})
