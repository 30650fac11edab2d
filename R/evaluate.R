#' Score a model's predictions
#'
#' Compares a tree's, forest's or boosted model's predictions with the truth.
#' Scores on the training rows flatter a model: use rows that it has not seen,
#' or [dt_cv()].
#'
#' @section Metrics:
#'
#' | Name | Meaning | Better |
#' |---|---|---|
#' | `accuracy` | The share of cases predicted correctly | higher |
#' | `precision` | The share of a class's predictions that are right | higher |
#' | `recall` | The share of a class's cases that are found | higher |
#' | `f1` | The harmonic mean of precision and recall | higher |
#' | `auc` | The area under the ROC curve | higher |
#' | `brier` | Half the squared error, summed over the classes | lower |
#' | `log_loss` | Minus the natural log of the truth's probability | lower |
#' | `cost` | The mean cost per case, for a model with `costs` | lower |
#' | `rmse`, `mae` | Root mean squared error, mean absolute error | lower |
#' | `r2` | One minus squared error over the variance in `data` | higher |
#'
#' With two classes, `precision`, `recall` and `f1` are those of `positive`,
#' and `brier` is the mean squared error of its probability. With more, the
#' first three are plain means over the classes, and `auc` is Hand and Till's
#' mean over all pairs of classes.
#'
#' A score that would divide by zero, such as the precision of a class that is
#' never predicted, is `NA` and is left out of means. The `f1` of a class that
#' occurs but is never found is 0. In `log_loss`, probabilities are raised to at
#' least `.Machine$double.eps`.
#'
#' @param fit A model from [dtree()], [dforest()] or [dboost()].
#' @param data A data frame with the response and the predictors. If `fit` was
#'   given `x` and `y`, the response is the column `y`. Rows with a missing
#'   response are left out. For a forest, leave `data` out to score the
#'   out-of-bag predictions.
#' @param weights,counts Each row's importance, and how many cases it stands
#'   for, looked up in `data` first. By default they are the columns that `fit`
#'   was given, if `data` has them. `NULL` treats all rows alike.
#' @param threshold With two classes, the probability from which `positive` is
#'   predicted. By default decisions are those of `predict()`.
#' @param positive With two classes, the one of interest. By default the second.
#' @param ... Must be empty.
#' @return A list of class `dt_evaluation`, which has
#'   [plots][plot.dt_evaluation]:
#'   * `metrics`: a named vector.
#'   * `confusion`: a table, truth by prediction.
#'   * `by_class`: a data frame with each class's `n`, `precision`, `recall`,
#'     `f1`, and `auc` against the rest.
#'   * `averages`: a data frame of those scores' `"macro"` (plain) and
#'     `"weighted"` (by `n`) means.
#'   * `n`: the number of cases.
#'
#'   A regression has no `confusion`, `by_class` or `averages`.
#' @family evaluation
#' @examples
#' train <- seq(1, 150, by = 2)
#' fit <- dtree(Species ~ ., data = iris[train, ])
#' scores <- dt_evaluate(fit, iris[-train, ])
#' scores
#' scores$metrics[["accuracy"]]
#'
#' # Out of bag
#' dt_evaluate(dforest(mpg ~ ., data = mtcars, trees = 100, seed = 1))
#' @export
dt_evaluate <- function(fit, data, ..., weights, counts, threshold = NULL,
                        positive = NULL) {
  check_model(fit)
  check_dots(...)
  scoring <- new_scoring(fit, threshold, positive)
  given <- list()
  if (!missing(weights)) given$weights <- rlang::enquo(weights)
  if (!missing(counts)) given$counts <- rlang::enquo(counts)
  if (missing(data)) {
    held <- out_of_bag_predictions(fit, scoring, names(given))
    return(new_evaluation(held, scoring, fit, "out-of-bag"))
  }
  data <- check_scored_data(data)
  cases <- scored_cases(fit, data, given)
  columns <- model_columns(fit, take_rows(data, cases$rows))
  new_evaluation(hold_columns(fit, columns, cases, scoring), scoring, fit)
}

