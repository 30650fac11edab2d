# CHAID and C4.5 against their definitions, on random data.

naive_log_p <- function(group, y) {
  if (!is.factor(y)) {
    test <- stats::oneway.test(y ~ group, var.equal = TRUE)
    return(log(test$p.value))
  }
  seen <- unclass(table(group, droplevels(y)))
  expected <- outer(rowSums(seen), colSums(seen)) / sum(seen)
  stats::pchisq(
    sum((seen - expected)^2 / expected), prod(dim(seen) - 1),
    lower.tail = FALSE, log.p = TRUE
  )
}

# Each row's group after merging the most alike pair while there is one.
naive_merge <- function(x, y, exhaustive) {
  stages <- list(group <- as.integer(x))
  while (length(groups <- sort(unique(group))) > 2) {
    pairs <- utils::combn(groups, 2)
    if (is.ordered(x)) pairs <- rbind(utils::head(groups, -1), groups[-1])
    alike <- apply(pairs, 2, function(pair) {
      naive_log_p(group[group %in% pair], y[group %in% pair])
    })
    if (!exhaustive && max(alike) <= log(0.05)) break
    pair <- pairs[, which.max(alike)]
    group[group == pair[2]] <- pair[1]
    stages <- c(stages, list(group))
  }
  if (!exhaustive) {
    return(group)
  }
  stages[[which.min(vapply(stages, naive_log_p, 0, y))]]
}

naive_multiplier <- function(x, groups, exhaustive) {
  levels <- nlevels(x)
  if (exhaustive) {
    return(levels * (levels^(2 - is.ordered(x)) - 1) / 2)
  }
  if (is.ordered(x)) {
    return(choose(levels - 1, groups - 1))
  }
  i <- seq_len(groups) - 1
  sum((-1)^i * (groups - i)^levels / (factorial(i) * factorial(groups - i)))
}

test_that("CHAID merges and adjusts as defined, for every kind of predictor", {
  cases <- expand.grid(
    ordered = 0:1 > 0, exhaustive = 0:1 > 0, classes = c(0, 2, 3), seed = 1:2
  )
  for (case in split(cases, seq_len(nrow(cases)))) {
    withr::local_seed(case$seed)
    x <- factor(sample(7, 500, TRUE), ordered = case$ordered)
    y <- rnorm(7)[x] + rnorm(500)
    if (case$classes > 0) y <- cut(rank(y), case$classes)
    fit <- dtree(
      data.frame(x), y,
      algorithm = dt_chaid(exhaustive = case$exhaustive), max_depth = 1,
      min_leaf = 1
    )
    group <- naive_merge(x, y, case$exhaustive)
    multiplier <- naive_multiplier(x, length(unique(group)), case$exhaustive)
    expect_equal(
      as_partition(predict(fit, data.frame(x), type = "node")),
      as_partition(group)
    )
    expect_equal(
      tree_splits(fit$tree)$adjusted, naive_log_p(group, y) + log(multiplier)
    )
  }
})

# The log of F's upper tail, which is a finite sum when `df1` is even.
exact_log_f_tail <- function(f, df1, df2) {
  odds <- f * df1 / df2
  j <- seq_len(df1 / 2 - 1)
  terms <- c(0, cumsum(log((df2 / 2 + j - 1) / j * odds / (1 + odds))))
  -df2 / 2 * log1p(odds) + max(terms) + log(sum(exp(terms - max(terms))))
}

test_that("CHAID's F test stays exact far into the tail", {
  withr::local_seed(1)
  rows <- 1e5
  for (groups in c(3, 9, 21, 41)) {
    x <- ordered(sample(groups, rows, TRUE))
    for (spread in c(0.08, 0.15, 1)) {
      y <- spread * (as.integer(x) %% 2) * (1 + groups / 20) + rnorm(rows)
      fit <- dtree(data.frame(x), y, algorithm = "chaid", max_depth = 1)
      f <- stats::oneway.test(y ~ x, var.equal = TRUE)$statistic[[1]]
      expect_equal(engine_leaves(fit), groups)
      expect_equal(
        tree_splits(fit$tree)$adjusted,
        exact_log_f_tail(f, groups - 1, rows - groups)
      )
    }
  }
})

test_that("C4.5 finds and charges for the best cut among thousands", {
  bits <- function(counts) {
    -rowSums(ifelse(counts > 0, counts * log2(counts / rowSums(counts)), 0))
  }
  cases <- expand.grid(classes = 2:3, digits = c(3, 9), seed = 1:3)
  for (case in split(cases, seq_len(nrow(cases)))) {
    withr::local_seed(case$seed)
    x <- round(runif(3000), case$digits)
    y <- cut(rank(x + rnorm(3000)), case$classes)
    below <- apply(table(x, y), 2, cumsum)
    all <- below[nrow(below), , drop = FALSE]
    below <- below[rowSums(below) >= 25 & rowSums(below) <= 3000 - 25, ]
    gains <- bits(all) - bits(below) - bits(t(c(all) - t(below)))
    data <- data.frame(x, y)
    fit <- dtree(y ~ x, data, algorithm = "c45", max_depth = 1)
    split <- tree_splits(fit$grown)
    expect_equal(split$cut, as.numeric(names(which.max(gains))))
    expect_equal(split$gain, max(gains))
    expect_equal(dt_splits(fit, data)$penalty, log2(length(gains)) / 3000)
  }
})

test_that("CHAID splits noise no more often than alpha allows", {
  withr::local_seed(1)
  x <- data.frame(x = factor(rep(1:8, 40)))
  splits <- replicate(100, {
    y <- factor(sample(2, 320, TRUE))
    engine_leaves(dtree(x, y, algorithm = "chaid")) > 1
  })
  expect_lte(mean(splits), 0.05)
})

# The errors charged to a leaf of `n` whole rows.
naive_charge <- function(n, errors, confidence) {
  z <- stats::qnorm(1 - confidence)
  p <- pmin((errors + 0.5) / n, 1)
  spread <- z * sqrt(p * (1 - p) / n + z^2 / (4 * n^2))
  upper <- (p + z^2 / (2 * n) + spread) / (1 + z^2 / n)
  ifelse(n == 0, 0, n * ifelse(errors == 0, 1 - confidence^(1 / n), upper))
}

naive_pessimistic <- function(nodes, confidence) {
  errors <- round(naive_node_risks(nodes, "error"))
  charges <- naive_charge(nodes$n, errors, confidence)
  splits <- !nodes$leaf
  for (node in rev(which(splits))) {
    below <- sum(charges[which(nodes$parent == node)])
    splits[node] <- charges[node] > below + 0.1
    if (splits[node]) charges[node] <- below
  }
  naive_drop_orphans(nodes, splits)
}

test_that("pessimistic pruning follows its definition in any algorithm", {
  choices <- list(
    dt_cart(), dt_id3(), dt_c45(raise = FALSE), dt_c45(0.05, raise = FALSE)
  )
  for (seed in 1:3) {
    data <- mixed_data(seed, 300, classes = 3)
    for (algorithm in choices) {
      fit <- engine_fit(data, algorithm = algorithm, prune = "pessimistic")
      nodes <- tree_nodes(fit$grown)
      splits <- naive_pessimistic(nodes, algorithm$confidence %||% 0.25)
      expect_lt(engine_leaves(fit), sum(nodes$leaf))
      expect_equal(
        engine_values(fit, data$x),
        naive_pruned_values(fit$grown, splits, data$x)
      )
    }
  }
})
