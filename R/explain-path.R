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
  steps <- describe_steps(fit, nodes, trace, columns, shown)

  visits <- tabulate(trace$row, attr(columns, "rows"))
  sizes <- visits[targets$row]
  at <- sequence(sizes, from = cumsum(visits)[targets$row] - sizes + 1L)
  target <- rep.int(seq_along(sizes), sizes)
  node <- trace$node[at]
  value_at <- function(node) nodes$value[cbind(node, targets$output[target])]
  prediction <- value_at(node)
  before <- replace(value_at(nodes$parent[node]), node == 1L, 0)
  c(
    list(target = target), lapply(steps, `[`, at),
    list(
      prediction = prediction,
      contribution = trace$share[at] * (prediction - before)
    )
  )
}

# The columns that do not depend on the class, parallel to `trace`.
describe_steps <- function(fit, nodes, trace, columns, shown) {
  splits <- tree_splits(fit$tree)
  edges <- branch_conditions(fit)
  node <- trace$node
  split <- nodes$split[nodes$parent[node]]
  tested <- tested_values(splits, split, trace$row, columns, shown)
  route <- c("fractional", "missing", "observed", "surrogate")[
    pmin(trace$via, 1L) + 3L
  ]
  route[route == "missing" & !is.na(tested$text)] <- "unseen level"
  route[route == "observed" & tested$filled] <- "missing"
  route[node == 1L] <- "baseline"
  steps <- list(
    step = nodes$depth[node], node = node,
    variable = as.character(edges$variable[node]), value = tested$text,
    condition = as.character(edges$text[node]), route = route,
    surrogate = surrogate_text(fit$schema, splits, split, nodes, trace),
    share = trace$share
  )
  sharpen_steps(steps, fit$schema, nodes, splits, tested$number)
}

#' Add digits where rounding would have a value fail its own condition
#'
#' @param x The numbers that the steps tested.
#' @noRd
sharpen_steps <- function(steps, schema, nodes, splits, x) {
  node <- steps$node
  split <- nodes$split[nodes$parent]
  bounds <- branch_bounds(splits, split[-1L], nodes$branch[-1L])
  # Bounds start at node 2, and the root has none.
  edge <- replace(node - 1L, node == 1L, NA)
  high <- bound_gaps(splits, split[-1L], bounds$above)$high[edge]
  low <- bound_gaps(splits, split[-1L], bounds$upto)$low[edge]
  at <- which(x < high | x > low)
  ranges <- branch_ranges(
    schema, splits, split[node[at]], nodes$branch[node[at]], x[at]
  )
  steps$condition[at] <- range_words(schema, ranges)$text

  is_near <- function(bound) abs(x - bound[edge]) <= 1e-6 * abs(x)
  at <- which(is.finite(x) & (is_near(bounds$above) | is_near(bounds$upto)))
  at <- at[steps$value[at] == format_number(x[at], 7L)]
  steps$value[at] <- format_exact(x[at])
  steps
}

#' What each split found in the parallel element of `rows`
#'
#' @return A list: `number`, `text`, and `filled`, whether a linear split had to
#'   stand in for a missing term.
#' @noRd
tested_values <- function(splits, split, rows, columns, shown) {
  number <- rep(NA_real_, length(split))
  text <- rep(NA_character_, length(split))
  filled <- logical(length(split))
  variable <- splits$variable[split]
  for (at in split(seq_along(split), variable)) {
    number[at] <- .subset(columns[[variable[at[1L]]]], rows[at])
    text[at] <- shown(variable[at[1L]], rows[at])
  }
  linear <- which(splits$kind[split] == "linear")
  for (at in split(linear, split[linear])) {
    by <- split[at[1L]]
    terms <- lapply(columns[splits$targets[[by]]], .subset, rows[at])
    number[at] <- linear_sums(terms, splits$keys[[by]], splits$fills[[by]])
    filled[at] <- Reduce(`|`, lapply(terms, is.na))
  }
  known <- linear[!is.na(number[linear])]
  text[known] <- format_number(number[known], 7L)
  list(number = number, text = text, filled = filled)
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
