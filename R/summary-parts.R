# The sections that the summaries of trees and ensembles share.

shown_settings <- c(
  "loss", "criterion", "missing", "learn_rate", "l2", "sample_size", "replace",
  "max_features", "max_depth", "max_leaves", "min_split", "min_leaf",
  "min_gain", "bins", "shrink", "class_weights", "monotone"
)

# The settings that had some effect: no limit and no penalty go unmentioned.
growth_settings <- function(fit) {
  settings <- fit$settings
  if (settings$max_features >= length(fit$schema$predictors$name)) {
    settings$max_features <- NULL
  }
  if (is_boosted_tree(fit)) settings$criterion <- NULL
  # The heading names the algorithm and its variant.
  options <- unclass(settings$algorithm)
  options[c("name", "oblique", "exhaustive")] <- NULL
  settings <- c(settings[intersect(shown_settings, names(settings))], options)
  is_idle <- function(x) !is.logical(x) && all(x %in% c(NA, 0, Inf))
  Filter(Negate(is_idle), settings)
}

settings_lines <- function(settings) {
  text <- paste(names(settings), "=", vapply(settings, setting_text, ""))
  section_lines("Settings", paragraphs(toString(text), list_breaks))
}

setting_text <- function(x) {
  if (!is.numeric(x)) {
    return(deparse(x))
  }
  text <- format_number(x, 7L)
  if (is.null(names(x))) {
    return(text)
  }
  sprintf("c(%s)", comma_list(paste(names(x), "=", text), 10L))
}

#' @param scores A list with `metrics` and, for classes, `confusion`.
#' @noRd
score_section <- function(title, scores, max_rows) {
  metrics <- scores$metrics[!is.na(scores$metrics)]
  if (length(metrics) == 0L) {
    return(NULL)
  }
  text <- vapply(metrics, format_column, "", digits = 3L)
  lines <- table_lines(as.list(text))
  if (screen_width(lines[1L]) > cli::console_width()) {
    lines <- paste(pad(names(text)), pad(text, right = TRUE))
  }
  section_lines(title, c(lines, confusion_lines(scores$confusion, max_rows)))
}

confusion_lines <- function(confusion, max_rows) {
  classes <- class_labels(rownames(confusion))
  if (length(classes) == 0L || length(classes) > max_rows) {
    return(NULL)
  }
  counts <- matrix(format_count(confusion), length(classes))
  truth <- list("truth \\ prediction" = classes)
  lines <- table_lines(
    c(truth, class_columns(counts, classes, "")),
    left = names(truth)
  )
  if (screen_width(lines[1L]) <= cli::console_width()) c("", lines)
}

importance_section <- function(importance, max_rows) {
  used <- importance[importance$importance > 0, ]
  if (nrow(used) > 0L) {
    section_lines(importance_title(used), importance_lines(used, max_rows))
  }
}
