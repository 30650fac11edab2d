#' Plot a model's scores
#'
#' With two classes the curves are those of the positive class. With more there
#' is one for each class against the rest.
#'
#' @param x The result of [dt_evaluate()].
#' @param type For classes:
#'   * `"roc"` (the default): true against false positive rate.
#'   * `"pr"`: precision against recall.
#'   * `"calibration"`: the observed share of a class against its mean predicted
#'     probability, in `bins` intervals of equal width.
#'   * `"confusion"`: the confusion matrix, shaded by the share of each row.
#'
#'   For regression, `"observed"` (the default) or `"residuals"`, each against
#'   the prediction. At most 20,000 evenly spaced rows are drawn.
#' @param bins The number of intervals for `"calibration"`.
#' @param main A title, or `NULL`.
#' @param ... Must be empty.
#' @return A data frame of the points, invisibly.
#' @family evaluation
#' @examplesIf rlang::is_installed("MASS")
#' fit <- dforest(type ~ ., data = MASS::Pima.tr, trees = 100, seed = 1)
#' scores <- dt_evaluate(fit, MASS::Pima.te)
#' roc <- plot(scores)
#' head(roc)
#' plot(scores, type = "pr")
#' plot(scores, type = "calibration")
#' plot(scores, type = "confusion")
#' @export
plot.dt_evaluation <- function(x, type = NULL, ..., bins = 10, main = NULL) {
  check_dots(...)
  types <- if (is.null(x$confusion)) {
    c("observed", "residuals")
  } else {
    c("roc", "pr", "calibration", "confusion")
  }
  type <- check_choice(if (is.null(type)) types else type, types, "type")
  bins <- check_number(bins, "bins", 1, 1e6, whole = TRUE)
  warn_glyphs_once({
    points <- switch(type,
      roc = plot_roc(x, main),
      pr = plot_precision_recall(x, main),
      calibration = plot_calibration(x, bins, main),
      confusion = plot_confusion(x$confusion, main),
      plot_predictions(x, type, main)
    )
  })
  invisible(points)
}

plot_roc <- function(x, main) {
  points <- class_curves(x, threshold_curve)
  points <- points[c("class", "threshold", "false_positive_rate", "recall")]
  unit <- c(0, 1)
  chart_frame(unit, unit, "False positive rate", "True positive rate", main)
  chart_reference(a = 0, b = 1)
  key <- draw_curves(points$false_positive_rate, points$recall, points$class)
  auc <- x$by_class$auc[match(names(key), x$by_class$class)]
  # Useful curves leave this corner empty.
  corner_legend("bottomright", sprintf("AUC %.3f: %s", auc, names(key)), key)
  points
}

plot_precision_recall <- function(x, main) {
  points <- class_curves(x, threshold_curve)
  points <- points[c("class", "threshold", "recall", "precision")]
  chart_frame(c(0, 1), c(0, 1), "Recall", "Precision", main)
  if (!is.null(x$positive)) {
    chart_reference(h = points$precision[[nrow(points)]])
  }
  key <- draw_curves(points$recall, points$precision, points$class, "S")
  chart_legend(names(key), key)
  points
}

plot_calibration <- function(x, bins, main) {
  points <- class_curves(x, calibration_curve, bins)
  chart_frame(c(0, 1), c(0, 1), "Predicted probability", "Observed share", main)
  chart_reference(a = 0, b = 1)
  key <- draw_curves(points$predicted, points$observed, points$class, "b")
  chart_legend(names(key), key)
  points
}

# Stacks `curve()`'s points for the positive class, or for all that occur.
class_curves <- function(x, curve, ...) {
  classes <- x$by_class$class
  shown <- if (is.null(x$positive)) classes else x$positive
  shown <- intersect(shown, classes[x$by_class$n > 0])
  if (length(shown) == 0L) {
    stop_argument("There is no case of {.val {x$positive}} to draw a curve of.")
  }
  do.call(rbind, lapply(shown, function(class) {
    data.frame(class = class, curve(x$held, match(class, classes), ...))
  }))
}

threshold_curve <- function(held, class) {
  ranked <- rank_by_probability(held, class)
  hits <- c(0, ranked$hits)
  misses <- c(0, cumsum(ranked$weight * (ranked$y != class))[ranked$ends])
  precision <- hits / (hits + misses)
  list(
    threshold = c(Inf, ranked$probability),
    false_positive_rate = ratio_or_na(misses, max(misses)),
    recall = hits / max(hits), precision = c(precision[[2L]], precision[-1L])
  )
}

