# The remarks under a tree's printout.

fold_note <- function(outline) {
  if (all(outline$folded == 0L)) {
    return(NULL)
  }
  sprintf(
    paste(
      "%s are folded away. To see more, give print() a larger `max_leaves` or",
      "`max_depth`, or a starting point such as `node = %d`."
    ),
    count_leaves(sum(outline$folded)), outline$node[which.max(outline$folded)]
  )
}

omitted_note <- function(outline) {
  if (outline$omitted > 0L) {
    sprintf(
      "Node %d has %s, which a larger `max_leaves` shows.", outline$node[1L],
      count_of(outline$omitted, "more branch", "more branches")
    )
  }
}

#' @param seen Whether training rows lacked a value that is tested. Imputing
#'   leaves no trace of that.
#' @noRd
missing_note <- function(fit, seen) {
  method <- fit$settings$missing
  if (method == "impute") {
    return(imputed_note(fit))
  }
  notes <- c(
    fractional = paste(
      "A row that lacks a value is shared among the branches, in proportion",
      "to their sizes."
    ),
    surrogate = paste(
      "A row that lacks a value follows the surrogate splits in summary(),",
      "and failing those the branch marked \"or missing\"."
    )
  )
  if (seen) unname(notes[names(notes) == method])
}

imputed_note <- function(fit) {
  fills <- vapply(model_used(fit), function(j) {
    value <- format_values(fit$schema, j, fit$settings$fills[[j]])
    paste(fit$schema$predictors$name[j], "=", value)
  }, "")
  if (length(fills) > 0L) {
    paste0("Missing values count as ", comma_list(fills, 5L), ".")
  }
}

# Why the figures may not be those that a reader would work out from the rows.
figure_notes <- function(fit, nodes) {
  settings <- fit$settings
  held_out <- if (uses_validation(settings$prune)) {
    round(count_cases(fit$training) - nodes$n[1L])
  }
  c(
    if (isTRUE(held_out > 0)) {
      paste(
        count_of(held_out, "row was", "rows were"), "held out for validation."
      )
    },
    if (!is.null(fit$training$weights) || !is.null(settings$class_weights)) {
      "n counts rows, and the predictions are weighted."
    },
    if (!is.null(settings$costs)) {
      "Each prediction is the class of least expected cost."
    },
    if (isTRUE(settings$shrink > 0)) {
      sprintf(
        "Predictions are shrunk towards the root's (`shrink` is %s).",
        format_number(settings$shrink)
      )
    },
    if (is_boosted_tree(fit)) {
      "Each prediction is this tree's addition to the model's margin."
    }
  )
}

root_note <- function(fit, nodes) {
  if (nodes$leaf[1L]) {
    paste("The tree has no splits:", root_reason(fit, nodes))
  }
}

root_reason <- function(fit, nodes) {
  settings <- fit$settings
  if (nodes$n[1L] == 1) {
    return("there is only one row.")
  }
  stop <- leaf_reasons(fit, nodes)[1L]
  # C4.5 also collapses splits as it grows, and no setting brings those back.
  if (stop == "pruned" && length(fit$grown$n) == 1L) {
    return("none lowers the number of errors on the training rows.")
  }
  switch(stop,
    pure = "every row has the same response.",
    max_depth = "`max_depth` is 0.",
    max_leaves = sprintf(
      "no split fits within `max_leaves` (%s).",
      format_count(settings$max_leaves)
    ),
    min_split = sprintf(
      "there are fewer rows than `min_split` (%s).",
      format_count(settings$min_split)
    ),
    min_gain = "no split reduces the impurity by as much as `min_gain`.",
    not_significant = paste(
      "no predictor is significantly related to the response at",
      sprintf(
        "`alpha_split` (%s).", format_number(settings$algorithm$alpha_split)
      )
    ),
    pruned = paste(
      "pruning removed them all, as none earned its place.",
      "`prune = \"none\"` keeps them."
    ),
    paste(
      "the predictors are constant, or none usefully divides the rows into",
      sprintf(
        "branches of at least `min_leaf` (%s).", format_count(settings$min_leaf)
      )
    )
  )
}
