#' Cross-validate a model
#'
#' Estimates how well a way of fitting will predict new cases. `fit` is only a
#' template: its formula and arguments are fitted afresh on the training part of
#' each fold, and scored on the rest.
#'
#' @section Folds:
#'
#' Everything that learns from data happens inside each fold, pruning, early
#' stopping and imputation included, so nothing leaks from the held-out cases. A
#' model does not keep a `validation` data frame, so each fold holds out the
#' default share of its own training part instead.
#'
#' A number of `folds` is stratified by the response. The same data and `seed`
#' give the same folds in [dt_cv()], [dt_tune()], [dt_learning_curve()] and
#' [dt_compare()]. A random model keeps its own seed, and R's generator is left
#' alone. To keep rows together, such as one patient's visits, give each row's
#' fold in `folds`.
#'
#' The template's `subset`, `weights` and `counts` apply to both fitting and
#' scoring. A row with a count is divided among numbered folds as its copies
#' would be.
#'
#' `mean` and `sd` are taken over the folds in which a score is defined. `se` is
#' `sd` over the square root of the number of folds in one repeat. Folds share
#' training cases, so it is a rough guide and not the basis of a test.
#'
#' @param fit A model from [dtree()], [dforest()] or [dboost()], as a template.
#' @param data A data frame with the response and the predictors. If `fit` was
#'   given `x` and `y`, the response is the column `y`.
#' @param folds A number of folds (at most one per case is made); or each row's
#'   fold, looked up in `data` first; or a matrix of those with a column per
#'   repeat.
#' @param repeats How many times to draw a number of `folds`.
#' @param seed A whole number that fixes the folds, or `NULL` to draw one from
#'   R's generator.
#' @param cluster A [cluster][dtree-clusters] to fit on, or `NULL`.
#' @inheritParams dt_evaluate
#' @return A list of class `dt_cv`:
#'   * `metrics`: a named vector, the mean of each of [dt_evaluate()]'s metrics.
#'   * `results`: a data frame with each `metric`'s `mean`, `sd` and `se`.
#'   * `scores`: a data frame of the metrics in each `repetition` and `fold`.
#'   * `pooled`: what [dt_evaluate()] gives for all held-out predictions
#'     together, with their confusion matrix and curves. Use it when folds are
#'     too small to score one by one, as in leave-one-out.
#'   * `folds`: a matrix of each row's fold in each repeat, which can be passed
#'     as `folds`; `NULL` if `counts` divided a row among folds.
#'
#'   `plot()` shows each fold's score and their mean, and returns `scores`
#'   invisibly.
#' @family evaluation
#' @examples
#' fit <- dtree(Species ~ ., data = iris)
#' cv <- dt_cv(fit, iris, folds = 5, repeats = 2)
#' cv
#' plot(cv)
#' cv$pooled$confusion
#'
#' # Hold out one month at a time
#' fit <- dtree(Temp ~ Ozone + Wind, data = airquality)
#' dt_cv(fit, airquality, folds = Month)$scores
#' @export
dt_cv <- function(fit, data, folds = 10, repeats = 1, ..., seed = 1,
                  threshold = NULL, positive = NULL, cluster = NULL) {
  check_model(fit)
  check_dots(...)
  scoring <- new_scoring(fit, threshold, positive)
  resampling <- new_resampling(
    list(fit), data, rlang::enquo(folds), repeats, seed, scoring
  )
  outcomes <- run_resampling(
    resampling, list(new_candidate(keep = "held")), cluster, "Cross-validating"
  )
  plan <- resampling$plan
  results <- data.frame(
    metric = scoring$metrics,
    summarise_folds(stack_outcomes(outcomes, "metrics"), plan)
  )
  pooled <- pool_predictions(lapply(outcomes, `[[`, "held"), resampling)
  resampling_result(
    list(
      metrics = stats::setNames(results$mean, results$metric),
      results = results, scores = fold_scores(outcomes, plan),
      pooled = new_evaluation(pooled, scoring, fit, "held-out")
    ),
    resampling, "dt_cv"
  )
}

pool_predictions <- function(parts, resampling) {
  gather <- function(list, name) unlist(lapply(list, `[[`, name))
  plan <- resampling$plan
  cases <- take_cases(
    resampling$cases, gather(plan, "held"), gather(plan, "copies")
  )
  list(
    y = cases$y, value = stack_outcomes(parts, "value"),
    decision = gather(parts, "decision"), weight = case_weights(cases),
    n = count_cases(cases), weighted = !is.null(cases$weights)
  )
}

#' @export
print.dt_cv <- function(x, ...) {
  print_design("Cross-validation", x$design)
  if (!is.null(x$design$positive)) {
    cat("Positive class: ", x$design$positive, "\n", sep = "")
  }
  print_scores(x$results)
  invisible(x)
}

#' @rdname dt_cv
#' @param x The result of `dt_cv()`.
#' @param metric The name of the metric to draw. By default accuracy or RMSE.
#' @param main A title, or `NULL`.
#' @export
plot.dt_cv <- function(x, metric = names(x$metrics), ..., main = NULL) {
  check_dots(...)
  metric <- check_choice(metric, names(x$metrics), "metric")
  scores <- x$scores
  fold <- factor(scores$fold, unique(scores$fold))
  # Repeats stand side by side, so that equal scores do not hide one another.
  shift <- 0.6 * ((scores$repetition - 0.5) / x$design$repeats - 0.5)
  chart_frame(fold, scores[[metric]], "Fold", metric_labels[[metric]], main)
  chart_reference(h = x$metrics[[metric]])
  chart_series(as.integer(fold) + shift, scores[[metric]], type = "p")
  chart_legend(
    c("Held out", paste("Mean", format_number(x$metrics[[metric]], 3L))),
    c(plot_colours$accent, plot_colours$muted),
    pch = c(16L, 45L)
  )
  invisible(scores)
}
