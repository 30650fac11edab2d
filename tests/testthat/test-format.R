test_that("numbers keep their whole digits", {
  expect_identical(
    format_number(c(0, -0, 1.23456, 20240101.5, 1e5, 1e-7, 1e20, -Inf, NA)),
    c("0", "0", "1.235", "20240102", "100000", "1e-07", "1e+20", "-Inf", "NA")
  )
})

test_that("exact text is short where it can be, and reads back", {
  expect_identical(format_exact(c(0.1, 2.45, 1e22)), c("0.1", "2.45", "1e+22"))
  withr::local_seed(1)
  x <- c(rnorm(500) * 10^sample(-20:20, 500, TRUE), 0.1 + 0.2, 2^(-5:5) + 2^-47)
  expect_identical(as.double(format_exact(x)), x)
})

test_that("a printed cut keeps the training partition, whatever the options", {
  withr::local_options(OutDec = ",", scipen = -9, digits = 3)
  pairs <- list(
    c(1.0001, 1.0002), c(20240101, 20240102), c(1, 1 + 2^-52), c(-1e-9, 0),
    c(1700000000.1, 1700000000.2), c(1e308, 1.6e308), c(0.99996, 0.99999)
  )
  for (x in pairs) {
    fit <- exact_tree(y ~ x, frame_of(x = x, y = 1:2))
    cut <- as.double(sub(".* ", "", dt_nodes(fit)$condition[[2]]))
    expect_identical(x <= cut, c(TRUE, FALSE))
  }
})

test_that("values are shown in their column's terms", {
  data <- frame_of(
    day = .Date(19782), time = .POSIXct(1.25, "UTC"), group = "a",
    wait = .difftime(90, "mins"), y = 1
  )
  learnt <- model_data(y ~ ., data)
  shown <- lapply(1:4, function(j) {
    format_values(learnt$schema, j, c(bare_values(learnt$columns[[j]]), NA))
  })
  expect_identical(shown, list(
    c("2024-02-29", NA), c("1970-01-01 00:00:01.25 UTC", NA), c("a", NA),
    c("90 mins", NA)
  ))
})

test_that("a cut between labelled codes shows the labels on either side", {
  cuts <- c("1.5", "1", "2.5", "7")
  expect_identical(
    label_cut(cuts, c(1, 1, 2, 6), c(2, 1, 3, 8), c(a = 1, b = 2)),
    c("1.5 (a | b)", "1 (a)", "2.5 (b | 3)", "7")
  )
})

test_that("long lists of values are cut short", {
  expect_identical(quote_some(c("a", "b\"", "c"), 2), '"a", "b\\"" and 1 more')
  expect_identical(unname(text_bullets(c("{a}", "b"), 1)), c("{{a}}", "1 more"))
})
