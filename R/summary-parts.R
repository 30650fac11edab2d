# The sections that the summaries of trees and ensembles share.

shown_settings <- c(
  "loss", "criterion", "missing", "learn_rate", "l2", "sample_size", "replace",
  "max_features", "max_depth", "max_leaves", "min_split", "min_leaf",
  "min_gain", "bins", "shrink"
)

# The settings that had some effect: no limit and no penalty go unmentioned.
growth_settings <- function(fit) {
  settings <- fit$settings
  options <- settings$algorithm[names(settings$algorithm) != "name"]
  settings <- c(settings[intersect(shown_settings, names(settings))], options)
  Filter(function(x) length(x) == 1L && !x %in% c(NA, 0, Inf), settings)
}

settings_lines <- function(settings) {
  values <- vapply(settings, function(x) {
    if (is.numeric(x)) format_number(x, 7L) else deparse(x)
  }, "")
  # A tab keeps each name on a line with its value.
  text <- paste0(names(settings), "\t=\t", values, collapse = ", ")
  lines <- wrap_lines(text, cli::console_width() - 10L)[[1L]]
  section_lines("Settings", chartr("\t", " ", lines))
}

#' @param scores A list with `metrics` and, for classes, `confusion`.
#' @noRd
score_section <- function(title, scores, max_rows) {
  metrics <- scores$metrics[!is.na(scores$metrics)]
  if (length(metrics) == 0L) {
    return(NULL)
  }
  section_lines(title, c(
    table_lines(lapply(as.list(metrics), format_column, digits = 3L)),
    confusion_lines(scores$confusion, max_rows)
  ))
}

confusion_lines <- function(confusion, max_rows) {
  classes <- rownames(confusion)
  if (length(classes) == 0L || length(classes) > max_rows) {
    return(NULL)
  }
  counts <- matrix(format_count(confusion), length(classes))
  lines <- table_lines(
    c(list("truth \\ prediction" = classes), class_columns(counts, classes, "")),
    left = "truth \\ prediction"
  )
  if (screen_width(lines[1L]) <= cli::console_width()) c("", lines)
}

importance_section <- function(importance, max_rows) {
  used <- importance[importance$importance > 0, ]
  if (nrow(used) > 0L) {
    section_lines(importance_title(used), importance_lines(used, max_rows))
  }
}
