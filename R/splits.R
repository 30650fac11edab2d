#' The arithmetic at a node
#'
#' Shows every predictor's best split at one node, or every candidate, with the
#' figures that a textbook works out and the reason that it won or lost. The
#' splits and the verdicts come from the search that grew the tree.
#'
#' @param fit A tree from [dtree()].
#' @param data The data frame that it was fitted to.
#' @param node A node's number, as in [dt_nodes()].
#' @param all A flag: every candidate, not only each predictor's best. For a
#'   factor in a binary tree these are all subsets of up to 12 levels, and
#'   otherwise each level against the rest.
#' @return A data frame of class `dt_splits`, which prints as a worked example.
#'   \describe{
#'     \item{`variable`, `split`}{The predictor, and its branches in words.}
#'     \item{`counts`, `entropy`}{Lists: a matrix of weighted counts with a row
#'       per branch and a column per class, and each branch's entropy. For a
#'       numeric response the columns are `n`, `prediction` and `impurity`.}
#'     \item{`known`}{The share of the node's weight that the split places. The
#'       rest lacks the value, and is left out of the counts.}
#'     \item{`conditional_entropy`, `gini`}{The branches' weighted mean entropy
#'       and Gini index.}
#'     \item{`gain`}{The fall in entropy, in bits, times `known`. For a numeric
#'       response, the fall in mean squared or absolute error.}
#'     \item{`penalty`}{What C4.5 takes off a number's gain for its choice of
#'       cuts.}
#'     \item{`split_info`, `gain_ratio`}{The entropy of the branches' sizes,
#'       with the unknown as one more; and `gain - penalty` divided by it.}
#'     \item{`statistic`, `p_value`}{CHAID's test, with Bonferroni's
#'       adjustment.}
#'     \item{`chosen`, `why`}{Whether it won, and the reason. At a leaf, the
#'       winner is the split that would have been made.}
#'   }
#' @seealso `vignette("by-hand")`, [dt_entropy()]
#' @examples
#' fit <- dtree(play ~ ., data = weather, algorithm = "id3")
#' dt_splits(fit, weather)
#'
#' cart <- dtree(play ~ ., data = weather_numeric, min_leaf = 1, prune = "none")
#' dt_splits(cart, weather_numeric, all = TRUE)
#' @export
dt_splits <- function(fit, data, node = 1, all = FALSE) {
  check_one_tree(fit, "dt_splits")
  if (identical(fit$member$model, "dboost")) {
    stop_argument("A boosted tree was fitted to gradients, not to {.arg data}.")
  }
  node <- check_number(node, "node", 1, length(fit$tree$n), whole = TRUE)
  at <- node_cases(fit, check_scored_data(data), node)
  report <- call_inspect_node(fit, at$data, at[c("row", "count")])
  variables <- seq_along(report$verdict)
  best <- lapply(variables, best_candidate, fit, at, report)
  used <- tree_nodes(fit$tree)$split[[node]]
  if (identical(fit$tree$kind[used], match("linear", split_kinds))) {
    best <- c(best, list(linear_candidate(fit, at, node)))
  }
  if (length(best) == 0L) {
    stop_argument("The model has no predictors, and so no splits to compare.")
  }
  table <- judge_candidates(fit, at, best, report, node)
  if (check_flag(all, "all")) {
    table <- with_every_candidate(fit, at, table, report)
  }
  structure(
    table[!names(table) %in% working_columns],
    node = node_heading(fit, at, node), class = c("dt_splits", "data.frame")
  )
}

#' The rows that the tree grew on, and those of them that reach a node
#'
#' @return A list: `data` for the engine, and the node's `row`, `count`, `y`
#'   and `weight`, with their `columns` and a `mark` that is each one's own.
#' @noRd
node_cases <- function(fit, data, node) {
  cases <- resampled_cases(fit, data)
  columns <- schema_columns(
    fit$schema, take_rows(data, cases$rows),
    seq_along(fit$schema$predictors$name), "data"
  )
  grown <- if (identical(cases$y, fit$training$y) &&
                 identical(cases$counts, fit$training$counts)) {
    divide_rows(fit, columns, NULL)$grow
  } else {
    engine_data(fit, columns, cases)
  }
  visits <- if (node > 1) trace_rows(fit, grown$columns)
  here <- visits$node == node
  row <- if (node > 1) visits$row[here] else seq_len(grown$rows)
  if (length(row) == 0L) {
    stop_argument("No row of {.arg data} reaches node {node}.")
  }
  count <- (if (node > 1) visits$share[here] else rep.int(1, length(row))) *
    (grown$counts[row] %||% 1)
  list(
    data = grown, row = row, count = count, y = grown$y[row],
    weight = count * (grown$weights[row] %||% 1),
    mark = seq_along(row) * sqrt(seq_along(row)),
    columns = with_filled(take_columns(grown$columns, row), fit$settings$fills)
  )
}

with_filled <- function(columns, fills) {
  for (j in seq_along(fills)) {
    columns[[j]][is.na(columns[[j]])] <- fills[[j]]
  }
  columns
}

