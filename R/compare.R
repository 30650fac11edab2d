#' Compare models on the same folds
#'
#' Cross-validates several templates, which may be any mix of trees, forests and
#' boosted models with the same response, `subset` and `counts`. Each is fitted
#' with its own `weights`, and all are scored with the first one's.
#'
#' @inheritSection dt_cv Folds
#' @param fits A list of models. Its names label them.
#' @inheritParams dt_tune
#' @return A list of class `dt_compare`:
#'   * `results`: a data frame with a row per `model`, in the order given: the
#'     `mean`, `sd` and `se` of `metric`; its `difference` from the best
#'     model's, with the standard error `difference_se` of the differences fold
#'     by fold; the mean number of `leaves`; and whether it is the `best`.
#'   * `metrics`: a data frame of every metric's mean by `model`.
#'   * `scores`: a data frame of every metric by `model`, `repetition` and
#'     `fold`.
#'   * `metric`, and `folds` as in [dt_cv()].
#'
#'   `plot()` draws the means, best first, and returns `results` invisibly.
#' @family evaluation
#' @examples
#' fits <- list(
#'   tree = dtree(mag ~ ., data = quakes),
#'   forest = dforest(mag ~ ., data = quakes, trees = 50, seed = 1),
#'   boosting = dboost(mag ~ ., data = quakes, trees = 50)
#' )
#' comparison <- dt_compare(fits, quakes, folds = 5)
#' comparison
#' plot(comparison)
#' @export
dt_compare <- function(fits, data, folds = 10, repeats = 1, ..., metric = NULL,
                       seed = 1, threshold = NULL, positive = NULL,
                       cluster = NULL) {
  check_dots(...)
  fits <- check_fits(fits)
  scoring <- shared_scoring(fits, threshold, positive)
  metric <- check_metric(metric, scoring)
  resampling <- new_resampling(
    fits, data, rlang::enquo(folds), repeats, seed, scoring
  )
  check_same_cases(resampling)
  candidates <- lapply(seq_along(fits), new_candidate)
  outcomes <- run_resampling(resampling, candidates, cluster, "Comparing")
  plan <- resampling$plan
  models <- list(model = names(fits))
  scores <- fold_scores(outcomes, plan, models)
  means <- lapply(scores[scoring$metrics], function(score) {
    summarise_folds(score, plan)$mean
  })
  results <- data.frame(
    models, summarise_folds(scores[[metric]], plan),
    leaves = mean_outcome(outcomes, "leaves", plan)
  )
  resampling_result(
    list(
      results = add_differences(results, scores[[metric]], metric, plan),
      metrics = data.frame(models, means), scores = scores, metric = metric
    ),
    resampling, "dt_compare"
  )
}

add_differences <- function(results, scores, metric, plan) {
  best <- best_result(results, metric)
  scores <- matrix(scores, nrow = length(plan))
  differences <- summarise_folds(scores - scores[, best], plan)
  results$difference <- differences$mean
  results$difference_se <- differences$se
  results$best <- seq_len(nrow(results)) == best
  results
}

# Returns the models, each with a name of its own.
check_fits <- function(fits) {
  models <- rlang::is_bare_list(fits) && length(fits) > 0L &&
    all(vapply(fits, inherits, NA, "dtree_model"))
  if (!models) {
    stop_argument(c(
      "{.arg fits} must be a list of models.",
      i = "For example, {.code list(tree = fit1, forest = fit2)}."
    ))
  }
  for (fit in fits) check_model(fit)
  names <- rlang::names2(fits)
  kinds <- vapply(fits, function(fit) class(fit)[[1L]], "")
  stats::setNames(fits, make.unique(ifelse(nzchar(names), names, kinds), " "))
}

shared_scoring <- function(fits, threshold, positive) {
  same <- function(part) length(unique(lapply(fits, part))) == 1L
  if (!same(model_classes)) {
    stop_argument("The models in {.arg fits} must have the same response.")
  }
  first <- fits[[1L]]
  # Costs on different scales cannot be compared.
  if (!same(function(fit) fit$settings$costs)) first$settings$costs <- NULL
  new_scoring(first, threshold, positive)
}

check_same_cases <- function(resampling) {
  parts <- c("y", "rows", "counts")
  names <- names(resampling$fits)
  for (i in seq_along(names)[-1L]) {
    cases <- resampled_cases(resampling$fits[[i]], resampling$data)
    if (!identical(cases[parts], resampling$cases[parts])) {
      stop_argument(
        "The models in {.arg fits} must have the same response, rows and
         counts, but {.val {names[[1L]]}} and {.val {names[[i]]}} differ."
      )
    }
  }
}

#' @export
print.dt_compare <- function(x, ...) {
  print_design("Comparison", x$design)
  print_metric(x$metric)
  order <- order(!x$results$best, as_loss(x$results$mean, x$metric))
  print_scores(x$results[order, names(x$results) != "best"])
  cat("\nMeans of all metrics\n")
  print_scores(x$metrics[order, ])
  invisible(x)
}

#' @rdname dt_compare
#' @param x The result of `dt_compare()`.
#' @param main A title, or `NULL`.
#' @export
plot.dt_compare <- function(x, ..., main = NULL) {
  check_dots(...)
  ranked <- x$results[order(as_loss(x$results$mean, x$metric)), ]
  chart_bars(
    ranked$mean, ranked$model, metric_axis(x$metric), main, ranked$se,
    bars = FALSE
  )
  invisible(x$results)
}
