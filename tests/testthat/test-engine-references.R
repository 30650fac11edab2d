# C4.5 and ID3 against the output of Weka 3.6.14 (J48 and Id3), and CHAID
# against the trees published with the chaidr package.

# Leaves, nodes and training errors.
weka_figures <- function(formula, data, ...) {
  fit <- dtree(formula, data, algorithm = "c45", ...)
  leaf <- tree_nodes(fit$tree)$leaf
  truth <- eval(formula[[2]], data)
  c(sum(leaf), length(leaf), sum(predict(fit, data) != truth))
}

leaf_sizes <- function(fit) {
  nodes <- tree_nodes(fit$tree)
  nodes$n[nodes$leaf]
}

leaf_errors <- function(fit) {
  nodes <- tree_nodes(fit$tree)
  (nodes$n * (1 - apply(nodes$observed, 1, max)))[nodes$leaf]
}

mlbench_set <- function(name) {
  get(utils::data(list = name, package = "mlbench", envir = environment()))
}

for (path in c("table", "sorted")) {
  test_that(paste("C4.5 gives J48's iris tree on the", path, "path"), {
    withr::local_options(dtree.search = path)
    for (prune in c("pessimistic", "none")) {
      fit <- dtree(Species ~ ., iris, algorithm = "c45", prune = prune)
      splits <- tree_splits(fit$tree)
      expect_equal(splits$variable, c(4, 4, 3, 4))
      expect_equal(splits$cut, c(0.6, 1.7, 4.9, 1.5))
      expect_equal(leaf_sizes(fit), c(50, 48, 3, 3, 46))
      expect_equal(leaf_errors(fit), c(0, 1, 0, 1, 1))
    }
  })

  test_that(paste("Quinlan's weather trees grow on the", path, "path"), {
    withr::local_options(dtree.search = path)
    for (fit in list(
      dtree(play ~ ., weather, algorithm = "id3"),
      dtree(play ~ ., weather, algorithm = "c45"),
      dtree(play ~ ., weather_numeric, algorithm = "c45")
    )) {
      expect_equal(engine_variables(fit), c("outlook", "humidity", "windy"))
      expect_equal(sort(leaf_sizes(fit)), c(2, 2, 3, 3, 4))
      expect_equal(leaf_errors(fit), rep(0, 5))
    }
    expect_equal(tree_splits(fit$tree)$cut[2], 75)
  })

  test_that(paste("C4.5 gives J48's UCI trees on the", path, "path"), {
    skip_if_not_installed("mlbench")
    withr::local_options(dtree.search = path)
    pima <- mlbench_set("PimaIndiansDiabetes")
    expect_equal(weka_figures(diabetes ~ ., pima), c(20, 39, 122))
    expect_equal(
      weka_figures(diabetes ~ ., pima, prune = "none"), c(22, 43, 120)
    )
    expect_equal(
      leaf_sizes(dtree(diabetes ~ ., pima, algorithm = "c45")),
      c(132, 180, 55, 84, 4, 7, 6, 4, 13, 41, 4, 12, 8, 3, 4, 4, 15, 40, 60, 92)
    )

    radar <- mlbench_set("Ionosphere")
    radar[1:2] <- lapply(radar[1:2], function(x) as.numeric(as.character(x)))
    expect_equal(weka_figures(Class ~ ., radar), c(18, 35, 1))
    expect_equal(
      leaf_sizes(dtree(Class ~ ., radar, algorithm = "c45")),
      c(67, 19, 2, 4, 11, 9, 4, 4, 5, 36, 10, 2, 57, 4, 2, 103, 6, 6)
    )
  })

  test_that(paste("fractional cases are J48's on the", path, "path"), {
    skip_if_not_installed("mlbench")
    withr::local_options(dtree.search = path)
    votes <- mlbench_set("HouseVotes84")
    expect_equal(weka_figures(Class ~ ., votes), c(6, 11, 12))
    expect_equal(weka_figures(Class ~ ., votes, prune = "none"), c(19, 37, 9))
    fit <- dtree(Class ~ ., votes, algorithm = "c45")
    expect_equal(
      round(leaf_sizes(fit), 2), c(253.41, 145.71, 22.61, 5.04, 2.21, 6.03)
    )
    expect_equal(round(leaf_errors(fit), 2), c(3.75, 4, 3.32, 0.02, 0, 1.03))
  })
}

