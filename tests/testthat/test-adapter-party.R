expect_same_party <- function(fit, data, class = "constparty", newdata = data) {
  party <- partykit::as.party(fit, data)
  testthat::expect_s3_class(party, class)
  types <- c("node", "response", if (!is.null(model_classes(fit))) "prob")
  for (type in types) {
    testthat::expect_equal(
      suppressWarnings(predict(party, newdata, type = type)),
      suppressWarnings(predict(fit, newdata, type = type)),
      ignore_attr = TRUE
    )
  }
  invisible(party)
}

# Every kind of column, with missing values that say something.
party_data <- function() {
  set.seed(5)
  n <- 400
  data <- data.frame(
    "unit price" = runif(n), text = sample(letters[1:5], n, TRUE),
    flag = runif(n) > 0.5, rank = ordered(sample(5, n, TRUE)),
    day = as.Date("2020-01-01") + sample(300, n, TRUE),
    check.names = FALSE
  )
  signal <- rowSums(scale(data.matrix(data)))
  for (j in 1:5) {
    gone <- sample(n, 50)
    data[gone, j] <- NA
    signal[gone] <- signal[gone] + 4
  }
  data$y <- signal
  data
}

test_that("a party predicts as its tree does", {
  skip_if_not_installed("partykit")
  party <- expect_same_party(dtree(Species ~ ., iris), iris)
  expect_output(print(party), "Petal.Length <= 2.45")
  expect_null(draw_nowhere(plot(party)))
  expect_same_party(dtree(mpg ~ log(hp) + poly(wt, 2), mtcars), mtcars)
  expect_same_party(dtree(mpg ~ ., mtcars, max_depth = 0), mtcars)
  table <- as.data.frame(Titanic)
  chaid <- dtree(Survived ~ ., table, counts = Freq, algorithm = "chaid")
  expect_same_party(chaid, table)
})

test_that("missing values and unseen levels take the tree's routes", {
  skip_if_not_installed("partykit")
  data <- party_data()
  new <- data
  new$text[1:40] <- "unseen"
  new[["unit price"]][1:20] <- c(-Inf, Inf)
  for (missing in c("learn", "surrogate", "impute")) {
    fit <- dtree(y ~ ., data, missing = missing, prune = "none")
    expect_same_party(fit, data, newdata = new)
  }
  fit <- dtree(y ~ ., data, algorithm = "chaid", max_depth = 5)
  expect_same_party(fit, data, newdata = new)
})

test_that("predictions that the data do not give are stored", {
  skip_if_not_installed("partykit")
  expect_same_party(dtree(Species ~ ., iris, shrink = 9), iris, "simpleparty")
  expect_same_party(dtree(mpg ~ ., mtcars), NULL, "simpleparty", mtcars)
  forest <- dforest(mpg ~ ., mtcars, trees = 2, seed = 1)
  expect_same_party(dt_tree(forest, 2), mtcars, "simpleparty")
})

test_that("what partykit cannot represent is an error", {
  skip_if_not_installed("partykit")
  data <- expand.grid(a = 1:20, b = 1:20)
  data$y <- data$a + data$b > 20
  fails <- function(fit, data, text) {
    expect_error(partykit::as.party(fit, data), text, class = "dtree_error")
  }
  oblique <- dtree(y ~ ., data, algorithm = dt_cart(oblique = TRUE))
  fails(oblique, data, "oblique")
  fails(dforest(y ~ ., data, trees = 2, seed = 1), data, "dt_tree")
  data$a[1:9] <- NA
  fails(dtree(y ~ ., data, algorithm = "c45"), data, "missing")
})

test_that("ggparty draws the party", {
  skip_if_not_installed("ggparty")
  fit <- dtree(Species ~ ., iris)
  plot <- ggparty::ggparty(partykit::as.party(fit, iris)) + ggparty::geom_edge()
  expect_equal(plot$data$nodesize, dt_nodes(fit)$n)
  expect_equal(plot$data$splitvar, dt_nodes(fit)$variable)
})

test_that("a tree too deep for partykit is refused by name", {
  skip_if_not_installed("partykit")
  chain <- data.frame(x = 1:600, y = factor(1:600 %% 2))
  expect_error(
    partykit::as.party(exact_tree(y ~ x, chain)), "depth is above 500",
    class = "dtree_error"
  )
})
