# The arithmetic of scores. Every function takes `held`, a list of predictions
# beside the truth: `y` (class codes or numbers), `value` (a matrix of
# probabilities, or one column of numbers), `decision` (class codes), `weight`
# (doubles, or NULL for equal weights) and `n` (the number of cases).

metric_labels <- c(
  accuracy = "Accuracy", precision = "Precision", recall = "Recall", f1 = "F1",
  auc = "AUC", brier = "Brier score", log_loss = "Log loss", cost = "Mean cost",
  rmse = "RMSE", mae = "MAE", r2 = "R squared"
)

regression_metrics <- c("rmse", "mae", "r2")

#' How to score a model's predictions
#'
#' @param fit A model.
#' @param threshold,positive As in [dt_evaluate()].
#' @return A list: `classes` (`NULL` in regression), `positive` (a class name
#'   when there are two, else `NULL`), `threshold`, `costs`, and `metrics`, the
#'   names of the scores.
#' @noRd
new_scoring <- function(fit, threshold = NULL, positive = NULL) {
  classes <- model_classes(fit)
  if (length(classes) == 2L) {
    positive <- classes[[positive_class(positive, classes)]]
    if (!is.null(threshold)) check_number(threshold, "threshold", 0, 1)
  } else if (!is.null(threshold) || !is.null(positive)) {
    stop_argument(
      "{.arg threshold} and {.arg positive} need a response with two classes."
    )
  }
  costs <- fit$settings$costs
  metrics <- if (is.null(classes)) {
    regression_metrics
  } else {
    absent <- c(regression_metrics, if (is.null(costs)) "cost")
    setdiff(names(metric_labels), absent)
  }
  list(
    classes = classes, positive = positive, threshold = threshold,
    costs = costs, metrics = metrics
  )
}

# Scores as losses, so that less is always better.
as_loss <- function(score, metric) {
  gains <- c("accuracy", "precision", "recall", "f1", "auc", "r2")
  if (metric %in% gains) -score else score
}

#' Score predictions
#'
#' @param scoring From [new_scoring()].
#' @return A list with `metrics` and, for classes, `confusion` and `by_class`.
#' @noRd
score_predictions <- function(held, scoring) {
  if (is.null(scoring$classes)) {
    list(metrics = score_numbers(held))
  } else {
    score_classes(held, scoring)
  }
}

score_numbers <- function(held) {
  error <- held$y - held$value[, 1L]
  deviation <- held$y - weighted_average(held$y, held$weight)
  rmse <- root_mean_square(error, held$weight)
  spread <- root_mean_square(deviation, held$weight)
  varies <- min(held$y) < max(held$y)
  c(
    rmse = rmse, mae = weighted_average(abs(error), held$weight),
    r2 = if (varies) 1 - (rmse / spread)^2 else NA_real_
  )
}

# Of the scores that read every probability, only those in `scoring$metrics`.
score_classes <- function(held, scoring) {
  wants <- function(...) any(c(...) %in% scoring$metrics)
  confusion <- confusion_table(held, scoring$classes)
  areas <- if (wants("auc")) class_areas(held, rowSums(confusion))
  by_class <- class_scores(confusion)
  by_class$auc <- areas$one_against_rest
  rates <- by_class[c("precision", "recall", "f1")]
  rates <- if (is.null(scoring$positive)) {
    vapply(rates, mean_known, 0)
  } else {
    vapply(rates, `[[`, 0, match(scoring$positive, scoring$classes))
  }
  total <- sum(confusion)
  metrics <- c(
    accuracy = sum(diag(confusion)) / total, rates, auc = areas$pairwise,
    if (wants("brier", "log_loss")) probability_scores(held),
    cost = if (!is.null(scoring$costs)) sum(confusion * scoring$costs) / total
  )
  list(metrics = metrics, confusion = confusion, by_class = by_class)
}