expect_chaid <- function(fit, sizes, statistic, p) {
  splits <- tree_splits(fit$tree)
  testthat::expect_equal(leaf_sizes(fit), sizes)
  testthat::expect_equal(splits$statistic, statistic, tolerance = 1e-7)
  testthat::expect_equal(splits$adjusted, log(p), tolerance = 1e-7)
}

titanic_chaid <- function(...) {
  dtree(
    Survived ~ Class + Sex + Age, as.data.frame(Titanic),
    counts = as.vector(Titanic), algorithm = dt_chaid(...)
  )
}

titanic_leaves <- c(64, 175, 168, 462, 862, 145, 129, 196)

test_that("CHAID gives the published Titanic tree", {
  fit <- titanic_chaid()
  expect_equal(engine_variables(fit), c("Sex", "Age", "Class", "Class"))
  expect_chaid(
    fit, titanic_leaves, c(456.874156, 23.1249794, 37.9879204, 130.686161),
    c(2.3021512e-101, 1.5180571e-06, 2.8431680e-08, 2.5119551e-28)
  )
})

test_that("exhaustive CHAID gives the published Titanic tree", {
  expect_chaid(
    titanic_chaid(exhaustive = TRUE), titanic_leaves,
    c(456.874156, 23.1249794, 37.9879204, 127.449990, 9.38430695),
    c(6.9064535e-101, 4.5541713e-06, 8.5295040e-07, 4.4425729e-28, 0.026262093)
  )
})

test_that("CHAID bins and merges a number as published", {
  fit <- dtree(
    Species ~ Petal.Length, iris,
    algorithm = "chaid", max_depth = 1, min_split = 30, min_leaf = 10
  )
  expect_chaid(fit, c(44, 14, 32, 14, 16, 30), 243.830357, 1.3541488e-44)
  expect_equal(tree_splits(fit$tree)$keys[[1]], c(1.6, 3.8, 4.6, 4.9, 5.3, Inf))
})

test_that("CHAID lets missing values float as published", {
  skip_if_not_installed("modeldata")
  fit <- dtree(
    species ~ flipper_length_mm, modeldata::penguins,
    algorithm = "chaid", max_depth = 1, min_split = 30, min_leaf = 10
  )
  expect_chaid(fit, c(99, 67, 38, 61, 79), 328.509345, 2.484038e-63)
  expect_equal(tree_splits(fit$tree)$missing, 4)
})

test_that("CHAID's likelihood-ratio test is the deviance of the table", {
  observed <- margin.table(Titanic, c(2, 4))
  expected <- outer(rowSums(observed), colSums(observed)) / sum(observed)
  deviance <- 2 * sum(observed * log(observed / expected))
  splits <- tree_splits(titanic_chaid(statistic = "likelihood_ratio")$tree)
  expect_equal(splits$statistic[1], deviance)
  expect_equal(
    splits$adjusted[1], pchisq(deviance, 1, lower.tail = FALSE, log.p = TRUE)
  )
})

test_that("CHAID tests a numeric response as analysis of variance does", {
  fit <- dtree(count ~ spray, InsectSprays, algorithm = "chaid", max_depth = 1)
  group <- factor(predict(fit, InsectSprays, type = "node"))
  expect_equal(as_partition(group), rep(c(1, 1, 2, 3, 3, 1), each = 12))
  test <- anova(lm(InsectSprays$count ~ group))
  # Six levels can form three groups in 90 ways.
  expect_chaid(fit, tabulate(group), test$F[1], 90 * test$`Pr(>F)`[1])
})
