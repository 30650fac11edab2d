# Permutation importance: scores a model with one predictor shuffled at a time.

# Counts are spelt out as rows to be shuffled, but as no more than these. Up to
# here a forest draws the same bags from either: see urn_pays() in base/urn.h.
most_shuffled_copies <- 1e6

#' @inheritParams dt_importance
#' @return A list of `importance` and `sd` per predictor, with the attributes
#'   `metric` and `out_of_bag`.
#' @noRd
permutation_importance <- function(fit, data, metric, repeats, seed) {
  if (is.null(data)) {
    stop_argument(c(
      "Permutation importance needs {.arg data}.",
      i = "Give rows that the model has not seen, or a forest's training data."
    ))
  }
  check_scorable(fit)
  scoring <- new_scoring(fit)
  metric <- check_metric(metric, scoring)
  repeats <- check_number(repeats, "repeats", 1, 1e4, whole = TRUE)
  seed <- resolve_seed(seed)
  data <- check_scored_data(data)
  trial <- out_of_bag_trial(fit, data) %||% plain_trial(fit, data)
  loss <- function(columns) trial_loss(trial, columns, scoring, metric)
  losses <- with_seed(
    seed, shuffled_losses(trial, model_used(fit), repeats, loss)
  )
  structure(
    list(
      importance = colMeans(losses), sd = apply(losses, 2L, stats::sd)
    ),
    metric = metric, out_of_bag = trial$out_of_bag
  )
}

# A trial is a `fit`, the `columns` to shuffle and the `cases` to score.

plain_trial <- function(fit, data) {
  cases <- scored_cases(fit, data, list())
  if (!is.null(cases$counts)) {
    share <- min(1, max(most_shuffled_copies, nrow(data)) / sum(cases$counts))
    copies <- sample_copies(cases$y, cases$counts, share, 0)
    cases <- take_cases(cases, rep.int(seq_along(copies), copies), NULL)
  }
  columns <- model_columns(fit, take_rows(data, cases$rows))
  list(fit = fit, cases = cases, columns = columns, out_of_bag = FALSE)
}

# NULL unless `data` holds a forest's training rows, which is when it gives both
# the training response and the stored out-of-bag predictions.
out_of_bag_trial <- function(fit, data) {
  training <- fit$training
  # In a large table nearly every tree has seen every row.
  is_table <- count_cases(training) >
    max(most_shuffled_copies, 20 * length(training$y))
  if (!inherits(fit, "dforest") || is_table) {
    return(NULL)
  }
  y <- schema_response(fit$schema, data)
  # The frame that the forest was given, or only the subset that it grew on.
  for (rows in list(training$rows, which(!is.na(y)))) {
    if (length(rows) == length(training$y) &&
          isTRUE(all(y[rows] == training$y))) {
      return(matched_trial(fit, model_columns(fit, take_rows(data, rows))))
    }
  }
}

matched_trial <- function(fit, columns) {
  value <- predict_values(fit, columns, out_of_bag = TRUE)
  if (!isTRUE(all.equal(c(value), c(fit$oob$value), tolerance = 1e-10))) {
    return(NULL)
  }
  counts <- fit$training$counts
  if (!is.null(counts) && sum(counts) <= most_shuffled_copies) {
    at <- rep.int(seq_along(counts), counts)
    fit$training <- take_cases(fit$training, at, NULL)
    columns <- take_columns(columns, at)
    value <- predict_values(fit, columns, out_of_bag = TRUE)
  }
  scored <- which(!is.na(value[, 1L]))
  if (length(scored) > 0L) {
    list(
      fit = fit, cases = take_cases(fit$training, scored), columns = columns,
      scored = scored, counts = fit$training$counts, out_of_bag = TRUE
    )
  }
}

trial_loss <- function(trial, columns, scoring, metric) {
  fit <- trial$fit
  scoring$metrics <- metric
  held <- if (trial$out_of_bag) {
    value <- predict_values(fit, columns, out_of_bag = TRUE)
    value <- value[trial$scored, , drop = FALSE]
    hold_predictions(fit, value, trial$cases, scoring)
  } else {
    hold_columns(fit, columns, trial$cases, scoring)
  }
  as_loss(score_predictions(held, scoring)$metrics[[metric]], metric)
}

#' The rise in loss from each shuffle
#'
#' @param used The predictors to shuffle. The others cannot matter.
#' @param loss A function of columns.
#' @return A matrix of repeats by predictors.
#' @noRd
shuffled_losses <- function(trial, used, repeats, loss) {
  rows <- attr(trial$columns, "rows")
  before <- loss(trial$columns)
  rises <- matrix(0, repeats, length(trial$columns))
  cli::cli_progress_bar("Shuffling", total = repeats * length(used))
  for (turn in seq_len(repeats)) {
    # A row that stands for several cases lends its value that much more often.
    donors <- sample.int(rows, rows, !is.null(trial$counts), trial$counts)
    for (j in used) {
      columns <- trial$columns
      columns[[j]] <- .subset(columns[[j]], donors)
      rises[turn, j] <- loss(columns) - before
      cli::cli_progress_update()
    }
  }
  rises
}

# Evaluates `code` on a stream of its own, and leaves the user's as it was.
with_seed <- function(seed, code) {
  saved <- globalenv()$.Random.seed
  kinds <- RNGkind()
  on.exit(if (is.null(saved)) {
    do.call(RNGkind, as.list(kinds))
    rm(".Random.seed", envir = globalenv())
  } else {
    rlang::env_poke(globalenv(), ".Random.seed", saved)
  })
  set.seed(seed, "Mersenne-Twister", sample.kind = "Rejection")
  code
}
