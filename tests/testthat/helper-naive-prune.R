# Pruning straight from its definitions, as an oracle for the engine's. A
# pruned tree is a logical vector that says which nodes still split.

# Each node's training risk as a leaf.
naive_node_risks <- function(nodes, metric, costs = NULL) {
  nodes$weight * switch(metric,
    error = 1 - apply(nodes$observed, 1, max),
    cost = apply(nodes$observed %*% costs, 1, min),
    nodes$impurity
  )
}

naive_drop_orphans <- function(nodes, splits) {
  for (node in seq_along(splits)[-1]) {
    splits[node] <- splits[node] && splits[nodes$parent[node]]
  }
  splits
}

naive_leaves <- function(nodes, splits) {
  which(!splits & c(TRUE, splits[nodes$parent[-1]]))
}

# Collapses the weakest links until the root is left: a list of steps, each the
# penalty `alpha` from which it is optimal and its `splits`.
naive_weakest_links <- function(nodes, risks) {
  splits <- !nodes$leaf
  steps <- list()
  alpha <- 0
  repeat {
    leaves <- naive_leaves(nodes, splits)
    links <- vapply(which(splits), function(node) {
      below <- leaves[leaves > node & leaves <= nodes$last[node]]
      (risks[node] - sum(risks[below])) / (length(below) - 1)
    }, numeric(1))
    if (min(links, Inf) > alpha + 1e-9) {
      steps <- c(list(list(alpha = alpha, splits = splits)), steps)
      alpha <- min(links, Inf)
    }
    if (!any(splits)) {
      return(steps)
    }
    splits[splits] <- links > alpha + 1e-9
    splits <- naive_drop_orphans(nodes, splits)
  }
}

# As dt_complexity() gives it, from the root alone to the largest tree.
naive_path <- function(tree, metric, costs = NULL) {
  nodes <- tree_nodes(tree)
  risks <- naive_node_risks(nodes, metric, costs)
  steps <- naive_weakest_links(nodes, risks)
  leaves <- lapply(steps, function(step) naive_leaves(nodes, step$splits))
  list(
    cost_complexity = vapply(steps, `[[`, numeric(1), "alpha") / risks[1],
    leaves = lengths(leaves),
    risk = vapply(leaves, function(set) sum(risks[set]), numeric(1)) / risks[1],
    root = risks[1], splits = lapply(steps, `[[`, "splits")
  )
}

# The predictions of a pruned tree for `x`.
naive_pruned_values <- function(tree, splits, x,
                                rows = naive_node_rows(tree, x)) {
  nodes <- tree_nodes(tree)
  leaves <- naive_leaves(nodes, splits)
  reached <- rep(leaves, lengths(rows[leaves]))[order(unlist(rows[leaves]))]
  nodes$value[reached, , drop = FALSE]
}

# The loss of each row, given its predictions.
naive_losses <- function(values, y, metric, costs = NULL) {
  targets <- naive_targets(y)
  first_least <- function(scores) max.col(-round(scores, 9), "first")
  switch(metric,
    brier = ,
    mse = rowSums((targets - values)^2),
    mae = abs(y - drop(values)),
    log_loss = -log(pmax(rowSums(targets * values), 1e-15)),
    error = as.numeric(first_least(-values) != as.integer(y)),
    cost = costs[cbind(as.integer(y), first_least(values %*% costs))]
  )
}

# Held-out predictions for each step of the path. A fold's tree is pruned at the
# geometric mean of the step's penalties, scaled by its share of the weight.
naive_held_out <- function(data, folds, metric, costs = NULL, ...) {
  path <- naive_path(engine_grow(data, ...)$tree, metric, costs)
  bounds <- path$cost_complexity * path$root
  penalties <- c(Inf, sqrt(bounds[-1] * bounds[-length(bounds)]))
  by_fold <- lapply(split(seq_along(folds), folds), function(held) {
    tree <- engine_grow(some_rows(data, -held), ...)$tree
    own <- naive_path(tree, metric, costs)
    x <- data$x[held, ]
    rows <- naive_node_rows(tree, x)
    # Both trees' weights have mean 1, so the share of weight is that of rows.
    lapply(penalties * (1 - length(held) / length(folds)), function(penalty) {
      step <- which(own$cost_complexity * own$root <= penalty + 1e-9)[1]
      naive_pruned_values(tree, own$splits[[step]], x, rows)
    })
  })
  lapply(seq_along(penalties), function(step) {
    stacked <- do.call(rbind, lapply(by_fold, `[[`, step))
    stacked[order(order(folds)), , drop = FALSE]
  })
}

# Each node's loss on the validation rows that reach it, were it a leaf.
naive_validation_losses <- function(tree, validation, metric) {
  values <- tree_nodes(tree)$value
  rows <- naive_node_rows(tree, validation$x)
  vapply(seq_along(rows), function(node) {
    own <- values[rep(node, length(rows[[node]])), , drop = FALSE]
    sum(naive_losses(own, validation$y[rows[[node]]], metric))
  }, numeric(1))
}

# Bottom up, a split stays only if its pruned subtree beats the node as a leaf.
naive_reduced_error <- function(nodes, losses) {
  splits <- !nodes$leaf
  for (node in rev(which(splits))) {
    below <- sum(losses[which(nodes$parent == node)])
    splits[node] <- below < losses[node] - 1e-9
    losses[node] <- min(below, losses[node])
  }
  naive_drop_orphans(nodes, splits)
}

# Top down, a split is made only if its children, as leaves, beat the node.
naive_early <- function(nodes, losses) {
  below <- vapply(seq_along(losses), function(node) {
    sum(losses[which(nodes$parent == node)])
  }, numeric(1))
  naive_drop_orphans(nodes, !nodes$leaf & below < losses - 1e-9)
}
