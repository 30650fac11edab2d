# Extracted from test-export-dot.R:54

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
text <- c(
    "it's", "\"so\"", "ends\\", "\\N\\G\\E", "<b>", "&amp;", "*/", "//", "]]>",
    "<!--", "\u597d\u74dc", "}", "<= 3"
  )
rows <- stats::setNames(data.frame(rep(text, 3L)), "<a\\N> \"&\"")
drawn <- draw_dot(dtree(rows, rows[[1L]], algorithm = "id3"))
expect_identical(drawn[["1"]], names(rows))
expect_setequal(unlist(drawn[grep("->", names(drawn))]), text)
