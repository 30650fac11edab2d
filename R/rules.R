#' A tree as if-then rules
#'
#' Gives a rule for each leaf, in words and as R code. Repeated tests of one
#' predictor are merged into one interval or one set of levels.
#'
#' @section Missing values and unseen levels:
#' `rule` is for reading. It says "or missing" where training rows took that
#' route, and leaves out surrogate splits.
#'
#' `expression` is exact. Evaluated in a data frame with the training data's
#' column types, it is `TRUE` for the rows that [predict()] sends to the leaf
#' and `FALSE` for the rest, whatever is missing or unseen. Under
#' `missing = "fractional"`, where a row with an unknown value reaches several
#' leaves, it selects the rows with known values, while `n` also counts the
#' shares of the others.
#'
#' @param fit A tree from [dtree()] or [dt_tree()].
#' @param data A data frame on which to score the rules, with the response. By
#'   default they are scored on the training rows. Rows count as often as the
#'   model's `counts` say, and are not weighted.
#' @return A data frame of class `dt_rules`, with a row per leaf:
#'   \describe{
#'     \item{`node`}{The leaf's number.}
#'     \item{`rule`, `expression`}{Its conditions in words and as R code.}
#'     \item{`prediction`}{What the tree predicts there.}
#'     \item{`n`, `support`}{The number and the share of rows that reach it.}
#'     \item{`confidence`}{The share of them in the predicted class; `NA` in
#'       regression.}
#'     \item{`lift`}{`confidence` over that class's share of all rows. In
#'       regression, the leaf's mean over the overall mean; `NA` if any leaf's
#'       mean is negative.}
#'     \item{`mean`}{In regression, the mean response of the leaf's rows.}
#'     \item{`missing`}{The rule's predictors that a row may lack and still
#'       reach the leaf.}
#'   }
#' @seealso [dt_explain()] for one row's path, and [dt_export()] for the whole
#'   model as code.
#' @examples
#' fit <- dtree(Species ~ ., data = iris)
#' rules <- dt_rules(fit)
#' rules
#'
#' # The rows behind the second rule
#' head(iris[eval(str2lang(rules$expression[2]), iris), ])
#'
#' # How the rules hold up on other data
#' odd <- seq(1, 150, by = 2)
#' dt_rules(dtree(Species ~ ., data = iris[odd, ]), data = iris[-odd, ])
#' @export
dt_rules <- function(fit, data = NULL) {
  check_one_tree(fit, "dt_rules")
  nodes <- tree_nodes(fit$tree)
  leaves <- which(nodes$leaf)
  prediction <- node_predictions(fit)[leaves]
  tally <- leaf_tally(fit, nodes, data)
  rules <- leaf_rules(fit, nodes)
  words <- vapply(rules$conditions, paste, "", collapse = " and ")
  columns <- c(
    list(
      node = leaves, rule = words, expression = rules$expression,
      prediction = prediction
    ),
    rule_scores(tally, prediction), list(missing = rules$missing)
  )
  about <- list(
    rule = words, conditions = rules$conditions,
    response = fit$schema$response$name, boosted = is_boosted_tree(fit),
    rows = sum(tally$n), training = is.null(data),
    note = missing_note(fit, rules$seen)
  )
  structure(
    list2DF(columns),
    class = c("dt_rules", "data.frame"), about = about
  )
}

#' Count the cases in each leaf
#'
#' @return A list with an element or row per leaf: `n`; `known`, those with a
#'   response; and `totals`, a matrix of class counts or of the response's sum.
#' @noRd
leaf_tally <- function(fit, nodes, data) {
  if (!is.null(data)) {
    data <- check_scored_data(data)
    routes <- route_rows(fit, model_columns(fit, data))
    return(tally_routes(fit, nodes, routes, rule_cases(fit, data)))
  }
  if (!is.null(fit$training)) {
    return(tally_routes(fit, nodes, training_leaves(fit), fit$training))
  }
  # A tree from an ensemble has no training rows, only its nodes' totals.
  n <- nodes$n[nodes$leaf]
  totals <- nodes$observed[nodes$leaf, , drop = FALSE] * n
  list(n = n, known = n, totals = totals)
}

check_scorable <- function(fit) {
  if (is_boosted_tree(fit)) {
    stop_argument(
      "A boosted model's tree predicts a correction, not the response, so it
       cannot be scored on {.arg data}."
    )
  }
}