confusion_table <- function(held, classes) {
  count <- length(classes)
  cell <- held$y + (held$decision - 1L) * count
  structure(
    total_by_code(cell, held$weight, count^2),
    dim = c(count, count), class = "table",
    dimnames = list(truth = classes, prediction = classes)
  )
}

class_scores <- function(confusion) {
  right <- unname(diag(confusion))
  actual <- unname(rowSums(confusion))
  predicted <- unname(colSums(confusion))
  list2DF(list(
    class = rownames(confusion), n = actual,
    precision = ratio_or_na(right, predicted),
    recall = ratio_or_na(right, actual),
    f1 = ratio_or_na(2 * right, actual + predicted)
  ))
}

probability_scores <- function(held) {
  rows <- length(held$y)
  of_truth <- seq_len(rows) + (held$y - 1) * rows
  error <- held$value
  error[of_truth] <- error[of_truth] - 1
  # The floor keeps the loss of a confident mistake finite.
  surprise <- -log(pmax(held$value[of_truth], .Machine$double.eps))
  c(
    brier = weighted_average(rowSums(error^2), held$weight) / 2,
    log_loss = weighted_average(surprise, held$weight)
  )
}

#' Areas under ROC curves
#'
#' @param totals The weight of each class.
#' @return A list: `one_against_rest`, per class, and `pairwise`, Hand and
#'   Till's mean over the pairs of classes that occur.
#' @noRd
class_areas <- function(held, totals) {
  count <- length(totals)
  if (count == 2L) {
    # The two probabilities sum to one, so one ranking serves both.
    area <- ratio_or_na(outranked_weight(held, 2L)[[1L]], prod(totals))
    return(list(one_against_rest = c(area, area), pairwise = area))
  }
  wins <- matrix(0, count, count)
  for (class in which(totals > 0)) {
    wins[class, -class] <- outranked_weight(held, class)[-class]
  }
  pairs <- outer(totals, totals)
  diag(pairs) <- 0
  list(
    one_against_rest = ratio_or_na(rowSums(wins), unname(rowSums(pairs))),
    pairwise = mean_known(ratio_or_na(wins, pairs))
  )
}

# For each class, the weight of pairs in which a case of `class` has a higher
# probability of `class` than a case of that one. Ties count half.
outranked_weight <- function(held, class) {
  ranked <- rank_by_probability(held, class)
  midway <- (ranked$hits + c(0, utils::head(ranked$hits, -1L))) / 2
  above <- rep.int(midway, diff(c(0L, ranked$ends)))
  total_by_code(ranked$y, above * ranked$weight, ncol(held$value))
}

#' Cases in descending order of one class's probability
#'
#' @param class A class code.
#' @return A list: the sorted `y` and `weight`, and for each distinct
#'   `probability`, where its run `ends` and the weight of `hits` down to there.
#' @noRd
rank_by_probability <- function(held, class) {
  probability <- held$value[, class]
  order <- order(probability, decreasing = TRUE, method = "radix")
  probability <- probability[order]
  y <- held$y[order]
  weight <- if (is.null(held$weight)) rep(1, length(y)) else held$weight[order]
  ends <- which(probability != c(probability[-1L], -1))
  list(
    y = y, weight = weight, probability = probability[ends], ends = ends,
    hits = cumsum(weight * (y == class))[ends]
  )
}

total_by_code <- function(code, weight, count) {
  if (is.null(weight)) {
    return(tabulate(code, count))
  }
  c(total_by_cell(as.integer(code), NULL, as.double(weight), count, 1L))
}

weighted_average <- function(x, weight) {
  if (is.null(weight)) mean(x) else sum(x * weight) / sum(weight)
}

# Scaled, so that the squares of very large or small numbers stay in range.
root_mean_square <- function(x, weight) {
  scale <- max(abs(x), .Machine$double.xmin)
  scale * sqrt(weighted_average((x / scale)^2, weight))
}

ratio_or_na <- function(part, whole) {
  replace(part / whole, whole == 0, NA_real_)
}

mean_known <- function(x) {
  if (all(is.na(x))) NA_real_ else mean(x, na.rm = TRUE)
}
