#' Summarise a tree
#'
#' Gathers what there is to know about a tree beyond its outline: how well it
#' fits its training rows, how it was pruned, which predictors matter, and the
#' figures behind each split and leaf.
#'
#' Scores on the training rows flatter a tree. Use [dt_cv()] or [dt_evaluate()]
#' to learn how it does on new ones.
#'
#' @param object A tree from [dtree()].
#' @param ... Must be empty.
#' @return A list of class `summary.dtree`. A part that does not apply is
#'   `NULL`.
#'   \describe{
#'     \item{`settings`}{The arguments that governed growth, with defaults
#'       filled in.}
#'     \item{`metrics`, `confusion`}{Scores on the training rows, as in
#'       [dt_evaluate()].}
#'     \item{`pruning`}{The table from [dt_complexity()], if cross-validation
#'       chose the size.}
#'     \item{`importance`}{The table from [dt_importance()].}
#'     \item{`splits`}{A row per split: `node`, `variable`, the `condition` of
#'       its first branch, `branches`, `n`, `missing` (rows that lacked the
#'       value) and `gain` (the decrease in weight times impurity). CHAID adds
#'       its test's `statistic` and the Bonferroni-adjusted `p_value`.}
#'     \item{`surrogates`}{A row per surrogate, in the order tried: `node`, the
#'       `condition` that it tests in place of `instead_of`, `agreement` (the
#'       share of rows that it sends the same way) and `adjusted` (its share of
#'       the possible improvement on sending all rows to the larger branch).}
#'     \item{`leaves`}{The leaves' rows of [dt_nodes()].}
#'   }
#' @examples
#' fit <- dtree(Ozone ~ ., data = airquality, missing = "surrogate")
#' summary(fit)
#' summary(fit)$surrogates
#' @export
summary.dtree <- function(object, ...) {
  check_dots(...)
  nodes <- dt_nodes(object)
  flat <- tree_nodes(object$tree)
  scores <- training_scores(object)
  parts <- list(
    header = tree_header(object), settings = growth_settings(object),
    metrics = scores$metrics, confusion = scores$confusion,
    pruning = pruning_table(object), importance = dt_importance(object),
    splits = split_table(object, nodes),
    surrogates = surrogate_table(object), leaves = nodes[nodes$leaf, ],
    notes = c(
      root_note(object, flat), missing_note(object, seen = FALSE),
      figure_notes(object, flat), response_notes(object)
    )
  )
  structure(parts, class = "summary.dtree")
}

training_scores <- function(fit) {
  if (length(fit$training$y) == 0L) {
    return(NULL)
  }
  scoring <- new_scoring(fit)
  held <- if (is.null(scoring$classes) || !has_whole_rows(fit)) {
    hold_predictions(fit, training_values(fit), fit$training, scoring)
  } else {
    leaves <- stored_leaves(fit)
    value <- t(fit$tree$value)[leaves$pruned, , drop = FALSE]
    hold_leaves(fit, value, leaves$node, fit$training, scoring)
  }
  score_predictions(held, scoring)
}

pruning_table <- function(fit) {
  if (uses_folds(fit$settings$prune) && length(fit$grown$n) > 1L) {
    path <- dt_complexity(fit)
    if (!all(is.na(path$cv))) path
  }
}

#' @param described From [dt_nodes()].
#' @noRd
split_table <- function(fit, described) {
  nodes <- tree_nodes(fit$tree)
  splits <- tree_splits(fit$tree)
  node <- which(!nodes$leaf)
  split <- nodes$split[node]
  table <- list2DF(list(
    node = node, variable = described$variable[node],
    condition = described$condition[node + 1L],
    branches = nodes$branches[node], n = nodes$n[node],
    missing = splits$unknown[split], gain = splits$gain[split]
  ))
  if (identical(fit$settings$algorithm$name, "chaid")) {
    table$statistic <- splits$statistic[split]
    table$p_value <- exp(splits$adjusted[split])
  }
  if (length(node) > 0L) table
}

surrogate_table <- function(fit) {
  nodes <- tree_nodes(fit$tree)
  node <- rep.int(seq_along(nodes$leaf), nodes$surrogates)
  if (length(node) == 0L) {
    return(NULL)
  }
  splits <- tree_splits(fit$tree)
  split <- nodes$split[node] + sequence(nodes$surrogates)
  list2DF(list(
    node = node,
    instead_of = first_condition(fit$schema, splits, nodes$split[node]),
    condition = first_condition(fit$schema, splits, split),
    agreement = splits$statistic[split], adjusted = splits$adjusted[split]
  ))
}

