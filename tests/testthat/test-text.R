test_that("wrapping keeps every word and prefers the given breaks", {
  expect_identical(wrap_lines("aa bb cc dd", 5)[[1]], c("aa bb", "cc dd"))
  expect_identical(wrap_lines("a longword b", 3)[[1]], c("a", "longword", "b"))
  expect_identical(
    wrap_lines("Ohio, New York, a very long name", 12, list_breaks)[[1]],
    c("Ohio,", "New York, a", "very long", "name")
  )
  expect_identical(
    wrap_lines("a + 2 * b - 3 * c <= 10", 11, condition_breaks)[[1]],
    c("a + 2 * b", "- 3 * c", "<= 10")
  )
})

test_that("a table is squeezed from the middle of its long cells", {
  local_reproducible_output(width = 30)
  columns <- list(n = "1", test = paste("x in {", strrep("a", 50), "} or z"))
  lines <- table_lines(columns, "test", squeeze = "test")
  expect_identical(lines[2], "1  x in { aaaaa...aaaaa } or z")
})

test_that("percentages never round to certainty", {
  expect_identical(
    format_percent(c(0, 1e-5, 0.5, 0.99999, 1, NA, -1e-17)),
    c("0.0%", "<0.1%", "50.0%", ">99.9%", "100.0%", "", "0.0%")
  )
})

test_that("a column shows differences at any scale or offset", {
  expect_equal(format_column(c(1.5, 20.25, 3)), c("1.500", "20.250", "3.000"))
  expect_identical(format_column(1e9 + c(0.1, 0.5))[1], "1000000000.100")
  expect_identical(format_column(c(1e-12, NA)), c("1.000e-12", ""))
  expect_identical(format_count(c(1234567, 2.5)), c("1,234,567.0", "2.5"))
})
