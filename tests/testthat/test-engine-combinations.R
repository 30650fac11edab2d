# Options in combination, against what must hold of every tree.

class_costs <- function(classes) {
  labels <- LETTERS[seq_len(classes)]
  costs <- (1 - diag(classes)) * seq_len(classes)
  `dimnames<-`(costs, list(labels, labels))
}

test_that("every pruning, metric and missing method suits every algorithm", {
  cases <- expand.grid(
    algorithm = names(algorithms), prune = prune_methods,
    missing = missing_methods, metric = c(class_metrics, number_metrics),
    stringsAsFactors = FALSE
  )
  numeric <- cases$metric %in% number_metrics
  meaningless <- numeric &
    (cases$algorithm %in% c("c45", "id3") | cases$prune == "pessimistic")
  sets <- lapply(c(3, 0), mixed_data, seed = 1, n = 90, missing = 0.15)
  outcome <- function(i) {
    data <- sets[[1 + numeric[i]]]
    costs <- if (cases$metric[i] == "cost") class_costs(3)
    fit <- rlang::exec(engine_fit, data, !!!cases[i, ], costs = costs)
    values <- engine_values(fit, data$x)
    all(is.finite(values)) &&
      (numeric[i] || max(abs(rowSums(values) - 1)) < 1e-9) &&
      isTRUE(all.equal(fitted(fit), predict(fit, data$x))) &&
      (!uses_folds(cases$prune[i]) || sum(dt_complexity(fit)$chosen) == 1)
  }
  works <- vapply(which(!meaningless), outcome, NA)
  expect_equal(which(!works), integer())
  for (i in which(meaningless & cases$missing == "learn")) {
    expect_error(outcome(i), "cart|reduced_error", class = "dtree_error")
  }
})

# Seeded options that have a meaning together. The depth limit makes a split
# that divides nothing a failure, not an endless tree.
random_options <- function(seed) {
  withr::local_seed(seed)
  pick <- function(...) sample(list(...), 1)[[1]]
  algorithm <- pick(
    dt_cart(), dt_cart(), dt_cart(oblique = TRUE), dt_c45(), dt_id3(),
    dt_chaid(0.3, 0.5), dt_chaid(exhaustive = TRUE)
  )
  own <- algorithms[[algorithm$name]]
  classes <- sample(c(2, 4, if (!is.null(own$number)) 0), 1)
  criteria <- if (classes > 0) own$classes else own$number
  list(
    classes = classes, algorithm = algorithm, max_depth = 12, seed = seed,
    criterion = if (length(criteria) > 0) sample(criteria, 1),
    missing = sample(missing_methods, 1), bins = pick(NULL, 2, 5, 255),
    min_leaf = pick(NULL, 1, 7), max_leaves = pick(Inf, Inf, 6),
    max_features = pick(NULL, NULL, 2), shrink = pick(0, 0, 10),
    monotone = if (algorithm$name == "cart" && classes < 3) {
      pick(NULL, c(smooth = 1, grade = -1))
    }
  )
}

random_data <- function(seed, classes) {
  mixed_data(seed, 120, classes, 0.15 * (seed %% 3 > 0), seed %% 2 == 0)
}

test_that("under random options, splits divide rows as prediction does", {
  for (seed in 1:150) {
    options <- random_options(seed)
    data <- random_data(seed, options$classes)
    fit <- rlang::exec(engine_grow, data, !!!options[-1])
    nodes <- tree_nodes(fit$tree)
    visits <- route_rows(fit, model_columns(fit, data$x))
    routed <- total_by_code(visits$node, visits$share, length(nodes$n))
    filled <- tabulate(nodes$parent[nodes$n > 0], length(nodes$n))
    # As in rpart, a row with no usable surrogate follows the majority of the
    # known rows in growing, but the largest child in prediction.
    agrees <- options$missing == "surrogate" ||
      max(abs(routed - nodes$n)[nodes$leaf]) < 1e-6
    divides <- all(filled[!nodes$leaf] >= 2)
    expect_true(
      agrees && divides && sum(nodes$leaf) <= options$max_leaves,
      info = paste("seed", seed)
    )
  }
})

test_that("under random options, counts are repeated rows", {
  for (seed in c(151:230, 686, 1932)) {
    options <- random_options(seed)
    data <- random_data(seed, options$classes)
    copies <- rep_len(c(1, 3, 2, 1, 1), 120)
    grow <- function(data, ...) {
      fit <- rlang::exec(engine_grow, data, !!!options[-1], ...)
      tree_nodes(fit$tree)[c("n", "value")]
    }
    expect_equal(
      grow(data, counts = copies), grow(some_rows(data, rep(1:120, copies))),
      info = paste("seed", seed)
    )
  }
})

test_that("C4.5 cuts only between quantile bins when asked", {
  fit <- dtree(Species ~ ., iris, algorithm = "c45", bins = 4, max_depth = 20)
  splits <- tree_splits(fit$tree)
  cuts <- lapply(split(splits$cut, splits$variable), unique)
  expect_lte(max(lengths(cuts)), 3)
  expect_gt(mean(fitted(fit) == iris$Species), 0.85)
})
