#' Convert a tree for partykit and ggparty
#'
#' The party has the tree's node numbers, surrogates and routes for missing
#' values, and predicts as the tree does.
#'
#' It is a `constparty`, which shows the data in its leaves, when the rows of
#' `data` give each leaf the tree's own prediction. Otherwise it is a
#' `simpleparty`, which stores the predictions: so it is without `data`, and
#' with `shrink`, `costs`, medians or empty leaves.
#' `partykit::as.constparty()` turns that into one that summarises `data`.
#'
#' partykit has no oblique splits and cannot divide a row among branches, so a
#' tree with the first, or `data` that needs the second, is an error. In new
#' data it sends such a row down the largest branch. Dates and times appear as
#' numbers. partykit recurses over a tree, so a depth above 500 is an error too.
#'
#' @param obj A tree from [dtree()] or [dt_tree()].
#' @param data The training data, or `NULL`.
#' @param ... Must be empty.
#' @return An object of class `party`.
#' @family frameworks
#' @examplesIf requireNamespace("partykit", quietly = TRUE)
#' fit <- dtree(Species ~ ., data = iris)
#' party <- partykit::as.party(fit, iris)
#' party
#' plot(party)
#' @name dtree-partykit
#' @exportS3Method partykit::as.party
as.party.dtree_model <- function(obj, data = NULL, ...) { # nolint: object_name.
  check_one_tree(obj, "as.party")
  check_dots(...)
  nodes <- tree_nodes(obj$tree)
  splits <- tree_splits(obj$tree)
  if (any(splits$kind == "linear")) {
    stop_party("it has oblique splits", "Fit it without {.code oblique}.")
  }
  if (max(nodes$depth) > 500L) {
    stop_party("its depth is above 500", "Prune it, or set {.arg max_depth}.")
  }
  variables <- party_variables(obj, nodes, splits)
  rows <- party_rows(obj, data, variables)
  party <- partykit::party(
    party_nodes(obj, nodes, splits, variables), rows$data, rows$fitted,
    party_terms(obj$schema, variables),
    info = list(schema = obj$schema, variables = variables)
  )
  constant <- !is.null(data) && reproduces_leaves(obj, nodes, rows$fitted)
  kind <- if (constant) "constparty" else "simpleparty"
  structure(party, class = c("dtree_party", kind, class(party)))
}

# partykit's own conversion of new data would drop rows with missing values.
#' @export
predict.dtree_party <- function(object, newdata = NULL, ...) {
  if (!is.null(newdata)) {
    schema <- object$info$schema
    variables <- object$info$variables
    columns <- schema_columns(schema, newdata, variables$index)
    unknown <- rep(NA_real_, attr(columns, "rows"))
    newdata <- party_frame(schema, variables, columns[variables$index], unknown)
  }
  NextMethod()
}

stop_party <- function(why, cure = NULL) {
  stop_dtree(
    c("partykit cannot represent this tree, because {why}.", i = cure),
    "dtree_error_export"
  )
}

#' The predictors that the party needs
#'
#' @return A list of parallel vectors: their `index` in the schema, `name`,
#'   `kind` and `levels`. partykit wants a level for every branch, so there is
#'   one more where some branch holds only missing values.
#' @noRd
party_variables <- function(fit, nodes, splits) {
  predictors <- fit$schema$predictors
  index <- sort(unique(splits$variable))
  primary <- nodes$split[!nodes$leaf]
  reached <- lengths(lapply(splits$targets[primary], unique))
  apart <- ifelse(
    splits$kind[primary] == "cut", splits$cut[primary] == Inf,
    reached < nodes$branches[!nodes$leaf]
  )
  levels <- predictors$levels[index]
  more <- index %in% splits$variable[primary[apart]] & lengths(levels) > 0L
  levels[more] <- lapply(levels[more], function(x) {
    make.unique(c(x, "(missing)"))
  })
  list(
    index = index, name = predictors$name[index], kind = predictors$kind[index],
    levels = levels, padded = more
  )
}

# Children come after their parent, so going backwards needs no recursion.
party_nodes <- function(fit, nodes, splits, variables) {
  ids <- seq_along(nodes$leaf)
  children <- split(ids, factor(nodes$parent, ids))
  info <- party_info(fit, nodes)
  built <- vector("list", length(ids))
  for (id in rev(ids)) {
    own <- if (!nodes$leaf[[id]]) {
      lapply(
        nodes$split[[id]] + 0:nodes$surrogates[[id]], party_split,
        splits, variables, nodes$branches[[id]]
      )
    }
    built[[id]] <- partykit::partynode(
      id, own[[1L]], if (!is.null(own)) built[children[[id]]],
      surrogates = if (length(own) > 1L) own[-1L], info = info[[id]]
    )
  }
  built[[1L]]
}

