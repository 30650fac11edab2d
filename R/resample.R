# Refits models on the training part of each fold and scores them on the rest.
# Cross-validation, tuning, learning curves and comparisons differ only in
# their candidates.

#' Check the arguments that all resampling shares, and plan the folds
#'
#' @param fits A list of models with the same response.
#' @param folds A quosure.
#' @param scoring From [new_scoring()].
#' @inheritParams dt_cv
#' @return A list: `fits`, `data`, `cases`, `plan` and `scoring`.
#' @noRd
new_resampling <- function(fits, data, folds, repeats, seed, scoring) {
  data <- check_scored_data(data)
  cases <- resampled_cases(fits[[1L]], data)
  folds <- evaluate_extra(folds, data, "folds")
  list(
    fits = fits, data = declare_classes(data, fits[[1L]]), cases = cases,
    scoring = scoring,
    plan = plan_folds(cases, folds, repeats, seed, nrow(data))
  )
}

# A fold that lacks a rare class must still accept costs and weights for it.
declare_classes <- function(data, fit) {
  response <- fit$schema$response
  if (is.null(response$term) && is.character(data[[response$name]])) {
    codes <- schema_response(fit$schema, data)
    data <- as.data.frame(data)
    data[[response$name]] <- factor(response$levels, response$levels)[codes]
  }
  data
}

#' Something to score on every fold
#'
#' @param fit Which of the resampling's models is the template.
#' @param changes Arguments that override the template's.
#' @param share How much of each training part to use.
#' @param keep What to return besides the held-out scores: `"held"` for the
#'   predictions, `"training"` for the scores on the training cases.
#' @noRd
new_candidate <- function(fit = 1L, changes = list(), share = 1, keep = "") {
  list(fit = fit, changes = changes, share = share, keep = keep)
}

#' Score every candidate on every fold
#'
#' @param label The label of the progress bar.
#' @return A list with an element per candidate and fold, folds varying fastest.
#' @noRd
run_resampling <- function(resampling, candidates, cluster, label) {
  resampling$candidates <- candidates
  tasks <- seq_len(length(candidates) * length(resampling$plan))
  # A warning about the data would come again from every fold.
  seen <- character()
  withCallingHandlers(
    cluster_map(cluster, tasks, score_fold, resampling, label),
    dtree_warning = function(condition) {
      if (conditionMessage(condition) %in% seen) invokeRestart("muffleWarning")
      seen <<- c(seen, conditionMessage(condition))
    }
  )
}

score_fold <- function(task, resampling) {
  folds <- length(resampling$plan)
  fold <- resampling$plan[[(task - 1L) %% folds + 1L]]
  candidate <- resampling$candidates[[(task - 1L) %/% folds + 1L]]
  training <- training_cases(resampling$cases, fold, candidate$share)
  changes <- candidate$changes
  changes$counts <- training$counts
  model <- suppressMessages(
    refit_repeatably(
      resampling$fits[[candidate$fit]], resampling$data, changes, training$rows
    ),
    classes = "dtree_message"
  )
  local_threads(model$given$threads)
  score <- function(held) score_predictions(held, resampling$scoring)$metrics
  held_out <- take_cases(resampling$cases, fold$held, fold$copies)
  held <- predict_cases(model, held_out, resampling)
  list(
    metrics = score(held), leaves = count_model_leaves(model),
    n = count_cases(training), held = if (candidate$keep == "held") held,
    training = if (candidate$keep == "training") {
      score(predict_cases(model, training, resampling))
    }
  )
}

# The result depends on neither R's generator nor the worker that fits it.
refit_repeatably <- function(fit, data, changes, rows = NULL) {
  changes$seed <- changes$seed %||% fit$settings$seed
  with_seed(1L, refit(fit, data, changes, rows))
}

predict_cases <- function(model, cases, resampling) {
  # A rare level is bound to be new to the fold that holds it out.
  columns <- suppressWarnings(
    model_columns(model, take_rows(resampling$data, cases$rows)),
    classes = "dtree_warning_unseen"
  )
  value <- predict_values(model, columns)
  classes <- resampling$scoring$classes
  # A response such as `factor(x)` has only the classes that its fold saw.
  if (!identical(model_classes(model), classes)) {
    seen <- match(classes, model_classes(model), ncol(value) + 1L)
    value <- cbind(value, 0)[, seen, drop = FALSE]
    model <- resampling$fits[[1L]]
  }
  hold_predictions(model, value, cases, resampling$scoring)
}

