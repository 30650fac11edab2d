#' See how a model improves with more data
#'
#' Fits the template on growing shares of each fold's training part, and scores
#' it both on those cases and on the held-out ones. A held-out score that is
#' still improving at the right says that more data would help. A wide gap
#' between the two curves says that the model overfits.
#'
#' @inheritSection dt_cv Folds
#' @param sizes Shares of the training part, above 0 and at most 1. Each is a
#'   stratified sample.
#' @inheritParams dt_tune
#' @return A list of class `dt_learning_curve`:
#'   * `results`: a data frame with a row per `size`: the mean number `n` of
#'     training cases, the held-out `mean`, `sd` and `se` of `metric`, and its
#'     `train_mean`, `train_sd` and `train_se` on the training cases.
#'   * `scores`: a data frame of every held-out metric by `size`, `repetition`
#'     and `fold`.
#'   * `metric`, and `folds` as in [dt_cv()].
#'
#'   `plot()` draws both curves and returns `results` invisibly.
#' @family evaluation
#' @examples
#' fit <- dtree(mag ~ ., data = quakes)
#' curve <- dt_learning_curve(fit, quakes, folds = 5)
#' curve
#' plot(curve)
#' @export
dt_learning_curve <- function(fit, data, sizes = c(0.1, 0.2, 0.4, 0.6, 0.8, 1),
                              folds = 10, repeats = 1, ..., metric = NULL,
                              seed = 1, threshold = NULL, positive = NULL,
                              cluster = NULL) {
  check_model(fit)
  check_dots(...)
  scoring <- new_scoring(fit, threshold, positive)
  metric <- check_metric(metric, scoring)
  sizes <- check_sizes(sizes)
  resampling <- new_resampling(
    list(fit), data, rlang::enquo(folds), repeats, seed, scoring
  )
  candidates <- lapply(sizes, function(size) {
    new_candidate(share = size, keep = "training")
  })
  outcomes <- run_resampling(resampling, candidates, cluster, "Learning curve")
  plan <- resampling$plan
  scores <- fold_scores(outcomes, plan, list(size = sizes))
  train <- summarise_folds(stack_outcomes(outcomes, "training")[, metric], plan)
  results <- data.frame(
    size = sizes, n = mean_outcome(outcomes, "n", plan),
    summarise_folds(scores[[metric]], plan),
    stats::setNames(train, paste0("train_", names(train)))
  )
  resampling_result(
    list(results = results, scores = scores, metric = metric),
    resampling, "dt_learning_curve"
  )
}

check_sizes <- function(sizes) {
  shares <- is.numeric(sizes) && isTRUE(all(sizes > 0 & sizes <= 1))
  if (!shares || length(sizes) == 0L) {
    stop_argument(
      "{.arg sizes} must be shares of the cases, above 0 and at most 1."
    )
  }
  sort(unique(as.double(sizes)))
}

#' @export
print.dt_learning_curve <- function(x, ...) {
  print_design("Learning curve", x$design)
  print_metric(x$metric)
  print_scores(x$results[c("size", "n", "mean", "sd", "se", "train_mean")])
  invisible(x)
}

#' @rdname dt_learning_curve
#' @param x The result of `dt_learning_curve()`.
#' @param main A title, or `NULL`.
#' @export
plot.dt_learning_curve <- function(x, ..., main = NULL) {
  check_dots(...)
  results <- x$results
  chart_lines(
    rep(results$n, 2L), c(results$mean, results$train_mean),
    "Training cases", metric_axis(x$metric), main,
    group = rep(c("Held out", "Training"), each = nrow(results)),
    spread = c(results$se, results$train_se), type = "b"
  )
  invisible(results)
}
