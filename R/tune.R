#' Choose a model's arguments by cross-validation
#'
#' Scores every setting in a grid on the same folds, chooses one, and fits it to
#' all of `data`. The whole grid is checked before anything is fitted.
#'
#' The chosen setting's own score is a little optimistic, because it was picked
#' for that score. Judge `best` on other rows with [dt_evaluate()].
#'
#' @inheritSection dt_cv Folds
#' @param grid Arguments of the function that made `fit`. A named list gives the
#'   values of each, and every combination is tried. A data frame has a setting
#'   per row. Values that are not single numbers or strings go in a list, as in
#'   `list(algorithm = list("cart", dt_c45(confidence = 0.1)))`. `prune` or
#'   `cost_complexity` replaces whatever pruning the template had.
#' @param metric One of [dt_evaluate()]'s metrics. By default `"brier"` for
#'   classes (`"cost"` with `costs`) and `"rmse"` for numbers.
#' @param rule `"best"` takes the best mean score. `"1se"` takes the setting
#'   with the fewest leaves among those within one standard error of the best.
#' @inheritParams dt_cv
#' @return A list of class `dt_tune`:
#'   * `results`: a data frame with a row per setting: its arguments, the
#'     `mean`, `sd` and `se` of `metric`, the mean number of `leaves` (over all
#'     trees of a model), and whether it was `chosen`.
#'   * `best`: the model with the chosen setting, fitted to all of `data`.
#'   * `setting`: the chosen arguments, as a list.
#'   * `scores`: a data frame of every metric by `setting` (a row of `results`),
#'     `repetition` and `fold`.
#'   * `metric`, `rule`, and `folds` as in [dt_cv()].
#'
#'   `plot()` draws the validation curve, with a line for each combination of
#'   the other arguments, and returns `results` invisibly.
#' @family evaluation
#' @examples
#' fit <- dtree(mag ~ ., data = quakes, prune = "none")
#' tuned <- dt_tune(
#'   fit, quakes,
#'   grid = list(max_depth = 1:7, min_leaf = c(5, 20)), folds = 5, rule = "1se"
#' )
#' tuned
#' plot(tuned)
#' predict(tuned$best, quakes[1:3, ])
#' @export
dt_tune <- function(fit, data, grid, folds = 10, repeats = 1, ...,
                    metric = NULL, rule = c("best", "1se"), seed = 1,
                    threshold = NULL, positive = NULL, cluster = NULL) {
  check_model(fit)
  check_dots(...)
  scoring <- new_scoring(fit, threshold, positive)
  metric <- check_metric(metric, scoring)
  rule <- check_choice(rule, c("best", "1se"), "rule")
  grid <- tidy_grid(if (!missing(grid)) grid)
  settings <- lapply(seq_len(nrow(grid)), function(i) lapply(grid, `[[`, i))
  for (setting in settings) check_changes(fit, setting)
  data <- check_scored_data(data)
  resampling <- new_resampling(
    list(fit), data, rlang::enquo(folds), repeats, seed, scoring
  )
  candidates <- lapply(settings, new_candidate, fit = 1L)
  outcomes <- run_resampling(resampling, candidates, cluster, "Tuning")
  plan <- resampling$plan
  scores <- fold_scores(outcomes, plan, list(setting = seq_along(settings)))
  results <- summarise_folds(scores[[metric]], plan)
  results$leaves <- mean_outcome(outcomes, "leaves", plan)
  chosen <- choose_result(results, metric, rule)
  results$chosen <- seq_along(settings) == chosen
  resampling_result(
    list(
      results = list2DF(c(grid, results)),
      best = refit_repeatably(fit, data, settings[[chosen]]),
      setting = settings[[chosen]], scores = scores, metric = metric,
      rule = rule
    ),
    resampling, "dt_tune"
  )
}

choose_result <- function(results, metric, rule) {
  best <- best_result(results, metric)
  if (rule == "best") {
    return(best)
  }
  loss <- as_loss(results$mean, metric)
  near <- union(best, which(loss <= loss[[best]] + results$se[[best]]))
  near[order(results$leaves[near], loss[near])[[1L]]]
}

#' A grid as a data frame with a row per setting
#'
#' @param grid As in [dt_tune()].
#' @noRd
tidy_grid <- function(grid) {
  check_grid(grid)
  values <- lapply(grid, grid_values)
  if (is.data.frame(grid)) {
    return(list2DF(values))
  }
  list2DF(Map(`[`, values, expand.grid(lapply(values, seq_along))))
}

check_grid <- function(grid) {
  if (!is.list(grid) || length(grid) == 0L || !rlang::is_dictionaryish(grid)) {
    stop_argument(c(
      "{.arg grid} must be a list or data frame with a different name for each
       argument to tune.",
      i = "For example, {.code grid = list(max_depth = 1:6)}."
    ))
  }
  empty <- names(grid)[lengths(grid) == 0L]
  if (length(empty) > 0L) {
    stop_argument("{.arg grid} has no values for {.arg {empty}}.")
  }
  fixed <- intersect(names(grid), c("weights", "counts", "subset", "cluster"))
  if (length(fixed) > 0L) {
    stop_argument("{.arg {fixed}} cannot be tuned in {.arg grid}.")
  }
}

