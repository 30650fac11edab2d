#' Print or summarise a forest or a boosted model
#'
#' `print()` gives the model's size, its error and its leading predictors.
#' `summary()` adds its settings, the sizes of its trees, and a forest's full
#' out-of-bag scores or a boosted model's loss along the way. To look inside one
#' tree, take it out with [dt_tree()].
#'
#' @param x,object A model from [dforest()] or [dboost()], or its summary.
#' @param max_rows How many rows of each table to print.
#' @param ... Must be empty.
#' @return `print()` returns `x` invisibly. `summary()` returns a list of class
#'   `summary.dforest` or `summary.dboost`:
#'   \describe{
#'     \item{`settings`}{The arguments that governed growth, with defaults
#'       filled in.}
#'     \item{`metrics`, `confusion`}{A forest's out-of-bag scores, as in
#'       [dt_evaluate()].}
#'     \item{`curve`}{A boosted model's `train` and `validation` loss by
#'       `round`.}
#'     \item{`trees`}{A data frame with each tree's `leaves` and `depth`.}
#'     \item{`importance`}{The table from [dt_importance()].}
#'   }
#' @examples
#' forest <- dforest(Species ~ ., data = iris, trees = 100, seed = 1)
#' forest
#' summary(forest)
#'
#' summary(dboost(mpg ~ ., data = mtcars, trees = 50))
#' @export
print.dforest <- function(x, ...) {
  print_ensemble(x, ..., error_line = out_of_bag_line)
}

#' @rdname print.dforest
#' @export
print.dboost <- function(x, ...) {
  print_ensemble(x, ..., error_line = loss_line)
}

print_ensemble <- function(fit, ..., error_line) {
  check_dots(..., .valid = character())
  check_model(fit)
  writeLines(c(
    ensemble_header(fit), "",
    paragraphs(c(error_line(fit), leaders_line(fit)), list_breaks),
    note_lines(response_notes(fit))
  ))
  invisible(fit)
}

ensemble_header <- function(fit) {
  trees <- count_of(model_size(fit), "tree")
  if (inherits(fit, "dforest")) {
    return(model_header(fit, paste(task_label(fit), "forest"), trees))
  }
  if (length(fit$base) > 1L) {
    trees <- paste(trees, "in", count_of(fit$rounds, "round"))
  }
  rate <- paste("learning rate", format_number(fit$settings$learn_rate))
  kind <- paste("Boosted", tolower(task_label(fit)), "trees")
  model_header(fit, kind, c(trees, rate))
}

out_of_bag_line <- function(fit) {
  error <- fit$oob$error[length(fit$oob$error)]
  if (!isTRUE(error >= 0)) {
    "No row was out of bag, so there is no estimate of the error."
  } else if (is.null(model_classes(fit))) {
    paste("Out-of-bag RMSE:", format_number(sqrt(error)))
  } else {
    paste("Out-of-bag error:", format_percent(error))
  }
}

loss_names <- c(
  squared = "Mean squared error", absolute = "Mean absolute error",
  logistic = "Log loss", softmax = "Log loss"
)

loss_line <- function(fit) {
  at <- match(fit$rounds, fit$curve$round)
  losses <- c(fit$curve$train[at], fit$curve$validation[at])
  text <- paste(format_number(losses), c("in training", "in validation"))
  if (!is.na(at)) {
    name <- loss_names[[fit$settings$loss]]
    paste0(name, ": ", toString(text[!is.na(losses)]))
  }
}

leaders_line <- function(fit) {
  importance <- dt_importance(fit)
  used <- importance$importance > 0
  if (!any(used)) {
    return("No tree found a useful split.")
  }
  shares <- format_percent(importance$importance[used])
  paste(
    "Importance:", comma_list(paste(importance$variable[used], shares), 5L)
  )
}

#' @rdname print.dforest
#' @export
summary.dforest <- function(object, ...) {
  check_dots(...)
  check_model(object)
  scores <- if (!all(is.na(object$oob$value))) dt_evaluate(object)
  ensemble_summary(
    object, list(metrics = scores$metrics, confusion = scores$confusion)
  )
}

#' @rdname print.dforest
#' @export
summary.dboost <- function(object, ...) {
  check_dots(...)
  check_model(object)
  ensemble_summary(object, list(curve = object$curve, rounds = object$rounds))
}

ensemble_summary <- function(fit, own) {
  sizes <- vapply(seq_len(model_size(fit)), function(i) {
    nodes <- tree_nodes(model_tree(fit, i))
    c(sum(nodes$leaf), max(nodes$depth))
  }, integer(2))
  shared <- list(
    header = ensemble_header(fit), settings = growth_settings(fit),
    trees = data.frame(leaves = sizes[1L, ], depth = sizes[2L, ]),
    importance = dt_importance(fit), notes = response_notes(fit)
  )
  structure(c(shared, own), class = paste0("summary.", class(fit)[1L]))
}

#' @rdname print.dforest
#' @export
print.summary.dforest <- function(x, max_rows = 15, ...) {
  check_dots(...)
  max_rows <- check_shown(max_rows, "max_rows")
  writeLines(c(
    x$header, settings_lines(x$settings),
    score_section("Out-of-bag scores", x, max_rows), curve_section(x),
    size_section(x$trees), importance_section(x$importance, max_rows),
    note_lines(x$notes)
  ))
  invisible(x)
}

#' @rdname print.dforest
#' @export
print.summary.dboost <- print.summary.dforest

curve_section <- function(x) {
  if (NROW(x$curve) == 0L) {
    return(NULL)
  }
  rounds <- x$curve$round
  marks <- c(rounds[1L], pretty(rounds, 4L), x$rounds, max(rounds))
  curve <- x$curve[rounds %in% marks, ]
  losses <- Filter(function(x) !all(is.na(x)), curve[c("train", "validation")])
  kept <- curve$round == x$rounds & length(losses) > 1L
  columns <- c(
    list(round = format_count(curve$round)),
    lapply(losses, format_column, like = unlist(losses)),
    list(" " = ifelse(kept, "<- kept", ""))
  )
  section_lines(loss_names[[x$settings$loss]], table_lines(columns, left = " "))
}

size_section <- function(trees) {
  if (nrow(trees) == 0L) {
    return(NULL)
  }
  measures <- c(min = min, median = stats::median, max = max)
  figures <- lapply(measures, function(f) {
    format_count(vapply(trees, function(x) as.double(f(x)), 0))
  })
  section_lines("Trees", table_lines(c(list(" " = names(trees)), figures), " "))
}
