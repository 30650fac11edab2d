# Extracted from test-export-dot.R:43

# setup ------------------------------------------------------------------------
library(testthat)
test_env <- simulate_test_env(package = "dtree", path = "..")
attach(test_env, warn.conflicts = FALSE)

# prequel ----------------------------------------------------------------------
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

# test -------------------------------------------------------------------------
rows <- data.frame(x = rep(c(1, 2, NA), 9L), y = rep(c(10, 20, 20), 9L))
drawn <- draw_dot(dtree(y ~ x, data = rows))
expect_identical(drawn[["1"]], "x")
expect_identical(drawn[["1->2"]], "\u2264 1.5")
expect_identical(drawn[["1->3"]], c("> 1.5", "or missing"))
expect_identical(drawn[["3"]], c("20", "n = 18"))
