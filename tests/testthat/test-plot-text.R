test_that("names wrap between words, evenly, and numbers stay whole", {
  expect_identical(
    wrap_text(c("total_day_minutes", "Petal.Length", "1234567.891234"), 10L),
    list(c("total_day_", "minutes"), c("Petal.", "Length"), "1234567.891234")
  )
  expect_identical(
    wrap_text(strrep("a", 100L), 24L, most = 2L)[[1L]],
    paste0(strrep("a", 20L), c("", "..."))
  )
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
  fit <- dtree(y ~ x, chinese)
  local_page()
  expect_length(capture_warnings(layout <- plot(fit)), 1L)
  expect_identical(labels_of(layout, "condition"), c("??", "??"))
  expect_length(capture_warnings(plot(fit, "partition", data = chinese)), 1L)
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