calibration_curve <- function(held, class, bins) {
  probability <- held$value[, class]
  weight <- if (is.null(held$weight)) 1 else held$weight
  totals <- unname(rowsum(
    cbind(1, probability, held$y == class) * weight,
    pmin(floor(probability * bins), bins - 1)
  ))
  n <- totals[, 1L]
  list(n = n, predicted = totals[, 2L] / n, observed = totals[, 3L] / n)
}

# Points closer than this along a curve cannot be told apart on paper.
curve_resolution <- 1 / 2000

# Draws a curve per class, and returns their colours, named by class.
draw_curves <- function(x, y, class, type = "l") {
  travelled <- cumsum(c(0, pmin(abs(diff(x)) + abs(diff(y)), 1, na.rm = TRUE)))
  shown <- !duplicated(floor(travelled / curve_resolution)) | !duplicated(class)
  classes <- unique(class)
  colours <- class_colours(length(classes))
  for (i in seq_along(classes)) {
    own <- shown & class == classes[[i]]
    chart_series(x[own], y[own], colours[[i]], type = type)
  }
  stats::setNames(colours, classes)
}

plot_confusion <- function(confusion, main) {
  check_title(main)
  old <- graphics::par("mar")
  on.exit(graphics::par(mar = old))
  classes <- chart_labelled_figure(rownames(confusion), main, titled = TRUE)
  at <- seq_along(classes)
  bottom <- list(at = at, labels = classes, gap = 0.25)
  below <- margin_line()
  if (widest_label(classes) > category_room(1L, bottom)) {
    bottom$labels <- shorten_labels(classes, 0.3 * graphics::par("fin")[2L])
    bottom$las <- 2L
    below <- widest_label(bottom$labels)
    margins <- replace(graphics::par("mar"), 1L, below / margin_line() + 2.5)
    graphics::par(mar = margins, new = TRUE)
    graphics::plot.new()
  }
  limits <- range(at) + c(-0.5, 0.5)
  graphics::plot.window(limits, limits, xaxs = "i", yaxs = "i")
  draw_counts(confusion)
  # A crowd of classes gets smaller names before axis() leaves any out.
  lines <- min(graphics::par("pin")) / length(at) / margin_line()
  bottom$cex <- min(max(0.9 * lines, 0.55), tick_cex)
  chart_axis(1L, bottom)
  chart_axis(2L, list(at = rev(at), labels = classes, cex = bottom$cex))
  if (!is.null(bottom$las)) below <- widest_label(bottom$labels, bottom$cex)
  left <- widest_label(classes, bottom$cex)
  chart_titles("Prediction", "Truth", main, left, below)
  as.data.frame(confusion, responseName = "n")
}

# Counts that have no room at a readable size are left to the shading.
draw_counts <- function(confusion) {
  across <- col(confusion)
  up <- nrow(confusion) + 1L - row(confusion)
  share <- confusion / pmax(rowSums(confusion), .Machine$double.xmin)
  graphics::rect(
    across - 0.5, up - 0.5, across + 0.5, up + 0.5,
    col = tint(rep(plot_colours$accent, length(share)), 0.04 + 0.6 * c(share)),
    border = plot_colours$paper
  )
  labels <- count_text(round(c(confusion), 1L))
  extent <- max(graphics::strwidth(labels), 1.2 * graphics::strheight("0"))
  size <- min(1, 0.85 / extent)
  if (size >= 0.55) {
    ink <- ifelse(confusion > 0, plot_colours$text, plot_colours$line)
    graphics::text(across, up, labels, cex = size, col = ink)
  }
}

most_drawn_rows <- 20000L

plot_predictions <- function(x, type, main) {
  points <- data.frame(predicted = x$held$value[, 1L], observed = x$held$y)
  points$residual <- points$observed - points$predicted
  rows <- nrow(points)
  drawn <- points[seq(1L, rows, length.out = min(rows, most_drawn_rows)), ]
  xlab <- paste("Predicted", x$response)
  if (type == "observed") {
    y <- drawn$observed
    limits <- range(y, drawn$predicted)
    chart_frame(limits, limits, xlab, paste("Observed", x$response), main)
    chart_reference(a = 0, b = 1)
  } else {
    y <- drawn$residual
    chart_frame(drawn$predicted, c(0, y), xlab, "Residual", main)
    chart_reference(h = 0)
  }
  opacity <- min(0.7, 15 / sqrt(length(y)))
  translucent <- grDevices::dev.capabilities()$semiTransparency
  ink <- if (isFALSE(translucent)) {
    plot_colours$accent
  } else {
    grDevices::adjustcolor(plot_colours$accent, opacity)
  }
  chart_series(drawn$predicted, y, ink, type = "p")
  points
}