count_model_leaves <- function(fit) {
  sum(vapply(model_trees(fit), function(tree) sum(tree$branches == 0L), 0))
}

#' Gather one part of the folds' outcomes
#'
#' @param outcomes From [run_resampling()].
#' @param part The name of a numeric element of each.
#' @return A matrix with a row per outcome.
#' @noRd
stack_outcomes <- function(outcomes, part) {
  do.call(rbind, lapply(outcomes, `[[`, part))
}

#' The scores of every candidate on every fold
#'
#' @param key A named list of one vector, which identifies the candidates.
#' @return A data frame.
#' @noRd
fold_scores <- function(outcomes, plan, key = list()) {
  folds <- list(
    repetition = vapply(plan, `[[`, 0L, "repetition"),
    fold = do.call(c, lapply(plan, `[[`, "fold"))
  )
  list2DF(c(
    lapply(key, rep, each = length(plan)),
    lapply(folds, rep, length.out = length(outcomes)),
    as.data.frame(stack_outcomes(outcomes, "metrics"))
  ))
}

#' Mean and spread over the folds
#'
#' @param scores Numbers: a run of one per fold for each thing to summarise.
#' @return A data frame with `mean`, `sd` and `se`, and a row per run.
#' @noRd
summarise_folds <- function(scores, plan) {
  scores <- matrix(scores, nrow = length(plan))
  sd <- apply(scores, 2L, stats::sd, na.rm = TRUE)
  # Repeats reuse the same cases, so they do not count as more folds.
  folds <- colSums(!is.na(scores)) / plan[[length(plan)]]$repetition
  data.frame(
    mean = apply(scores, 2L, mean_known), sd = sd, se = sd / sqrt(folds)
  )
}

mean_outcome <- function(outcomes, part, plan) {
  summarise_folds(stack_outcomes(outcomes, part), plan)$mean
}

#' Put together what resampling returns
#'
#' @param parts A named list of the results.
#' @param class The class to give it.
#' @noRd
resampling_result <- function(parts, resampling, class) {
  plan <- resampling$plan
  repeats <- plan[[length(plan)]]$repetition
  design <- list(
    response = resampling$fits[[1L]]$schema$response$name,
    n = count_cases(resampling$cases), folds = length(plan) / repeats,
    repeats = repeats, positive = resampling$scoring$positive,
    subset = !is.null(resampling$fits[[1L]]$row_code$subset)
  )
  folds <- fold_matrix(plan, resampling$cases, nrow(resampling$data))
  structure(c(parts, list(folds = folds, design = design)), class = class)
}

check_metric <- function(metric, scoring) {
  if (is.null(metric)) {
    return(intersect(c("cost", "brier", "rmse"), scoring$metrics)[[1L]])
  }
  check_choice(metric, scoring$metrics, "metric")
}

# Which of `results`' rows has the best mean; the smallest model on a tie.
best_result <- function(results, metric) {
  if (all(is.na(results$mean))) {
    stop_argument(c(
      "{.val {metric}} is undefined on every fold.",
      i = "Use fewer {.arg folds} or another {.arg metric}."
    ))
  }
  order(signif(as_loss(results$mean, metric), 12L), results$leaves)[[1L]]
}

print_design <- function(title, design) {
  cat(
    title, " for `", design$response, "`: ", format_number(design$n, 15L),
    " cases", if (design$subset) " (the model's `subset`)",
    " in ", format_number(design$folds), " folds",
    if (design$repeats > 1L) c(", repeated ", design$repeats, " times"), "\n",
    sep = ""
  )
}

print_metric <- function(metric) {
  better <- if (as_loss(1, metric) < 0) "higher" else "lower"
  cat("Held-out ", metric, " (", better, " is better)\n", sep = "")
}

metric_axis <- function(metric) {
  paste(metric_labels[[metric]], "\u00b1 1 standard error")
}
