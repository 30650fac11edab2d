# A splitter that tries everything, as an oracle for the engine's search. It
# shares no code with the package. A "risk" is a function that gives the weight
# times the impurity of a set of rows.

naive_median <- function(y, w) {
  sorted <- order(y)
  excess <- cumsum(w[sorted]) / sum(w) - 0.5
  mean(y[sorted][c(which(excess > -1e-12)[1], which(excess > 1e-12)[1])])
}

# The response as numbers: one column, or a 0/1 column per class.
naive_targets <- function(y) {
  if (!is.factor(y)) {
    return(matrix(y))
  }
  diag(nlevels(y))[as.integer(y), , drop = FALSE]
}

naive_risk <- function(data, criterion) {
  weights <- engine_weights(data)
  targets <- naive_targets(data$y)
  function(rows) {
    w <- weights[rows]
    y <- targets[rows, , drop = FALSE]
    p <- drop(w %*% y) / sum(w)
    switch(criterion,
      gini = sum(w) * (1 - sum(p^2)),
      entropy = -sum(w) * sum(p[p > 0] * log2(p[p > 0])),
      mse = sum(w * (y - p)^2),
      mae = sum(w * abs(y - naive_median(y, w)))
    )
  }
}

# Every way to divide the known values in two, lowest cut first, each as a
# logical vector that is TRUE for the first branch and NA where `x` is.
naive_divisions <- function(x, cuts = NULL) {
  codes <- as.numeric(x)
  values <- sort(unique(codes))
  if (!is.factor(x) || is.ordered(x)) {
    return(lapply(if (is.null(cuts)) values else cuts, function(v) codes <= v))
  }
  bits <- 2^(seq_along(values) - 1)
  lapply(seq_len(2^length(values) - 1), function(mask) {
    (bitwAnd(mask, bits) > 0)[match(codes, values)]
  })
}

naive_candidates <- function(x, cuts = NULL) {
  divisions <- naive_divisions(x, cuts)
  if (!anyNA(x)) {
    return(divisions)
  }
  route <- function(first) lapply(divisions, replace, is.na(x), first)
  c(route(TRUE), route(FALSE))
}

# The gain of each candidate of each predictor; -Inf if it breaks `min_leaf`.
naive_gains <- function(x, rows, risk, min_leaf = 1, cuts = NULL) {
  whole <- risk(rows)
  gain <- function(first) {
    if (min(sum(first), sum(!first)) < min_leaf) {
      return(-Inf)
    }
    whole - risk(rows[first]) - risk(rows[!first])
  }
  lapply(names(x), function(name) {
    vapply(naive_candidates(x[[name]][rows], cuts[[name]]), gain, numeric(1))
  })
}

# The rows of `x` in each node of a tree with no surrogates or fractions.
naive_node_rows <- function(tree, x) {
  nodes <- tree_nodes(tree)
  splits <- tree_splits(tree)
  rows <- list(seq_len(nrow(x)))
  for (node in seq_along(nodes$leaf)[-1]) {
    above <- rows[[nodes$parent[node]]]
    at <- nodes$split[nodes$parent[node]]
    value <- as.numeric(x[[splits$variable[at]]][above])
    branch <- switch(splits$kind[at],
      cut = 1 + (value > splits$cut[at]),
      levels = splits$targets[[at]][match(value, splits$keys[[at]])]
    )
    branch[is.na(branch)] <- splits$missing[at]
    rows[[node]] <- above[branch == nodes$branch[node]]
  }
  rows
}

# A row per node of a binary tree: the gain that it `made`, and the `best` one
# on offer with the first `variable` and the `low` end of the lowest cut that
# reach it. `low` is NA for a factor and where values are missing.
naive_audit <- function(tree, x, risk, ...) {
  nodes <- tree_nodes(tree)
  rows <- naive_node_rows(tree, x)
  risks <- vapply(rows, risk, numeric(1))
  audit <- vapply(seq_along(rows), function(node) {
    gains <- naive_gains(x, rows[[node]], risk, ...)
    best <- max(unlist(gains), -Inf)
    winners <- lapply(gains, function(gain) which(gain >= best - 1e-9))
    variable <- which(lengths(winners) > 0)[1]
    column <- if (!is.na(variable)) x[[variable]][rows[[node]]]
    plain <- is.numeric(column) && !anyNA(column)
    c(
      made = risks[node] - sum(risks[which(nodes$parent == node)]),
      best = best, variable = variable,
      low = if (plain) sort(unique(column))[winners[[variable]][1]] else NA
    )
  }, numeric(4))
  data.frame(t(audit), risk = risks, n = lengths(rows))
}

# Every split is the first of the best, and every leaf has a reason to be one.
expect_naive_tree <- function(data, criterion, min_split = 2, min_leaf = 1,
                              min_gain = 0, max_depth = 30, info = NULL) {
  tree <- engine_grow(
    data,
    criterion = criterion, min_split = min_split, min_leaf = min_leaf,
    min_gain = min_gain, max_depth = max_depth
  )$tree
  nodes <- tree_nodes(tree)
  splits <- tree_splits(tree)
  audit <- naive_audit(tree, data$x, naive_risk(data, criterion), min_leaf)
  can_split <- audit$n >= min_split & nodes$depth < max_depth &
    audit$risk > 1e-12 & audit$best / length(data$y) >= min_gain - 1e-12
  inner <- audit[!nodes$leaf, ]
  plain <- !is.na(inner$low)
  testthat::expect_equal(
    list(
      splits = !nodes$leaf, n = nodes$n, risk = nodes$weight * nodes$impurity,
      made = inner$made, gain = splits$gain, variable = splits$variable,
      low = splits$low[plain]
    ),
    list(
      splits = can_split, n = audit$n, risk = audit$risk, made = inner$best,
      gain = inner$best, variable = inner$variable, low = inner$low[plain]
    ),
    info = paste(criterion, info)
  )
}