party_info <- function(fit, nodes) {
  predictions <- node_predictions(fit)
  lapply(seq_along(predictions), function(id) {
    weight <- nodes$weight[[id]]
    info <- list(prediction = predictions[id], n = c(n = nodes$n[[id]]))
    if (is.factor(predictions)) {
      wrong <- 1 - nodes$observed[id, as.integer(predictions[id])]
      info$error <- c("%" = 100 * wrong)
      shares <- stats::setNames(nodes$value[id, ], levels(predictions))
      info$distribution <- as.table(shares * if (weight > 0) weight else 1)
    } else {
      info$error <- nodes$impurity[[id]] * weight
    }
    info
  })
}

party_split <- function(split, splits, variables, branches) {
  variable <- match(splits$variable[[split]], variables$index)
  missing <- splits$missing[[split]]
  keys <- splits$keys[[split]]
  index <- splits$targets[[split]]
  if (splits$kind[[split]] == "cut") {
    keys <- c(splits$cut[[split]], Inf)
    index <- 1:2
  }
  breaks <- NULL
  if (variables$kind[[variable]] == "number") {
    breaks <- pmax(utils::head(keys, -1L), -.Machine$double.xmax)
    if (!missing %in% c(NA, index)) {
      breaks <- c(breaks, .Machine$double.xmax)
      index <- c(index, missing)
    }
  } else {
    padded <- variables$padded[[variable]]
    codes <- seq_len(length(variables$levels[[variable]]) - padded)
    index <- index[if (splits$kind[[split]] == "levels") {
      match(codes, keys)
    } else {
      findInterval(codes, keys, left.open = TRUE) + 1L
    }]
    if (padded) index <- c(index, if (missing %in% index) NA else missing)
  }
  if (!all(seq_len(branches) %in% index)) {
    stop_party("a split has a branch that no value takes")
  }
  partykit::partysplit(
    variable, breaks, as.integer(index),
    prob = if (!is.na(missing)) as.double(seq_len(branches) == missing)
  )
}

#' The party's `data` and `fitted` frames
#'
#' @param data The user's data, or `NULL` for no rows.
#' @noRd
party_rows <- function(fit, data, variables) {
  if (is.null(data)) {
    columns <- lapply(variables$index, function(index) integer())
    return(list(data = party_frame(fit$schema, variables, columns, integer())))
  }
  data <- check_scored_data(data)
  cases <- resampled_cases(fit, data)
  columns <- model_columns(fit, take_rows(data, cases$rows))
  leaves <- route_rows(fit, columns)
  if (anyDuplicated(leaves$row)) {
    stop_party(
      "it divides rows with missing values among branches",
      "Fit it with another {.arg missing}, or leave those rows out of
       {.arg data}."
    )
  }
  frame <- party_frame(fit$schema, variables, columns[variables$index], cases$y)
  fitted <- list2DF(list(
    "(fitted)" = leaves$node, "(response)" = frame[[length(frame)]],
    "(weights)" = case_weights(cases) %||% rep(1, nrow(frame))
  ))
  list(data = frame, fitted = fitted)
}

party_frame <- function(schema, variables, columns, y) {
  as_column <- function(x, levels, ordered = FALSE) {
    x <- as.double(bare_values(x))
    if (is.null(levels)) {
      return(pmin(pmax(x, -.Machine$double.xmax), .Machine$double.xmax))
    }
    factor(x, seq_along(levels), levels, ordered = ordered)
  }
  frame <- c(
    Map(as_column, columns, variables$levels, variables$kind == "ordered"),
    list(as_column(y, schema$response$levels))
  )
  list2DF(stats::setNames(frame, c(variables$name, schema$response$name)))
}

party_terms <- function(schema, variables) {
  names <- lapply(variables$name, as.name)
  side <- Reduce(function(a, b) call("+", a, b), names) %||% 1
  stats::terms(eval(call("~", as.name(schema$response$name), side), baseenv()))
}

# Whether partykit's summary of the rows in each leaf is the tree's prediction.
reproduces_leaves <- function(fit, nodes, fitted) {
  leaves <- which(nodes$leaf)
  y <- fitted[["(response)"]]
  reached <- all(leaves %in% fitted[["(fitted)"]])
  if (!reached || !is.null(fit$settings$costs) || !is.null(fit$member)) {
    return(FALSE)
  }
  if (is.factor(y)) y <- outer(as.integer(y), seq_len(nlevels(y)), "==")
  totals <- rowsum(cbind(1, y) * fitted[["(weights)"]], fitted[["(fitted)"]])
  means <- totals[, -1L] / totals[, 1L]
  isTRUE(all.equal(c(unname(means)), c(nodes$value[leaves, ]), 1e-10))
}
