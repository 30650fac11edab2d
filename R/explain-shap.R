# Explains an ensemble's predictions by SHAP values.

#' @param fit A forest or a boosted model.
#' @inheritParams path_steps
#' @return Columns with, for each target, a line for the baseline and one for
#'   each predictor in use; `target` indexes `targets`.
#' @noRd
shap_lines <- function(fit, columns, targets, shown) {
  used <- model_used(fit)
  rows <- seq_len(attr(columns, "rows"))
  values <- shap_values(fit, columns)
  text <- matrix(NA_character_, length(used) + 1L, length(rows))
  for (i in seq_along(used)) {
    text[i + 1L, ] <- shown(used[i], rows)
  }
  target <- rep(seq_along(targets$row), each = nrow(text))
  line <- rep.int(seq_len(nrow(text)), length(targets$row))
  row <- targets$row[target]
  output <- targets$output[target]
  # One margin serves two classes: the first's is minus the second's.
  mirrored <- dim(values)[1L] < length(model_classes(fit))
  list(
    target = target, variable = c(NA, fit$schema$predictors$name[used])[line],
    value = text[cbind(line, row)],
    contribution = if (mirrored) {
      c(-1, 1)[output] * values[cbind(pmin(output, 1L), line, row)]
    } else {
      values[cbind(output, line, row)]
    }
  )
}

#' @return An array of outputs, by the baseline and the predictors in use, by
#'   rows.
#' @noRd
shap_values <- function(fit, columns) {
  base <- fit[["base"]]
  outputs <- max(length(base %||% model_classes(fit)), 1L)
  values <- call_shap_sums(fit, columns)
  dim(values) <- c(outputs, length(model_used(fit)) + 1L, ncol(values))
  if (is.null(base)) {
    return(values / model_size(fit))
  }
  values[, 1L, ] <- values[, 1L, ] + base
  values
}
