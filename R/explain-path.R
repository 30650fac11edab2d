# Explains a tree's predictions by the steps of each row's path.

#' @param fit A tree.
#' @param columns From [model_columns()].
#' @param targets From [explained_targets()].
#' @param shown A function of a predictor and rows that gives values as text.
#' @return Columns with an element per step; `target` indexes `targets`.
#' @noRd
path_steps <- function(fit, columns, targets, shown) {
  nodes <- tree_nodes(fit$tree)
  trace <- trace_rows(fit, columns)
  visits <- tabulate(trace$row, attr(columns, "rows"))
  sizes <- visits[targets$row]
  target <- rep.int(seq_along(sizes), sizes)
  # With several classes to explain, each row's steps are repeated.
  for_targets <- identity
  if (length(sizes) > length(visits)) {
    at <- sequence(sizes, from = cumsum(visits)[targets$row] - sizes + 1L)
    for_targets <- function(x) x[at]
  }
  before <- rbind(0, nodes$value[nodes$parent[-1L], , drop = FALSE])
  offset <- (targets$output - 1L) * nrow(before)
  cell <- for_targets(trace$node) + rep.int(offset, sizes)
  figures <- list(
    prediction = nodes$value[cell],
    contribution = for_targets(trace$share) * (nodes$value - before)[cell]
  )
  steps <- describe_steps(fit, nodes, trace, columns, shown)
  c(list(target = target), lapply(steps, for_targets), figures)
}

# The columns that do not depend on the class, parallel to `trace`.
describe_steps <- function(fit, nodes, trace, columns, shown) {
  splits <- tree_splits(fit$tree)
  edges <- branch_conditions(fit)
  node <- trace$node
  split <- nodes$split[nodes$parent][node]
  tested <- tested_numbers(splits, split, trace$row, columns)
  close <- close_steps(nodes, splits, node, tested$number)
  steps <- list(
    step = nodes$depth[node], node = node,
    variable = as.character(edges$variable)[node], value = NULL,
    condition = as.character(edges$text)[node],
    route = step_routes(trace, tested$filled),
    surrogate = surrogate_text(fit$schema, splits, split, nodes, trace),
    share = trace$share
  )
  # More digits where rounding would have a value fail its own condition.
  at <- close$in_gap
  ranges <- branch_ranges(
    fit$schema, splits, split[at], nodes$branch[node[at]], tested$number[at]
  )
  steps$condition[at] <- range_words(fit$schema, ranges)$text
  lost <- which(trace$via == -1L)
  # Last, because so many strings slow every later collection of garbage.
  steps$value <- tested_text(tested, trace$row, close$at_bound, shown)
  steps$route[lost[!is.na(steps$value[lost])]] <- "unseen level"
  steps
}

step_routes <- function(trace, filled) {
  routes <- c("fractional", "missing", "observed", "surrogate")
  route <- routes[pmin(trace$via, 1L) + 3L]
  route[filled[route[filled] == "observed"]] <- "missing"
  route[trace$node == 1L] <- "baseline"
  route
}

#' The steps whose number is close to a bound of their branch
#'
#' @param x The numbers that the steps into `node` tested.
#' @return A list of positions: `in_gap`, where the bound may be rounded past
#'   `x`, and `at_bound`, where `x` may be rounded past the bound.
#' @noRd
close_steps <- function(nodes, splits, node, x) {
  split <- nodes$split[nodes$parent[-1L]]
  bounds <- branch_bounds(splits, split, nodes$branch[-1L])
  # Bounds start at node 2, and the root has none.
  by_step <- function(by_edge) c(NA, by_edge)[node]
  high <- bound_gaps(splits, split, bounds$above)$high
  low <- bound_gaps(splits, split, bounds$upto)$low
  near <- function(bound) which(abs(x - by_step(bound)) <= 1e-6 * abs(x))
  at_bound <- union(near(bounds$above), near(bounds$upto))
  list(
    in_gap = union(which(x < by_step(high)), which(x > by_step(low))),
    at_bound = at_bound[is.finite(x[at_bound])]
  )
}

#' What each split found in the parallel element of `rows`
#'
#' @return A list: `number`; the positions of the steps that test each predictor
#'   (`by_variable`) or a `linear` sum; and those where a linear split `filled`
#'   in a missing term.
#' @noRd
tested_numbers <- function(splits, split, rows, columns) {
  number <- rep(NA_real_, length(split))
  # A factor made directly, as split() would search for its levels.
  levels <- format_index(seq_along(columns))
  variable <- class_factor(splits$variable[split], levels)
  by_variable <- split(seq_along(split), variable)
  for (j in which(lengths(by_variable) > 0L)) {
    at <- by_variable[[j]]
    number[at] <- .subset(columns[[j]], rows[at])
  }
  linear <- which((splits$kind == "linear")[split])
  filled <- logical(length(split))
  for (at in split(linear, split[linear])) {
    by <- split[at[1L]]
    terms <- lapply(columns[splits$targets[[by]]], .subset, rows[at])
    number[at] <- linear_sums(terms, splits$keys[[by]], splits$fills[[by]])
    filled[at] <- Reduce(`|`, lapply(terms, is.na))
  }
  list(
    number = number, by_variable = by_variable, linear = linear,
    filled = which(filled)
  )
}

#' @param tested From [tested_numbers()].
#' @param exact The steps whose number must not be rounded.
#' @noRd
tested_text <- function(tested, rows, exact, shown) {
  x <- tested$number
  text <- rep(NA_character_, length(x))
  for (j in which(lengths(tested$by_variable) > 0L)) {
    at <- tested$by_variable[[j]]
    text[at] <- shown(j, rows[at])
  }
  known <- tested$linear[!is.na(x[tested$linear])]
  text[known] <- format_number(x[known], 7L)
  exact <- exact[text[exact] == format_number(x[exact], 7L)]
  text[exact] <- format_exact(x[exact])
  text
}

linear_sums <- function(terms, coefficients, fills) {
  product <- function(x, coefficient, fill) {
    coefficient * replace(x, is.na(x), fill)
  }
  Reduce(`+`, Map(product, terms, coefficients, fills))
}

# The condition that stood in for the split, where one did.
surrogate_text <- function(schema, splits, split, nodes, trace) {
  at <- which(trace$via > 0L)
  by <- split[at] + trace$via[at]
  branch <- nodes$branch[trace$node[at]]
  key <- branch_key(splits, by, branch)
  first <- !duplicated(key)
  ranges <- branch_ranges(schema, splits, by[first], branch[first])
  text <- range_words(schema, ranges)$text[match(key, key[first])]
  replace(rep(NA_character_, length(split)), at, text)
}