grid_values <- function(values) {
  if (is.factor(values)) {
    return(as.character(values))
  }
  if (inherits(values, "AsIs")) values <- unclass(values)
  # An algorithm, a matrix of costs or a named vector is one value.
  whole <- is.object(values) || is.matrix(values) ||
    is.atomic(values) && !is.null(names(values))
  if (whole) list(values) else values
}

# A column of the grid as short text: a list's names, or else its values.
setting_labels <- function(values) {
  if (!is.list(values)) {
    return(if (is.numeric(values)) format_number(values) else paste(values))
  }
  labels <- vapply(values, setting_label, "")
  named <- nzchar(rlang::names2(values))
  unname(replace(labels, named, names(values)[named]))
}

setting_label <- function(value) {
  if (is.null(value)) {
    return("NULL")
  }
  if (is.data.frame(value)) {
    return(paste(nrow(value), "rows"))
  }
  parts <- vapply(value, function(part) toString(setting_labels(part)), "")
  named <- nzchar(rlang::names2(value)) & rlang::names2(value) != "name"
  toString(paste0(ifelse(named, paste(names(value), "= "), ""), parts))
}

# Longer grids print only their best settings.
most_printed_settings <- 20L

#' @export
print.dt_tune <- function(x, ...) {
  print_design("Tuning", x$design)
  print_metric(x$metric)
  table <- x$results
  arguments <- names(x$setting)
  table[arguments] <- lapply(table[arguments], setting_labels)
  ranking <- order(!table$chosen, as_loss(table$mean, x$metric))
  shown <- sort(utils::head(ranking, most_printed_settings))
  table$chosen <- ifelse(table$chosen, "*", "")
  print_scores(table[shown, ])
  if (length(shown) < nrow(table)) {
    cat("The best", length(shown), "of", nrow(table), "are shown.\n")
  }
  how <- if (x$rule == "1se") " (fewest leaves within one standard error)"
  chosen <- describe_settings(table[x$results$chosen, arguments, drop = FALSE])
  cat("\nChosen", how, ": ", chosen, "\n", sep = "")
  invisible(x)
}

# "max_depth = 3, min_leaf = 5" for each row of a grid.
describe_settings <- function(grid) {
  pairs <- Map(paste, names(grid), "=", lapply(grid, setting_labels))
  do.call(paste, c(unname(pairs), sep = ", "))
}

#' @rdname dt_tune
#' @param x The result of `dt_tune()`.
#' @param along The name of the argument on the horizontal axis. By default the
#'   numeric one with the most values. If it is not numeric, the plot has a row
#'   per setting instead.
#' @param main A title, or `NULL`.
#' @export
plot.dt_tune <- function(x, along = NULL, ..., main = NULL) {
  check_dots(...)
  grid <- x$results[names(x$setting)]
  distinct <- lengths(lapply(grid, unique))
  numeric <- vapply(grid, is.numeric, NA)
  along <- along %||% names(which.max(distinct * numeric))
  along <- check_choice(along, names(grid), "along")
  varying <- grid[distinct > 1L | names(grid) == along]
  if (numeric[[along]] && distinct[[along]] > 1L) {
    plot_validation_curve(x, varying, along, main)
  } else {
    labels <- unname(lapply(varying, setting_labels))
    labels <- do.call(paste, c(labels, sep = "; "))
    labels <- paste0(labels, ifelse(x$results$chosen, " (chosen)", ""))
    chart_bars(
      x$results$mean, labels, metric_axis(x$metric), main, x$results$se,
      bars = FALSE
    )
  }
  invisible(x$results)
}

plot_validation_curve <- function(x, grid, along, main) {
  results <- x$results
  others <- grid[names(grid) != along]
  group <- if (length(others) > 0L) describe_settings(others)
  at <- setting_axis(grid[[along]])
  order <- order(at)
  wide <- is.numeric(at) && min(at) > 0 && max(at) / min(at) >= 50
  chart_lines(
    at[order], results$mean[order], along, metric_axis(x$metric), main,
    group[order], results$se[order],
    type = "b", log = if (wide) "x" else ""
  )
  chosen <- results$chosen
  chart_choice(as.numeric(at)[chosen], results$mean[chosen], "chosen")
}

# `Inf` has no place on an axis of numbers, so then the values are categories.
setting_axis <- function(values) {
  if (!all(is.finite(values))) {
    return(factor(values))
  }
  whole <- rlang::is_integerish(values) && max(abs(values)) < 1e9
  if (whole) as.integer(values) else values
}
