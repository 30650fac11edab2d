# What the printouts of all models share: a heading and notes on the response.

algorithm_labels <- c(cart = "CART", c45 = "C4.5", id3 = "ID3", chaid = "CHAID")

#' The two lines that open a model's printout
#'
#' @param kind What the model is, such as "Classification forest".
#' @param facts Phrases about its size.
#' @noRd
model_header <- function(fit, kind, facts) {
  rows <- count_cases(fit$training)
  predictors <- length(fit$schema$predictors$name)
  facts <- c(
    if (rows > 0) count_of(rows, "row"),
    count_of(predictors, "predictor"), facts
  )
  c(
    cli::style_bold(paragraphs(paste(kind, "for", fit$schema$response$name))),
    paragraphs(paste(facts, collapse = ", "), list_breaks)
  )
}

task_label <- function(fit) {
  if (is.null(model_classes(fit))) "Regression" else "Classification"
}

tree_header <- function(fit) {
  nodes <- tree_nodes(fit$tree)
  facts <- c(
    count_leaves(sum(nodes$leaf)),
    paste("depth", format_count(max(nodes$depth)))
  )
  if (!is.null(fit$member)) {
    owner <- if (is_boosted_tree(fit)) "a boosted model" else "a forest"
    kind <- sprintf("Tree %d of %s", fit$member$index, owner)
    return(model_header(fit, kind, facts))
  }
  algorithm <- fit$settings$algorithm
  kind <- sprintf(
    "%s tree (%s)", task_label(fit),
    paste(c(
      if (isTRUE(algorithm$oblique)) "oblique",
      if (isTRUE(algorithm$exhaustive)) "exhaustive",
      algorithm_labels[[algorithm$name]]
    ), collapse = " ")
  )
  model_header(fit, kind, c(facts, pruning_phrase(fit)))
}

pruning_phrase <- function(fit) {
  if (length(fit$grown$n) == 1L) {
    return(NULL)
  }
  switch(fit$settings$prune,
    cost_complexity = paste(
      "pruned at cost_complexity", format_number(fit$settings$cost_complexity)
    ),
    cv = "pruned by cross-validation",
    "1se" = "pruned by cross-validation (1 SE rule)",
    pessimistic = "pruned by estimated error",
    reduced_error = "pruned on validation rows",
    early = "stopped early on validation rows",
    none = "not pruned"
  )
}

is_boosted_tree <- function(fit) {
  identical(fit$member$model, "dboost")
}

response_notes <- function(fit) {
  y <- fit$training$y
  dropped <- fit$training$dropped %||% 0
  name <- fit$schema$response$name
  is_binary <- is.null(model_classes(fit)) && length(y) > 0L &&
    all(range(y) == 0:1) && all(y == 0 | y == 1)
  c(
    if (dropped > 0) {
      sprintf(
        "%s left out because %s is missing.",
        count_of(dropped, "row was", "rows were"), name
      )
    },
    if (is_binary) {
      sprintf(
        paste(
          "%1$s holds only 0 and 1, but as numbers, so this is a regression.",
          "For classes, use factor(%1$s) as the response."
        ),
        name
      )
    }
  )
}
