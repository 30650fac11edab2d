#' Plot a forest or a boosted model
#'
#' Draws how the error falls as trees are added: a forest's out-of-bag error, or
#' a boosted model's loss on its training and validation rows. With
#' `type = "partition"` it draws the model's predictions over one or two
#' predictors instead, as [plot.dtree()] describes. To draw one of the trees,
#' take it out with [dt_tree()].
#'
#' @param x A model from [dforest()] or [dboost()].
#' @param type `"curve"` or `"partition"`.
#' @inheritParams plot.dtree
#' @return Invisibly, a data frame of the curve's points, or of the partition's
#'   rectangles.
#' @examples
#' forest <- dforest(Species ~ ., data = iris, trees = 100, seed = 1)
#' plot(forest)
#' plot(forest, type = "partition", data = iris)
#'
#' plot(dboost(mpg ~ ., data = mtcars, seed = 1))
#' @export
plot.dforest <- function(x, type = c("curve", "partition"), ..., legend = TRUE,
                         main = NULL, data = NULL, variables = NULL) {
  check_model(x, c("dforest", "dboost"))
  check_dots(...)
  type <- check_plot_type(type, "curve", names(match.call()))
  check_flag(legend, "legend")
  invisible(if (type == "partition") {
    plot_partition(x, data, variables, main, legend)
  } else if (inherits(x, "dforest")) {
    plot_out_of_bag(x, main)
  } else {
    plot_loss(x, main, legend)
  })
}

#' @rdname plot.dforest
#' @export
plot.dboost <- plot.dforest

plot_out_of_bag <- function(fit, main) {
  error <- fit$oob$error
  if (!any(is.finite(error))) {
    stop_argument(c(
      "This forest has no out-of-bag error: every tree saw every row.",
      i = "Grow it with {.code replace = TRUE} or a {.arg sample_size} below 1."
    ))
  }
  curve <- data.frame(trees = seq_along(error), error = error)
  measure <- if (is.null(model_classes(fit))) "mse" else "error"
  chart_lines(
    curve$trees, error, "Trees", paste("Out-of-bag", risk_labels[[measure]]),
    main
  )
  curve
}

risk_labels <- c(
  brier = "Brier score", error = "error rate", log_loss = "log loss",
  auc = "1 - AUC", cost = "cost", mse = "mean squared error",
  mae = "mean absolute error"
)

plot_loss <- function(fit, main, legend) {
  curve <- fit$curve
  series <- Filter(
    function(loss) any(is.finite(loss)),
    list(Validation = curve$validation, Training = curve$train)
  )
  chart_lines(
    rep(as.integer(curve$round), length(series)), unlist(series), "Rounds",
    loss_names[[fit$settings$loss]], main,
    group = rep(names(series), lengths(series)), legend = legend
  )
  chosen <- match(fit$rounds, curve$round)
  if (!is.null(series$Validation) && !is.na(chosen)) {
    chart_choice(
      fit$rounds, curve$validation[chosen],
      count_of(fit$rounds, "round")
    )
  }
  curve
}

#' Plot a pruning path
#'
#' Draws the training risk of each size of tree and, if the tree was
#' cross-validated, its held-out loss with one standard error to either side.
#' Both are relative to a tree with one leaf. The chosen size is ringed, and a
#' dashed line lies one standard error above the least held-out loss.
#'
#' @param x A table from [dt_complexity()].
#' @inheritParams plot.dtree
#' @return `x`, invisibly.
#' @examples
#' plot(dt_complexity(dtree(Ozone ~ ., data = airquality)))
#' @export
plot.dt_complexity <- function(x, ..., main = NULL) {
  check_dots(...)
  check_plotted_columns(x, c("leaves", "risk", "cv", "cv_se", "chosen"))
  validated <- any(is.finite(x$cv))
  held_out <- c("Cross-validated", risk_labels[attr(x, "metric")])
  series <- c(paste(held_out, collapse = " "), "Training risk")
  kept <- rep(c(validated, TRUE), each = nrow(x))
  leaves <- as.integer(x$leaves)
  chart_lines(
    rep(leaves, 2L)[kept], c(x$cv, x$risk)[kept], "Leaves",
    if (validated) "Relative to the root" else "Training risk, relative",
    main,
    group = rep(series, each = nrow(x))[kept],
    spread = c(x$cv_se, rep(NA, nrow(x)))[kept],
    type = if (nrow(x) > 60L) "l" else "b",
    log = if (max(leaves) > 30L) "x" else ""
  )
  if (validated) {
    bound <- (x$cv + x$cv_se)[which.min(x$cv)]
    chart_reference(h = bound)
    # The curves start high, so this end of the line is clear from below.
    graphics::text(
      graphics::grconvertX(0.01, "npc"), bound, "best + 1 SE",
      adj = c(0, 1.4), cex = 0.75, col = plot_colours$muted
    )
  }
  for (row in which(x$chosen)) {
    chart_choice(
      leaves[row], if (validated) x$cv[row] else x$risk[row],
      count_leaves(leaves[row])
    )
  }
  invisible(x)
}

#' Plot the importance of predictors
#'
#' Draws a bar for each predictor, the most important at the top. Permutation
#' importance gets a line of one standard deviation to either side.
#'
#' @param x A table from [dt_importance()].
#' @param top A whole number: how many predictors to show at most. Fewer are
#'   shown if the figure has no room for their names, and the axis says so.
#' @inheritParams plot.dtree
#' @return The rows of `x` that were drawn, invisibly.
#' @examples
#' plot(dt_importance(dtree(mpg ~ ., data = mtcars)))
#' @export
plot.dt_importance <- function(x, ..., top = 20, main = NULL) {
  check_dots(...)
  check_number(top, "top", 1, whole = TRUE, infinite = TRUE)
  check_plotted_columns(x, c("variable", "importance"))
  room <- floor(graphics::par("fin")[2L] / margin_line()) - 7
  shown <- utils::head(order(-x$importance), min(top, max(room, 1)))
  label <- importance_axis(x)
  if (length(shown) < nrow(x)) {
    label <- sprintf("%s (top %d of %d)", label, length(shown), nrow(x))
  }
  chart_bars(
    x$importance[shown], x$variable[shown], label, main, x[["sd"]][shown]
  )
  invisible(x[shown, ])
}

importance_axis <- function(x) {
  switch(attr(x, "method") %||% "",
    impurity = "Share of the gain",
    splits = "Number of splits",
    permutation = paste(
      metric_labels[[attr(x, "metric")]], "worsened by shuffling"
    ),
    "Importance"
  )
}

check_plotted_columns <- function(x, needed) {
  if (nrow(x) == 0L || !has_columns(x, needed)) {
    stop_argument(
      "{.arg x} must have at least one row, and the columns {.field {needed}}."
    )
  }
}
