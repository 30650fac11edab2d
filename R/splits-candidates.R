# Lists the candidate splits at a node, and tallies their branches.
#
# Candidates are a list: the `variable`'s name, and for each branch of each
# candidate its `owner` (1, 2, ...), its `label`, a row of `tallies` and
# `marks`, a total over its cases that tells one set from another.
# Tallies are rows, then
# each class's weight; or rows, weight, prediction and impurity.

# With the absolute criterion every cut is worked out afresh.
most_median_work <- 5e7
most_listed_levels <- 12L

#' @param branch Each of the node's cases' branch, or `NA`.
#' @noRd
branch_tallies <- function(fit, at, branch, branches) {
  y <- at$y
  weight <- at$weight
  rows <- total_by_code(branch, at$count, branches)
  classes <- length(model_classes(fit))
  if (classes > 0L) {
    totals <- total_by_cell(branch, y, weight, branches, classes)
    return(cbind(rows, totals, deparse.level = 0L))
  }
  total <- total_by_code(branch, weight, branches)
  absolute <- identical(fit$settings$criterion, "mae")
  centre <- if (absolute) {
    parts <- split(seq_along(y), factor(branch, seq_len(branches)))
    vapply(parts, function(i) middle_value(y[i], weight[i]), 0)
  } else {
    total_by_code(branch, weight * y, branches) / total
  }
  loss <- if (absolute) abs(y - centre[branch]) else (y - centre[branch])^2
  unname(cbind(
    rows, total, centre, total_by_code(branch, weight * loss, branches) / total
  ))
}

# Where the weight divides exactly in half, the mean of the two neighbours.
middle_value <- function(y, weight) {
  order <- order(y)
  through <- cumsum(weight[order]) / sum(weight)
  below <- c(sum(through < 0.5 - 1e-10), sum(through <= 0.5 + 1e-10))
  mean(y[order][below + 1L])
}

#' One split, described and routed as a tree of its own
#'
#' @param stump A flat tree whose root has the split.
#' @noRd
stump_candidate <- function(fit, at, stump) {
  learns <- fit$settings$missing == "learn"
  fit$tree <- stump
  fit$settings$missing <- "learn"
  nodes <- tree_nodes(stump)
  children <- which(nodes$parent == 1L)
  branch <- nodes$branch[call_find_leaves(fit, stump, at$columns)]
  if (!learns) {
    tested <- split_terms(tree_splits(stump))[[1L]]
    for (x in at$columns[tested]) branch[is.na(x)] <- NA
  }
  edges <- lapply(branch_conditions(fit, max_levels = 6L), `[`, children)
  joined <- learns & edges$missing & edges$seen & edges$test != "missing"
  list(
    variable = edges$variable[[1L]], owner = rep.int(1L, length(children)),
    label = or_missing(edges$test, joined),
    tallies = branch_tallies(fit, at, branch, length(children)),
    before = impurity_before(fit, at, branch),
    statistic = stump$statistic[[1L]], log_p = stump$adjusted[[1L]],
    marks = total_by_code(branch, at$mark, length(children))
  )
}

# For a numeric response, the impurity of the cases that have a branch.
impurity_before <- function(fit, at, branch) {
  if (is.null(model_classes(fit))) {
    branch_tallies(fit, at, pmin(branch, 1L), 1L)[[4L]]
  }
}

or_missing <- function(label, joined) {
  paste0(label, ifelse(joined, " or missing", ""))
}

best_candidate <- function(variable, fit, at, report) {
  stump <- report$stumps[[variable]]
  if (is.null(stump)) {
    return(list(
      variable = fit$schema$predictors$name[[variable]], owner = 1L,
      label = NA_character_, marks = 0,
      tallies = branch_tallies(fit, at, rep.int(1L, length(at$row)), 1L)
    ))
  }
  c(stump_candidate(fit, at, stump), penalty = report$penalty[[variable]])
}

# The node's own linear split, cut out of the tree as a stump.
linear_candidate <- function(fit, at, node) {
  tree <- fit$tree
  split <- tree_nodes(tree)$split[[node]]
  entries <- rep.int(seq_along(tree$kind) == split, tree$entries)
  by_split <- c(
    "kind", "variable", "missing", "entries", "cut", "low", "high", "unknown",
    "gain", "statistic", "adjusted"
  )
  by_node <- c("stop", "origin", "n", "weight", "impurity")
  tree[by_split] <- lapply(tree[by_split], `[`, split)
  tree[c("keys", "targets", "fills")] <-
    lapply(tree[c("keys", "targets", "fills")], `[`, entries)
  tree[by_node] <- lapply(tree[by_node], `[`, 1:3)
  tree$value <- tree$observed <- tree$value[, 1:3, drop = FALSE]
  tree$branches <- c(2L, 0L, 0L)
  tree$surrogates <- integer(3L)
  stump_candidate(fit, at, tree)
}

