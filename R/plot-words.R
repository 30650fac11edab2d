# The text of a tree plot. A card is one way to draw a node: as a "split", a
# "leaf", a "stub" (a folded subtree) or the "rest" (its folded branches).

#' The text of some cards
#'
#' @param subject From [plot_subject()].
#' @param cards From [plot_cards()].
#' @param roomy `FALSE` to wrap tightly and leave out what is optional.
#' @return Lists of blocks, one per card: the `edge` label, the `title`, and
#'   the `notes` under it.
#' @noRd
card_words <- function(subject, cards, roomy) {
  list(
    edge = edge_words(subject, cards, roomy),
    title = title_words(subject, cards, roomy),
    notes = note_words(subject, cards, roomy)
  )
}

edge_words <- function(subject, cards, roomy) {
  blocks <- rep(list(character()), length(cards$node))
  rest <- cards$kind == "rest"
  blocks[rest] <- sprintf("+%d more", cards$branches[rest])
  labelled <- !rest & cards$node != subject$node
  nodes <- unique(cards$node[labelled])
  if (length(nodes) > 0L) {
    blocks[labelled] <- condition_blocks(subject, nodes, roomy)[
      match(cards$node[labelled], nodes)
    ]
  }
  blocks
}

edge_ranges <- function(subject, nodes) {
  branch_ranges(
    subject$fit$schema, subject$splits,
    subject$nodes$split[subject$nodes$parent[nodes]],
    subject$nodes$branch[nodes]
  )
}

condition_blocks <- function(subject, nodes, roomy) {
  schema <- subject$fit$schema
  ranges <- edge_ranges(subject, nodes)
  columns <- if (roomy) 26L else 13L
  tests <- device_text(range_words(schema, ranges, max_levels = 1L)$test)
  tests <- sub("^<= ", "\u2264 ", tests)
  blocks <- wrap_text(tests, columns, breaks = "(?<=[^<=>\u2264] )")

  codes <- range_codes(schema, ranges)
  sets <- which(lengths(codes) > 0L & !ranges$none)
  blocks[sets] <- lapply(sets, function(i) {
    levels <- schema$predictors$levels[[ranges$variable[i]]][codes[[i]]]
    wrap_levels(
      device_text(level_labels(levels)), columns,
      most = if (roomy) 3L else 2L, shown = subject$max_levels
    )
  })
  blocks
}

title_words <- function(subject, cards, roomy) {
  split <- subject$nodes$split[cards$node]
  text <- count_leaves(cards$leaves)
  leaf <- cards$kind == "leaf"
  text[leaf] <- prediction_labels(subject, cards$node[leaf])
  open <- cards$kind == "split"
  text[open] <- split_names(subject$fit$schema, subject$splits, split[open])
  text <- device_text(text)
  blocks <- wrap_text(text, if (roomy) 22L else 11L)

  sums <- open & subject$splits$kind[split] %in% "linear"
  blocks[sums] <- wrap_text(
    text[sums], if (roomy) 32L else 22L,
    most = 8L, breaks = "(?<= )(?=[+-] )"
  )
  blocks
}

prediction_labels <- function(subject, nodes) {
  prediction <- subject$prediction[nodes]
  if (is.factor(prediction)) {
    return(as.character(prediction))
  }
  format_response(subject, prediction)
}

format_response <- function(subject, x) {
  format_column(x, 3L, like = subject$prediction[subject$nodes$leaf])
}

# Only the counts that are fractions get a decimal.
count_text <- function(n) {
  sub(".0", "", format_count(n), fixed = TRUE)
}

# Splits are plain names unless `details` asks for their figures.
has_figures <- function(subject, cards) {
  subject$details | cards$kind != "split"
}

note_words <- function(subject, cards, roomy) {
  single <- cards$kind != "rest"
  figures <- has_figures(subject, cards)
  only <- function(text, where) replace(as.list(text), !where, list(NULL))
  notes <- list(
    if (subject$numbers) only(paste("node", cards$node), single),
    if (roomy && !subject$details && !is.null(subject$classes)) {
      only(share_words(subject, cards), cards$kind == "leaf" & cards$n > 0)
    },
    only(paste("n =", count_text(cards$n)), figures),
    if (subject$details) {
      lapply(teaching_words(subject, cards, roomy), only, single & cards$n > 0)
    }
  )
  notes <- Filter(length, c(notes[1:3], notes[[4L]]))
  do.call(Map, c(list(c), notes))
}

share_words <- function(subject, cards) {
  class <- as.integer(subject$prediction[cards$node])
  percent <- 100 * subject$nodes$observed[cbind(cards$node, class)]
  # Only a pure leaf may claim 100%.
  sprintf("%.0f%%", ifelse(percent < 100 - 1e-9, pmin(percent, 99), percent))
}

teaching_words <- function(subject, cards, roomy) {
  impurity <- subject$nodes$impurity[cards$node]
  words <- list(impurity = replace(
    as.list(paste(impurity_label(subject), "=", format_number(impurity, 3L))),
    is.na(impurity), list(NULL)
  ))
  if (is.null(subject$classes)) {
    value <- prediction_labels(subject, cards$node)
    words$value <- replace(
      as.list(paste("value =", value)), cards$kind == "leaf", list(NULL)
    )
  } else {
    counts <- count_text(subject$mass[cards$node, , drop = FALSE])
    words$counts <- wrap_text(
      apply(matrix(counts, length(cards$node)), 1L, paste, collapse = " / "),
      if (roomy) 26L else 16L,
      breaks = "(?<=/ )"
    )
  }
  words
}

impurity_label <- function(subject) {
  labels <- c(
    gini = "Gini", entropy = "entropy", gain_ratio = "entropy", mse = "MSE",
    mae = "MAE"
  )
  c(labels[names(labels) %in% subject$fit$settings$criterion], "impurity")[[1L]]
}

# Says where a subtree hangs, by the conditions nearest to it.
subtree_words <- function(subject, most = 3L) {
  path <- path_to(subject$nodes, subject$node)[-1L]
  ranges <- edge_ranges(subject, utils::tail(path, most))
  conditions <- range_words(subject$fit$schema, ranges, max_levels = 3L)$text
  paste0(
    "Node ", subject$node, ": ",
    paste(c(if (length(path) > most) "...", conditions), collapse = " and ")
  )
}