first_condition <- function(schema, splits, split) {
  ranges <- branch_ranges(schema, splits, split, rep(1L, length(split)))
  range_words(schema, ranges)$text
}

#' @rdname summary.dtree
#' @param x The result of `summary()`.
#' @param max_rows How many rows of each table to print.
#' @export
print.summary.dtree <- function(x, max_rows = 15, ...) {
  check_dots(...)
  max_rows <- check_shown(max_rows, "max_rows")
  writeLines(c(
    x$header, settings_lines(x$settings),
    score_section("Scores on the training rows", x, max_rows),
    pruning_section(x$pruning, max_rows),
    importance_section(x$importance, max_rows),
    split_section(x$splits, max_rows),
    surrogate_section(x$surrogates, max_rows),
    leaf_section(x$leaves, max_rows), note_lines(x$notes)
  ))
  invisible(x)
}

# A long path shows the sizes nearest to the chosen one.
pruning_section <- function(path, max_rows) {
  if (is.null(path)) {
    return(NULL)
  }
  distance <- abs(seq_len(nrow(path)) - which.max(path$chosen))
  near <- sort(utils::head(order(distance), min(max_rows, 7L)))
  columns <- c(
    list(
      leaves = format_count(path$leaves[near]),
      cost_complexity = format_number(path$cost_complexity[near], 3L)
    ),
    lapply(path[near, c("risk", "cv", "cv_se")], format_column, like = 1),
    list(" " = ifelse(path$chosen[near], "<- chosen", ""))
  )
  section_lines(
    sprintf("Pruning by %s, relative to the root's", attr(path, "metric")),
    c(
      table_lines(columns, left = " "),
      more_line(nrow(path) - length(near), "size")
    )
  )
}

split_section <- function(splits, max_rows) {
  if (is.null(splits)) {
    return(NULL)
  }
  columns <- list(
    node = format_index(splits$node),
    split = ifelse(splits$branches > 2L, splits$variable, splits$condition),
    branches = if (any(splits$branches > 2L)) format_count(splits$branches),
    n = format_count(splits$n),
    missing = if (any(splits$missing > 0)) format_count(splits$missing)
  )
  figures <- if (is.null(splits[["p_value"]])) {
    list(gain = format_column(splits$gain, 3L))
  } else {
    list(
      statistic = format_column(splits$statistic),
      "adjusted p" = format_p_value(splits$p_value)
    )
  }
  columns <- c(columns[lengths(columns) > 0L], figures)
  section_lines("Splits", table_lines(columns, "split", max_rows, "split"))
}

format_p_value <- function(p) {
  ifelse(p < 1e-300, "< 1e-300", sprintf("%.3g", p))
}

surrogate_section <- function(surrogates, max_rows) {
  if (is.null(surrogates)) {
    return(NULL)
  }
  repeated <- duplicated(surrogates$node)
  columns <- list(
    node = replace(format_index(surrogates$node), repeated, ""),
    "instead of" = replace(surrogates$instead_of, repeated, ""),
    surrogate = surrogates$condition,
    agreement = format_percent(surrogates$agreement),
    adjusted = format_percent(surrogates$adjusted)
  )
  words <- c("instead of", "surrogate")
  section_lines(
    "Surrogates, in the order tried when a value is missing",
    table_lines(columns, words, max_rows, squeeze = words)
  )
}

leaf_section <- function(leaves, max_rows) {
  shares <- leaves[startsWith(names(leaves), "prob_")]
  names(shares) <- probability_of(levels(leaves$prediction))
  columns <- list(
    node = format_index(leaves$node), n = format_count(leaves$n),
    prediction = prediction_text(leaves$prediction)
  )
  if (sum(screen_width(names(shares)) + 2L) <= cli::console_width() - 40L) {
    columns <- c(columns, lapply(shares, format_percent))
  }
  columns$stop <- leaves$stop
  left <- c("stop", if (is.factor(leaves$prediction)) "prediction")
  section_lines("Leaves", table_lines(columns, left, max_rows))
}
