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
  tests <- single_line(range_words(schema, ranges, max_levels = 1L)$test)
  tests <- sub("^<= ", "\u2264 ", tests)
  blocks <- wrap_text(tests, columns, breaks = "(?<=[^<=>\u2264] )")

  codes <- range_codes(schema, ranges)
  sets <- which(lengths(codes) > 0L & !ranges$none)
  blocks[sets] <- lapply(sets, function(i) {
    levels <- schema$predictors$levels[[ranges$variable[i]]][codes[[i]]]
    wrap_levels(
      single_line(level_labels(levels)), columns,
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
  text <- single_line(text)
  blocks <- wrap_text(text, if (roomy) 22L else 11L)

  sums <- open & subject$splits$kind[split] %in% "linear"
  blocks[sums] <- wrap_text(
    gsub(" * ", " \u00d7 ", text[sums], fixed = TRUE), if (roomy) 32L else 22L,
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
  filled <- single & cards$n > 0
  # Leaves carry their value as a title.
  valued <- filled & cards$kind != "leaf" & has_figures(subject, cards)
  notes <- list(
    if (subject$numbers) only(paste("node", cards$node), single),
    if (is.null(subject$classes)) {
      only(paste("value", prediction_labels(subject, cards$node)), valued)
    } else if (roomy && !subject$details) {
      only(share_words(subject, cards), cards$kind == "leaf" & filled)
    },
    only(paste("n =", count_text(cards$n)), has_figures(subject, cards))
  )
  if (subject$details) notes <- c(notes, teaching_words(subject, cards, filled))
  notes <- do.call(Map, c(list(c), Filter(length, notes)))
  # Growing downwards, splits have width to spare and every line costs height.
  flowing <- cards$kind == "split" & roomy & !subject$horizontal
  notes[flowing] <- lapply(notes[flowing], flow_notes)
  if (!subject$details || is.null(subject$classes)) {
    return(notes)
  }
  Map(c, notes, only(count_words(subject, cards, roomy), filled))
}

# A block for each card, which is empty unless `where`.
only <- function(text, where) {
  replace(as.list(text), !where, list(NULL))
}

flow_notes <- function(lines, columns = 38L) {
  rows <- even_rows(nchar(lines, "width") + 2L, columns)
  unname(vapply(split(as.character(lines), rows), paste, "", collapse = ", "))
}

share_words <- function(subject, cards) {
  class <- as.integer(subject$prediction[cards$node])
  percent <- 100 * subject$nodes$observed[cbind(cards$node, class)]
  # Only a pure leaf may claim 100%.
  sprintf("%.0f%%", ifelse(percent < 100 - 1e-9, pmin(percent, 99), percent))
}

teaching_words <- function(subject, cards, filled) {
  impurity <- subject$nodes$impurity[cards$node]
  list(
    only(
      paste(impurity_label(subject), "=", format_number(impurity, 3L)),
      filled & !is.na(impurity)
    ),
    if (identical(subject$fit$settings$algorithm$name, "chaid")) {
      only(p_value_words(subject, cards), cards$kind == "split")
    }
  )
}

p_value_words <- function(subject, cards) {
  p <- exp(subject$splits$adjusted[subject$nodes$split[cards$node]])
  ifelse(p < 0.001, "p < 0.001", paste("p =", format_number(p, 2L)))
}

count_words <- function(subject, cards, roomy) {
  counts <- count_text(subject$mass[cards$node, , drop = FALSE])
  wrap_text(
    apply(matrix(counts, length(cards$node)), 1L, paste, collapse = " / "),
    if (roomy) 26L else 16L,
    breaks = "(?<=/ )"
  )
}

# CHAID splits by tests, and its nodes hold the usual impurities.
impurity_label <- function(subject) {
  switch(subject$fit$settings$criterion %||% "test",
    entropy = ,
    gain_ratio = "entropy",
    mae = "MAE",
    if (is.null(subject$classes)) "MSE" else "Gini"
  )
}

# Says where a subtree hangs, by the conditions nearest to it.
subtree_words <- function(subject, most = 3L) {
  path <- path_to(subject$nodes, subject$node)[-1L]
  ranges <- edge_ranges(subject, utils::tail(path, most))
  conditions <- range_words(subject$fit$schema, ranges, max_levels = 3L)$text
  if (!has_narrow_fonts()) conditions <- gsub(" <= ", " \u2264 ", conditions)
  paste0(
    "Node ", subject$node, ": ",
    paste(c(if (length(path) > most) "...", conditions), collapse = " and ")
  )
}