rule_cases <- function(fit, data) {
  check_scorable(fit)
  y <- schema_response(fit$schema, data)
  code <- column_argument(fit, "counts", data)
  counts <- if (!is.null(code)) evaluate_extra(code, data, "counts")
  list(y = y, counts = row_amounts(counts, length(y), "counts"))
}

tally_routes <- function(fit, nodes, routes, cases) {
  leaf <- cumsum(nodes$leaf)[routes$node]
  count <- sum(nodes$leaf)
  size <- routes$share * (cases$counts[routes$row] %||% 1)
  n <- total_by_code(leaf, size, count)
  y <- cases$y[routes$row]
  leaf <- leaf[!is.na(y)]
  size <- size[!is.na(y)]
  y <- y[!is.na(y)]
  classes <- length(model_classes(fit))
  totals <- if (classes == 0L) {
    total_by_code(leaf, size * y, count)
  } else {
    total_by_code(leaf + count * (y - 1L), size, count * classes)
  }
  list(
    n = n, known = total_by_code(leaf, size, count),
    totals = matrix(totals, count)
  )
}

rule_scores <- function(tally, prediction) {
  column <- if (is.factor(prediction)) as.integer(prediction) else 1L
  own <- tally$totals[cbind(seq_along(prediction), column)] / tally$known
  overall <- colSums(tally$totals)[column] / sum(tally$known)
  scores <- list(
    n = tally$n, support = tally$n / sum(tally$n), confidence = own,
    lift = own / overall
  )
  if (!is.factor(prediction)) {
    scores$confidence[] <- NA
    if (any(own < 0, na.rm = TRUE)) scores$lift[] <- NA
    scores$mean <- own
  }
  lapply(scores, function(x) replace(x, is.nan(x), NA))
}

#' @rdname dt_rules
#' @param x The result of `dt_rules()`.
#' @param max_rules How many rules to print.
#' @param ... Must be empty.
#' @export
print.dt_rules <- function(x, max_rules = 20, ...) {
  about <- attr(x, "about")
  needed <- c(
    "node", "rule", "prediction", "n", "support", "confidence", "lift"
  )
  # Rows that were edited, or bound on from another model, print as data.
  if (is.null(about) || !has_columns(x, needed) ||
        !all(x$rule %in% about$rule)) {
    return(NextMethod())
  }
  check_dots(...)
  shown <- x[seq_len(min(nrow(x), check_shown(max_rules, "max_rules"))), ]
  title <- sprintf(
    "%s for %s, scored on %s", count_of(nrow(x), "rule"), about$response,
    count_of(about$rows, if (about$training) "training row" else "row")
  )
  outcome <- if (about$boosted) "add" else paste(about$response, "=")
  blocks <- Map(
    rule_lines, rule_headings(shown),
    about$conditions[match(shown$rule, about$rule)],
    paste(outcome, prediction_text(shown$prediction), recycle0 = TRUE)
  )
  writeLines(c(
    cli::style_bold(paragraphs(title)), unlist(blocks),
    note_lines(
      more_line(nrow(x) - nrow(shown), "rule"),
      if (nrow(shown) < nrow(x)) "`max_rules = Inf` prints them all.",
      about$note
    )
  ))
  invisible(x)
}

prediction_text <- function(prediction) {
  if (is.factor(prediction)) {
    class_labels(prediction)
  } else {
    format_column(prediction)
  }
}

rule_headings <- function(rules) {
  figure <- function(name, text) {
    ifelse(nzchar(text), paste0(", ", name, " ", text), "")
  }
  paste0(
    "Node ", format_index(rules$node), ": n ", format_count(rules$n),
    figure("support", format_percent(rules$support)),
    figure("confidence", format_percent(rules$confidence)),
    figure("mean", unpredicted_means(rules)),
    figure("lift", format_column(rules$lift, 3L, like = 1)),
    recycle0 = TRUE
  )
}

# A mean is worth stating only where it is not the prediction.
unpredicted_means <- function(rules) {
  if (is.null(rules[["mean"]])) {
    return("")
  }
  text <- format_column(rules$mean, like = rules$prediction)
  replace(text, text == prediction_text(rules$prediction), "")
}

rule_lines <- function(heading, conditions, outcome) {
  words <- c("if", rep("and", length(conditions) - 1L), "then")
  pieces <- wrap_lines(
    printable(c(conditions, outcome)), cli::console_width() - 7L,
    condition_breaks
  )
  starts <- character(sum(lengths(pieces)))
  starts[cumsum(lengths(pieces)) - lengths(pieces) + 1L] <- words
  c(
    "", paragraphs(heading, list_breaks),
    paste(" ", pad(starts), unlist(pieces))
  )
}
