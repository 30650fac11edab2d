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
  value <- tested_values(splits, split, trace$row, columns, shown)
  route <- c("fractional", "missing", "observed", "surrogate")[
    pmin(trace$via, 1L) + 3L
  ]
  route[route == "missing" & !is.na(value)] <- "unseen level"
  route[node == 1L] <- "baseline"
  list(
    step = nodes$depth[node], node = node,
    variable = as.character(edges$variable[node]), value = value,
    condition = as.character(edges$text[node]), route = route,
    surrogate = surrogate_text(fit$schema, splits, split, nodes, trace),
    share = trace$share
  )
}

# What each split found in the parallel element of `rows`, as text.
tested_values <- function(splits, split, rows, columns, shown) {
  text <- rep(NA_character_, length(split))
  variable <- splits$variable[split]
  for (at in split(seq_along(split), variable)) {
    text[at] <- shown(variable[at[1L]], rows[at])
  }
  linear <- which(splits$kind[split] == "linear")
  for (at in split(linear, split[linear])) {
    sums <- linear_sums(splits, split[at[1L]], rows[at], columns)
    text[at] <- replace(format_number(sums, 7L), is.na(sums), NA)
  }
  text
}

linear_sums <- function(splits, split, rows, columns) {
  terms <- Map(
    function(coefficient, variable, fill) {
      x <- .subset(columns[[variable]], rows)
      coefficient * replace(x, is.na(x), fill)
    },
    splits$keys[[split]], splits$targets[[split]], splits$fills[[split]]
  )
  Reduce(`+`, terms)
}

# The condition that stood in for the split, where one did.
surrogate_text <- function(schema, splits, split, nodes, trace) {
  at <- which(trace$via > 0L)
  by <- split[at] + trace$via[at]
  branch <- nodes$branch[trace$node[at]]
  key <- by + as.double(branch) * length(splits$kind)
  first <- !duplicated(key)
  ranges <- branch_ranges(schema, splits, by[first], branch[first])
  text <- range_words(schema, ranges)$text[match(key, key[first])]
  replace(rep(NA_character_, length(split)), at, text)
}
