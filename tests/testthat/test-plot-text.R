test_that("names wrap between words, evenly, and numbers stay whole", {
  expect_identical(
    wrap_text(c("total_day_minutes", "Petal.Length", "1234567.891234"), 10L),
    list(c("total_day_", "minutes"), c("Petal.", "Length"), "1234567.891234")
  )
  expect_identical(
    wrap_text(strrep("a", 60L), 24L, most = 2L)[[1L]],
    paste0(strrep("a", 20L), c("", "..."))
  )
})

test_that("rows are evened out without adding one", {
  expect_identical(fill_rows(rep(1, 6L), 5), rep(1:2, c(5L, 1L)))
  expect_identical(even_rows(rep(1, 6L), 5), rep(1:2, each = 3L))
  expect_identical(even_rows(c(9, 1), 5), 1:2)
})

test_that("level sets wrap, and count what they leave out", {
  expect_identical(wrap_levels(letters[1:4], 4L, 2L), c("a, b,", "c, d"))
  expect_identical(wrap_levels(letters, 7L, 2L), c("a, b, c,", "+23 more"))
  expect_identical(wrap_levels(letters, 40L, 2L, shown = 1L), "a, +25 more")
})

chinese <- data.frame(
  x = rep(c("\u6e05\u6670", "\u6a21\u7cca"), 10L),
  y = rep(c("\u662f", "\u5426"), 10L)
)

test_that("a device that cannot draw Chinese says so once", {
  skip_if_not_installed("withr")
  fit <- dtree(y ~ x, chinese)
  scores <- dt_evaluate(fit, chinese)
  # R CMD check can turn the device's own warnings into errors.
  withr::local_envvar("_R_CHECK_MBCS_CONVERSION_FAILURE_" = NA)
  plots <- list(
    list(fit), list(fit, "partition", data = chinese),
    list(dt_importance(fit), main = chinese$x[1L]), list(scores),
    list(scores, "pr", main = chinese$x[1L]), list(scores, "confusion")
  )
  for (arguments in plots) {
    said <- capture_warnings(drawn <- drawn_text(do.call(plot, arguments)))
    expect_length(said, 1L)
    expect_match(said, "cairo_pdf")
    expect_match(drawn$text, "[.]$", all = FALSE)
  }
})

test_that("pdf() draws accents and the sign of a cut without a warning", {
  seasons <- rep(c("\u00e9t\u00e9", "hiver"), each = 10L)
  fit <- dtree(y ~ x, data.frame(x = 1:20, y = seasons))
  expect_silent(drawn <- drawn_text(layout <- plot(fit)))
  expect_true("\u2264 10.5" %in% layout$labels$text)
  expect_identical(drawn$text, sub("\u2264", "", layout$labels$text))
})

test_that("Chinese labels draw on Cairo devices", {
  skip_if_not(capabilities("cairo"))
  skip_on_os("mac")
  fit <- dtree(y ~ x, chinese)
  for (device in c(grDevices::png, grDevices::svg, grDevices::cairo_pdf)) {
    device(tempfile())
    expect_silent(layout <- plot(fit))
    grDevices::dev.off()
    expect_setequal(labels_of(layout, "condition"), chinese$x)
    expect_identical(layout_faults(layout), character())
  }
})
