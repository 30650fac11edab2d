test_that("every class has its own colour", {
  for (n in c(1L, 3L, 12L, 60L)) expect_length(unique(class_colours(n)), n)
})

test_that("higher values are darker", {
  rgb <- t(grDevices::col2rgb(value_colours(0:10 / 10))) / 255
  lightness <- grDevices::convertColor(rgb, "sRGB", "Lab")[, 1L]
  expect_true(all(diff(lightness) < 0))
})

test_that("shares of a range survive equal and huge limits", {
  expect_equal(share_of_range(c(2, 2)), c(0.5, 0.5))
  expect_equal(share_of_range(c(-1.6e308, 0, 1.6e308)), c(0, 0.5, 1))
})