# As hold_predictions(), from the cases' predictors.
hold_columns <- function(fit, columns, cases, scoring) {
  if (is.null(scoring$classes) || !has_one_leaf(fit)) {
    return(hold_predictions(fit, predict_values(fit, columns), cases, scoring))
  }
  leaf <- call_find_leaves(fit, fit$tree, columns)
  hold_leaves(fit, t(fit$tree$value), leaf, cases, scoring)
}

#' As [hold_predictions()], for cases that each reach one leaf
#'
#' Cases of one class in one leaf score alike, so they become one weighted case,
#' and there is next to nothing to sort.
#'
#' @param value A matrix of probabilities.
#' @param leaf Each case's row of `value`.
#' @noRd
hold_leaves <- function(fit, value, leaf, cases, scoring) {
  weight <- case_weights(cases)
  totals <- total_by_cell(leaf, cases$y, weight, nrow(value), ncol(value))
  cells <- which(totals > 0)
  at <- arrayInd(cells, dim(value))
  merged <- list(y = at[, 2L], counts = totals[cells])
  value <- value[at[, 1L], , drop = FALSE]
  held <- hold_predictions(fit, value, merged, scoring)
  held$n <- count_cases(cases)
  held$weighted <- !is.null(cases$weights)
  held
}

#' Put predictions beside the truth, as the metrics take them
#'
#' @param value The matrix that [predict_values()] gives for `cases`.
#' @param cases A list with `y`, `weights` and `counts`.
#' @param scoring From [new_scoring()].
#' @noRd
hold_predictions <- function(fit, value, cases, scoring) {
  decision <- if (!is.null(scoring$classes)) {
    decide(fit, value, scoring$threshold, scoring$positive)
  }
  list(
    y = cases$y, value = value, decision = decision,
    weight = case_weights(cases), n = count_cases(cases),
    weighted = !is.null(cases$weights)
  )
}

out_of_bag_predictions <- function(fit, scoring, given) {
  if (!inherits(fit, "dforest") || length(given) > 0L) {
    stop_argument(c(
      "{.arg data} is missing.",
      i = "Give the rows to score, ideally ones that the model has not seen."
    ))
  }
  rows <- which(!is.na(fit$oob$value[, 1L]))
  if (length(rows) == 0L) {
    stop_argument("{.arg data} is needed, because no row was out of bag.")
  }
  value <- fit$oob$value[rows, , drop = FALSE]
  hold_predictions(fit, value, take_cases(fit$training, rows), scoring)
}

new_evaluation <- function(held, scoring, fit, source = NULL) {
  scores <- score_predictions(held, scoring)
  if (!is.null(scores$by_class)) {
    scores$averages <- class_averages(scores$by_class)
  }
  about <- list(
    n = held$n, response = fit$schema$response$name, source = source,
    positive = scoring$positive, threshold = scoring$threshold, held = held
  )
  structure(c(scores, about), class = "dt_evaluation")
}

class_averages <- function(by_class) {
  means <- lapply(by_class[-(1:2)], function(score) {
    n <- by_class$n * !is.na(score)
    c(mean_known(score), ratio_or_na(sum(n * score, na.rm = TRUE), sum(n)))
  })
  list2DF(c(list(average = c("macro", "weighted")), means))
}

# A wider confusion matrix wraps into blocks that nobody can read.
most_printed_classes <- 20L

#' @export
print.dt_evaluation <- function(x, ...) {
  cases <- c(
    format_number(x$n, 15L), if (x$held$weighted) "weighted", x$source,
    if (x$n == 1) "case" else "cases"
  )
  cat(paste0("Scores for `", x$response, "` on"), cases)
  cat("\n")
  if (!is.null(x$positive)) {
    cat("Positive class: ", x$positive, sep = "")
    if (!is.null(x$threshold)) {
      cat(", from a probability of", format_number(x$threshold))
    }
    cat("\n")
  }
  print_scores(list2DF(as.list(x$metrics)))
  if (NROW(x$confusion) > most_printed_classes) {
    cat("\nSee $confusion and $by_class for", nrow(x$confusion), "classes.\n")
  } else if (!is.null(x$confusion)) {
    cat("\n")
    print(round(x$confusion, 1L))
    print_scores(x$by_class)
  }
  invisible(x)
}

# Prints a data frame after a blank line, without row names.
print_scores <- function(table) {
  cat("\n")
  print(table, digits = 4L, row.names = FALSE)
}
