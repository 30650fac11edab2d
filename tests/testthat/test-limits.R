test_that("data past a limit are refused", {
  # A sequence takes no memory until it is read.
  long <- frame_of(y = seq_len(1e9 + 1))
  wide <- matrix(0, 0, 1e6 + 1)
  classes <- frame_of(y = factor(1:2, 1:1001), x = 1:2)
  levels <- frame_of(y = 1:2, x = `levels<-`(factor(1:2), paste(0:1e6)))
  huge <- frame_of(y = c(0, 1e101), x = 1:2)
  for (data in list(long, classes, huge, transform(huge, y = c(0, 1e-101)))) {
    expect_refused(y ~ ., data, class = "dtree_error_limit")
  }
  expect_snapshot({
    said(dtree(y ~ ., long))
    said(dtree(wide, numeric()))
    said(dtree(y ~ x, classes))
    said(dtree(y ~ x, levels))
    said(dtree(y ~ x, huge))
    said(dtree(mpg ~ wt, mtcars, counts = rep(1e8, 32)))
  })
})

test_that("data at a limit are fitted", {
  expect_learnt(frame_of(x = 1:2, y = factor(c(1, 1000), 1:1000)))
  expect_learnt(frame_of(x = 1:2, y = c(-1e100, 1e100)))
  tiny <- frame_of(x = 1:2, y = c(0, 1e-100))
  expect_equal(predict(exact_tree(y ~ x, tiny), tiny) * 1e100, c(0, 1))
  fit <- exact_tree(y ~ x, tiny, counts = c(1e9, 1e9))
  expect_identical(dt_nodes(fit)$n, c(2e9, 1e9, 1e9))
})

test_that("a thousand levels are divided among ten classes", {
  level <- rep(1:1000, 3)
  data <- frame_of(x = factor(level), y = factor((level * 7) %% 10))
  expect_learnt(data)
  expect_identical(sum(dt_nodes(exact_tree(y ~ x, data))$leaf), 10L)
})

test_that("a chain thousands of nodes deep works", {
  data <- frame_of(x = 1:2500, y = factor(1:2500 %% 2))
  fit <- exact_tree(y ~ x, data)
  expect_identical(max(dt_nodes(fit)$depth), 2499L)
  expect_identical(predict(unserialize(serialize(fit, NULL)), data), data$y)
  expect_identical(fitted(fit), data$y)
  expect_output(print(fit), "2,?500 leaves")
  exported <- eval(parse(text = dt_export(fit, "r")))
  expect_equal(exported(data[c(1, 1250, 2500), ]), data$y[c(1, 1250, 2500)])
  forest <- exact_learners$forest(y ~ x, data)
  expect_identical(predict(forest, data), data$y)
})