#' Every two-way split of one predictor
#'
#' @param edges The only cuts allowed, or `NULL`.
#' @return Candidates, or `NULL` if there is only the predictor's best.
#' @noRd
every_candidate <- function(variable, fit, at, edges) {
  name <- fit$settings$algorithm$name
  is_nominal <- fit$schema$predictors$kind[[variable]] == "nominal"
  x <- at$columns[[variable]]
  position <- x
  if (!is_nominal && !is.null(edges)) {
    position <- findInterval(x, edges, left.open = TRUE) + 1L
  }
  values <- sort(unique(position))
  group <- match(position, values)
  if (fit$settings$missing == "learn" && anyNA(x)) {
    group[is.na(x)] <- length(values) + 1L
  }
  groups <- max(0L, group, na.rm = TRUE)
  if (name == "chaid" || (is_nominal && name != "cart") || groups < 2L) {
    return(NULL)
  }
  ways <- if (is_nominal) {
    subset_ways(fit$schema$predictors$levels[[variable]][values], groups)
  } else {
    cut_ways(fit$schema, variable, values, edges, groups)
  }
  list(
    variable = fit$schema$predictors$name[[variable]],
    owner = rep(seq_len(ncol(ways$labels)), each = 2L), label = c(ways$labels),
    tallies = two_way_tallies(fit, at, group, groups, ways),
    before = impurity_before(fit, at, group),
    marks = c(
      both_sides(ways$first, matrix(total_by_code(group, at$mark, groups)))
    )
  )
}

# Ways to part some groups in two: `labels` has a column for each, `first()`
# totals the rows of a matrix of groups on each one's first side, and
# `members(i)` says which groups those are.

subset_ways <- function(levels, groups) {
  labels <- c(levels, "missing")[seq_len(groups)]
  is_first <- if (groups <= most_listed_levels) {
    bits <- 2^(seq_len(groups) - 1L)
    outer(seq_len(2^(groups - 1L) - 1L), bits, function(a, b) a %/% b %% 2 == 1)
  } else {
    diag(groups) == 1
  }
  side <- function(is_in) {
    more <- sum(is_in) - 6L
    rest <- if (more > 0L) sprintf("+%d more", more)
    toString(c(utils::head(labels[is_in], 6L), rest))
  }
  list(
    labels = rbind(apply(is_first, 1L, side), apply(!is_first, 1L, side)),
    first = function(part) is_first %*% part,
    members = function(i) is_first[i, ]
  )
}

# Where missing values are a group, each cut comes with them on either side, and
# last they stand alone.
cut_ways <- function(schema, variable, values, edges, groups) {
  known <- length(values)
  low <- if (is.null(edges)) values[-known] else edges[values[-known]]
  high <- if (is.null(edges)) values[-1L] else low
  middle <- low / 2 + high / 2
  cut <- ifelse(!is.na(middle) & middle < high, middle, low)
  text <- format_cut(schema, variable, cut, low, high)
  through <- seq_len(known - 1L)
  labels <- rbind(sprintf("<= %s", text), sprintf("> %s", text))
  with_missing <- logical(known - 1L)
  if (groups > known) {
    through <- c(rep(through, each = 2L), known)
    with_missing <- c(rep(c(FALSE, TRUE), known - 1L), FALSE)
    labels <- cbind(labels, c("not missing", ""))[, through, drop = FALSE]
    labels[] <- or_missing(labels, rbind(with_missing, !with_missing))
    labels[2L, length(through)] <- "missing"
  }
  list(
    labels = labels,
    first = function(part) {
      below <- matrix(apply(part, 2L, cumsum), nrow(part))
      below[through, , drop = FALSE] + outer(with_missing, part[groups, ])
    },
    members = function(i) {
      seq_len(groups) <= through[[i]] |
        (seq_len(groups) > known & with_missing[[i]])
    }
  )
}

# Two rows for each way: its first side's totals, then its second's.
both_sides <- function(first, part) {
  firsts <- first(part)
  seconds <- rep(colSums(part), each = nrow(firsts)) - firsts
  rbind(firsts, seconds)[order(rep(seq_len(nrow(firsts)), 2L)), , drop = FALSE]
}

two_way_tallies <- function(fit, at, group, groups, ways) {
  count <- ncol(ways$labels)
  if (identical(fit$settings$criterion, "mae")) {
    if (as.double(count) * length(group) > most_median_work) {
      stop_argument(
        "With {.val mae} there are too many candidates to list. Use
         {.code all = FALSE}, or a smaller node."
      )
    }
    return(do.call(rbind, lapply(seq_len(count), function(i) {
      branch_tallies(fit, at, 2L - ways$members(i)[group], 2L)
    })))
  }
  part <- branch_tallies(fit, at, group, groups)
  if (!is.null(model_classes(fit))) {
    return(pmax(both_sides(ways$first, part), 0))
  }
  centre <- sum(part[, 2L] * part[, 3L]) / sum(part[, 2L])
  step <- part[, 3L] - centre
  sums <- both_sides(ways$first, cbind(
    part[, 1:2], part[, 2L] * step, part[, 2L] * (part[, 4L] + step^2)
  ))
  step <- sums[, 3L] / sums[, 2L]
  cbind(sums[, 1:2], centre + step, pmax(sums[, 4L] / sums[, 2L] - step^2, 0))
}
