test_that("an expression selects exactly its leaf's rows", {
  for (classes in c(0, 3)) {
    data <- unruly_frame(12, classes)
    trees <- every_tree(gappy_frame(11, classes))
    for (name in names(trees)) {
      fit <- trees[[name]]
      rules <- dt_rules(fit)
      steps <- ignoring_new_levels(dt_explain(fit, data))
      whole <- !seq_len(nrow(data)) %in% steps$row[steps$route == "fractional"]
      leaf <- ignoring_new_levels(predict(fit, data, type = "node"))
      expect_identical(
        rule_rows(rules, data),
        lapply(rules$node, function(node) leaf == node & whole),
        info = name
      )
    }
  }
})

test_that("expressions hold for odd names, dates, terms and values on a cut", {
  dated <- data.frame(
    day = as.Date("2020-01-01") + 1:40, size = rep(1:8, 5),
    y = (1:40 > 25) * 4 + rep(1:8, 5) %/% 3
  )
  cases <- list(
    list(odd_tree(), odd_frame()),
    list(dtree(y ~ day + log(size), dated, prune = "none"), dated),
    list(dtree(y ~ size, dated, prune = "none"), data.frame(size = 0:18 / 2))
  )
  for (case in cases) {
    rules <- dt_rules(case[[1]])
    leaf <- predict(case[[1]], case[[2]], type = "node")
    expect_gt(nrow(rules), 2)
    expect_equal(rule_rows(rules, case[[2]]), lapply(rules$node, `==`, leaf))
  }
})

test_that("tests of one predictor are merged, however deep the path", {
  rules <- dt_rules(chain_tree(2000))
  expect_identical(
    rules$rule[c(1, 1000, 2000)], c("x <= 2", "1000 < x <= 1001", "x > 2000")
  )
  data <- data.frame(g = rep(letters[1:4], 5), y = rep(c(0, 1, 10, 10), 5))
  expect_setequal(
    dt_rules(dtree(y ~ g, data))$rule, c("g = a", "g = b", "g in {c, d}")
  )
})

test_that("support, confidence and lift are as worked by hand", {
  rules <- dt_rules(dtree(play ~ outlook, weather, algorithm = "id3"))
  expect_identical(rules$rule[1], "outlook = sunny")
  expect_identical(as.character(rules$prediction), c("no", "yes", "yes"))
  expect_equal(rules$support, c(5, 4, 5) / 14)
  expect_equal(rules$confidence, c(3 / 5, 1, 3 / 5))
  expect_equal(rules$lift, c(3 / 5, 1, 3 / 5) / (c(5, 9, 9) / 14))
})

test_that("rules are scored on new data", {
  fit <- dtree(play ~ outlook, weather, algorithm = "id3")
  new <- data.frame(
    outlook = c("sunny", "sunny", "rainy", "rainy", "rainy"),
    play = c("no", "yes", "yes", "yes", NA)
  )
  rules <- dt_rules(fit, new)
  expect_equal(rules$n, c(2, 0, 3))
  expect_equal(rules$support, c(0.4, 0, 0.6))
  expect_identical(rules$confidence, c(0.5, NA, 1))
  expect_equal(rules$lift, c(2, NA, 4 / 3))
  expect_equal(dt_rules(fit, new[0, ])$n, c(0, 0, 0))
  expect_error(dt_rules(fit, new["outlook"]), "play", class = "dtree_error")
})

test_that("the training rows score the same when given again", {
  for (classes in c(0, 3)) {
    data <- gappy_frame(13, classes)
    trees <- every_tree(data)
    for (fit in trees[names(trees) != "member"]) {
      expect_equal(c(dt_rules(fit, data)), c(dt_rules(fit)))
    }
  }
})

test_that("counts are the same as repeated rows", {
  people <- data.frame(Titanic)
  each <- people[rep(seq_len(32), people$Freq), 1:4]
  fit <- dtree(Survived ~ ., people, counts = Freq, algorithm = "chaid")
  repeated <- c(dt_rules(dtree(Survived ~ ., each, algorithm = "chaid")))
  expect_equal(c(dt_rules(fit)), repeated)
  expect_equal(c(dt_rules(fit, people)), repeated)
})

test_that("a regression's lift compares means, unless some are negative", {
  fit <- dtree(mpg ~ ., mtcars)
  means <- c(tapply(mtcars$mpg, predict(fit, mtcars, type = "node"), mean))
  rules <- dt_rules(fit)
  expect_equal(rules$mean, unname(means))
  expect_equal(rules$lift, unname(means) / mean(mtcars$mpg))
  expect_true(all(is.na(dt_rules(dtree(I(mpg - 20) ~ ., mtcars))$lift)))
})

test_that("rules print as if-then text", {
  gaps <- data.frame(
    x = c(1:12, NA, NA, NA), y = rep(c(1, 5, 9, 1), c(4, 4, 4, 3))
  )
  fit <- dtree(y ~ x, gaps, prune = "none")
  expect_identical(dt_rules(fit)$missing, c("x", "", ""))
  boosted <- dboost(y ~ x, gaps, trees = 1, max_depth = 1, min_leaf = 1)
  expect_snapshot({
    print(dt_rules(dtree(Species ~ ., iris)), max_rules = 2)
    dt_rules(fit)
    dt_rules(fit, transform(gaps, y = y + 1))[1, ]
    dt_rules(dtree(y ~ x, gaps, max_depth = 0))
    dt_rules(dt_tree(boosted))
  })
  expect_error(dt_rules(dt_tree(boosted), gaps), class = "dtree_error")
})

test_that("a changed table prints what it now holds", {
  rules <- dt_rules(dtree(Species ~ ., iris))
  expect_match(printed(rules[4:3, ])[3], "^Node 7")
  expect_match(printed(rules[0, ]), "^0 rules")
  expect_match(printed(rules[c("node", "n")])[1], "node +n")
  expect_match(printed(rules[c(1, 99), ]), "expression", all = FALSE)
  rules$rule[1] <- "short petals"
  expect_match(printed(rules), "short petals", all = FALSE)
})