node_heading <- function(fit, at, node) {
  everything <- branch_tallies(fit, at, rep.int(1L, length(at$row)), 1L)
  list(
    number = node, condition = branch_conditions(fit)$text[[node]],
    rows = sum(at$count), tallies = everything, classes = model_classes(fit),
    measure = split_measure(fit), criterion = fit$settings$criterion
  )
}

# The column by which the algorithm compares splits.
split_measure <- function(fit) {
  switch(fit$settings$criterion %||% "test",
    test = "p_value",
    gini = "gini",
    gain_ratio = "gain_ratio",
    "gain"
  )
}

measure_words <- list(
  p_value = c("smallest adjusted p-value", "larger adjusted p-value"),
  gini = c("greatest fall in Gini index", "smaller fall in Gini index"),
  gain_ratio = c("highest gain ratio", "lower gain ratio"),
  gain = c("highest gain", "lower gain")
)

# In the order of the engine's verdicts; the second depends on the rivals.
verdict_words <- c(
  "no split: one value, or too few rows for `min_leaf`", NA,
  "fewer than two branches have `min_leaf` rows",
  "a branch has fewer than `min_leaf` rows", "no gain",
  "gain below the average", "not significant"
)

# Higher is better.
candidate_merit <- function(table, measure) {
  switch(measure,
    p_value = -table$log_p,
    gini = table$gini_gain,
    table[[measure]]
  )
}

is_tied <- function(merit, best) {
  !is.na(merit) & (merit == best | abs(merit - best) <= 1e-9 * abs(best))
}

judge_candidates <- function(fit, at, candidates, report, node) {
  table <- candidate_table(fit, at, candidates)
  words <- measure_words[[split_measure(fit)]]
  merit <- candidate_merit(table, split_measure(fit))
  why <- verdict_words[report$verdict][seq_len(nrow(table))]
  why[why %in% "no gain" & table$penalty > 0] <- "no gain after the penalty"
  winner <- report$chosen
  lost <- is.na(why)
  why[lost] <- if (winner > 0L) words[[2L]] else "no gain"
  if (winner > 0L) {
    tied <- lost & is_tied(merit, merit[[winner]])
    why[tied] <- "a tie: the first column wins"
    why[[winner]] <- words[[1L]]
  }
  nodes <- tree_nodes(fit$tree)
  chosen <- winner
  if (nodes$leaf[[node]] && winner > 0L) {
    why[[winner]] <- paste0(words[[1L]], ", but a leaf: ", nodes$stop[[node]])
  } else if (!nodes$leaf[[node]]) {
    chosen <- fit$tree$variable[[nodes$split[[node]]]]
    if (chosen == 0L) {
      chosen <- nrow(table)
      why[c(winner, chosen)] <- c(
        if (winner > 0L) "the best plain split", "beats every plain split"
      )
    } else if (chosen != winner) {
      why[winner] <- paste(words[[1L]], "on these rows, but not the tree's")
      why[[chosen]] <- "the tree's split, chosen on other rows or predictors"
    }
  }
  table$chosen <- seq_len(nrow(table)) == chosen
  table$why <- why
  table
}

# Each predictor's best takes the place of the candidate that equals it.
with_every_candidate <- function(fit, at, best, report) {
  parts <- lapply(seq_len(nrow(best)), function(variable) {
    own <- best[variable, ]
    others <- if (variable <= length(report$verdict)) {
      every_candidate(variable, fit, at, report$edges[[variable]])
    }
    if (is.null(others)) {
      return(own)
    }
    table <- candidate_table(fit, at, list(others))
    table$penalty <- own$penalty
    table$gain_ratio <- (table$gain - table$penalty) / table$split_info
    table$chosen <- FALSE
    table$why <- lost_within_predictor(fit, table, own)
    same <- c(which(is_tied(table$key, own$key)), nrow(table) + 1L)
    if (!is.na(own$split)) table[same[[1L]], ] <- own
    table
  })
  table <- do.call(rbind, parts)
  `row.names<-`(table, NULL)
}

lost_within_predictor <- function(fit, table, own) {
  measure <- if (split_measure(fit) == "gini") "gini" else "gain"
  merit <- candidate_merit(table, measure)
  best <- candidate_merit(own, measure)
  least <- fit$settings$min_leaf
  if (fit$settings$algorithm$name == "c45") {
    tenth <- table$placed / 10 / length(model_classes(fit))
    least <- pmax(least, pmin(tenth, 25))
  }
  why <- rep(measure_words[[measure]][[2L]], nrow(table))
  why[!is.na(best) & is_tied(merit, best)] <- "a tie: the first candidate wins"
  is_barred <- is.na(best) | (merit > best & !is_tied(merit, best))
  why[is_barred] <- if (own$variable %in% names(fit$settings$monotone)) {
    "breaks `monotone`"
  } else {
    "not among the subsets tried"
  }
  why[table$smallest < least - 1e-6] <- "a branch has too few rows"
  why
}
