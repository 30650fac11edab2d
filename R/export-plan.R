# What exported code has to compute, in no particular language.
#
# Each of a model's *scores* is its `base`, plus a value from each of its trees,
# divided by `divisor`. The plan's `finish` says what becomes of the scores:
#
# - "none": they are the result.
# - "label": the one score is the number of a class.
# - "cut": the one score picks the first of two `sides` up to `cut`.
# - "best": the class with the highest score, or the least cost under `costs`.
#
# With `softmax`, they first turn from margins into probabilities.

#' @inheritParams dt_export
#' @return A list: `fit`, `type`, `classes`; the `nodes` and `splits` of all its
#'   trees together; `values`, a matrix with a row per node; `groups`, the
#'   number of scores that the trees take turns to add to; and the fields above.
#' @noRd
export_plan <- function(fit, type, threshold, positive) {
  classes <- model_classes(fit)
  type <- prediction_type(fit, type, classes)
  if (!is.null(threshold) || !is.null(positive)) {
    check_threshold(fit, type, threshold, positive)
  }
  plan <- c(joined_trees(fit), list(
    fit = fit, type = type, classes = classes, base = fit[["base"]],
    groups = max(1L, length(fit[["base"]])), finish = "none",
    divisor = if (inherits(fit, "dforest")) model_size(fit),
    softmax = inherits(fit, "dboost") && type == "prob"
  ))
  plan$values <- plan$nodes$value
  changes <- switch(type,
    node = node_plan(plan),
    class = class_plan(plan, threshold, positive)
  )
  replace(plan, names(changes), changes)
}

# The trees' nodes and splits end to end, so that text is made for all at once.
joined_trees <- function(fit) {
  trees <- lapply(seq_len(model_size(fit)), model_tree, fit = fit)
  join <- function(parts, fields = names(parts[[1L]])) {
    lapply(stats::setNames(nm = fields), function(field) {
      unlist(lapply(parts, `[[`, field), use.names = FALSE)
    })
  }
  each <- lapply(trees, tree_nodes)
  nodes <- join(each, c(
    "parent", "branch", "depth", "leaf", "last", "split", "surrogates", "weight"
  ))
  sizes <- lengths(lapply(trees, `[[`, "branches"))
  nodes$tree <- rep.int(seq_along(trees), sizes)
  before <- function(counts) (cumsum(counts) - counts)[nodes$tree]
  nodes$parent <- nodes$parent + before(sizes)
  nodes$last <- nodes$last + before(sizes)
  nodes$split <- nodes$split + before(lengths(lapply(trees, `[[`, "kind")))
  nodes$value <- do.call(rbind, lapply(each, `[[`, "value"))
  list(nodes = nodes, splits = tree_splits(join(trees)))
}

ends_in_one_leaf <- function(fit) {
  inherits(fit, "dtree") && !is_fractional(fit)
}

node_plan <- function(plan) {
  if (!ends_in_one_leaf(plan$fit)) {
    stop_export(c(
      "Code for {.code type = \"node\"} needs each row to end in one leaf.",
      i = "It does not in an ensemble, or with
           {.code missing = \"fractional\"}."
    ))
  }
  list(values = cbind(seq_along(plan$nodes$leaf)))
}

class_plan <- function(plan, threshold, positive) {
  fit <- plan$fit
  choose <- function(prob) decide(fit, prob, threshold, positive)
  is_boosted <- inherits(fit, "dboost")
  if (ends_in_one_leaf(fit)) {
    return(label_plan(plan$nodes, choose(plan$values)))
  }
  if (length(plan$classes) == 2L) {
    by_sides <- if (plan$groups == 2L) two_margin_plan else two_class_plan
    return(by_sides(plan, choose))
  }
  costs <- fit$settings$costs
  list(
    finish = "best", costs = costs, softmax = is_boosted && !is.null(costs),
    tolerance = tie_tolerance * max(costs %||% 1)
  )
}

# A subtree whose leaves all give one class becomes a leaf.
label_plan <- function(nodes, class) {
  class <- class[nodes$last]
  run <- cumsum(c(TRUE, diff(class[nodes$leaf]) != 0L))
  leaves <- cumsum(nodes$leaf)
  nodes$leaf <- run[leaves + !nodes$leaf] == run[leaves[nodes$last]]
  kept <- !nodes$leaf[nodes$parent] %in% TRUE
  nodes$value <- NULL
  nodes$parent <- cumsum(kept)[nodes$parent]
  nodes$last <- cumsum(kept)[nodes$last]
  list(
    finish = "label", nodes = lapply(nodes, `[`, kept),
    values = cbind(class[kept])
  )
}

# Costs, a threshold and the rule for ties all come down to one cut in the
# second class's margin or probability.
two_class_plan <- function(plan, choose) {
  class_at <- function(score) {
    choose(if (inherits(plan$fit, "dboost")) {
      inverse_link(plan$fit, cbind(score))
    } else {
      cbind(1 - score, score)
    })
  }
  ends <- if (inherits(plan$fit, "dboost")) c(-1000, 1000) else c(-1, 2)
  sides <- class_at(ends)
  is_first <- function(score) class_at(score) == sides[1L]
  list(
    finish = "cut", sides = sides,
    cut = last_true(is_first, ends[1L], ends[2L]),
    values = plan$values[, ncol(plan$values), drop = FALSE]
  )
}

# Softmax over two classes depends only on the difference of their margins.
two_margin_plan <- function(plan, choose) {
  plan$values <- plan$values * c(1, -1)[1L + plan$nodes$tree %% 2L]
  c(two_class_plan(plan, choose), list(base = diff(plan$base), groups = 1L))
}

#' Bisects down to neighbouring doubles
#'
#' @param holds A vectorised test that is true at `low`, and false from some
#'   point on.
#' @return The largest doubles below `high` at which it holds.
#' @noRd
last_true <- function(holds, low, high) {
  repeat {
    middle <- low / 2 + high / 2
    open <- middle > low & middle < high
    if (!any(open)) {
      return(low)
    }
    is_true <- holds(middle)
    low[open & is_true] <- middle[open & is_true]
    high[open & !is_true] <- middle[open & !is_true]
  }
}

score_count <- function(plan) {
  plan$groups * ncol(plan$values)
}

# Whether the result has a value for each class.
is_per_class <- function(plan) {
  plan$type == "prob" || plan$type == "link" && plan$groups > 1L
}

#' The columns of data that a model reads
#'
#' @return A list of descriptions (see columns.R), named by column.
#' @noRd
source_columns <- function(fit) {
  schema <- fit$schema
  used <- model_used(fit)
  is_column <- !is.na(schema$predictors$source[used])
  terms <- schema$terms[unique(schema$predictors$term[used[!is_column]])]
  columns <- c(
    lapply(used[is_column], predictor_column, predictors = schema$predictors),
    schema$inputs[unlist(lapply(terms, `[[`, "inputs"))]
  )
  names(columns) <- vapply(columns, `[[`, "", "name")
  columns[!duplicated(names(columns))]
}

# Each node's share of the rows for which its parent's split has no branch.
fractional_shares <- function(nodes) {
  parent <- replace(nodes$parent, is.na(nodes$parent), 0L)
  totals <- rowsum(nodes$weight, parent, reorder = FALSE)
  share <- nodes$weight / totals[match(parent, unique(parent))]
  replace(share, nodes$weight == 0, 0)
}
