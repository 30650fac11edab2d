# Decides how much of a tree to show, and in what style. The tree opens in
# steps, largest nodes first; what no step has opened is folded.

# No text is smaller than this, in points.
smallest_text <- 7

# A split with more branches than this may show only its largest ones.
branches_kept_together <- 4L

# After this many steps have failed to fit, the page counts as full.
most_refusals <- 80L

#' Choose the best drawing that fits the page
#'
#' @param subject From [plot_subject()].
#' @param page The figure's width and height in inches.
#' @return A plan from [plot_plan()], with the `cells` to draw and their
#'   `places`.
#' @noRd
fit_to_page <- function(subject, page) {
  steps <- opening_steps(subject, page)
  cards <- plot_cards(subject, steps)
  words <- lapply(c(FALSE, TRUE), card_words, subject = subject, cards = cards)
  plan_for <- function(style) {
    plot_plan(subject, cards, words[[style$roomy + 1L]], style, page)
  }
  cells <- visible_cells(subject, cards, steps, seq_along(steps$node))
  styles <- plot_styles(subject$size)
  plan <- NULL
  for (style in if (steps$complete) styles) {
    plan <- try_cells(plan_for(style), cells)
    if (!is.null(plan)) break
  }
  plan <- plan %||%
    best_folding(plan_for, styles[[length(styles)]], subject, steps)
  if (plan$style$roomy) plan else loosen_words(plan, subject, words[[2L]])
}

# `style` is the most compact one. In regression, a tree that has to fold anyway
# gives up some more boxes to have its histograms on one long axis.
best_folding <- function(plan_for, style, subject, steps) {
  compact <- fold_to_fit(plan_for(style), subject, steps)
  if (is.null(compact)) {
    stop_dtree(
      c(
        "The figure is too small for even one node.",
        i = "Use a larger device, fewer panels or a smaller {.arg size}."
      ),
      "dtree_error_device"
    )
  }
  if (!is.null(subject$classes) || any(subject$on_path)) {
    return(compact)
  }
  style$aligned <- TRUE
  aligned <- fold_to_fit(plan_for(style), subject, steps)
  shown <- function(plan) length(plan$cells$card)
  if (shown(aligned) >= 0.4 * shown(compact)) aligned else compact
}

# Tight wrapping is needed only on crowded levels. The top ones get their
# `loose` names and conditions back, each if it has room.
loosen_words <- function(plan, subject, loose, levels = 12L) {
  by_level <- utils::head(split(plan$cells$card, plan$cells$level), levels)
  for (part in c("title", "edge")) {
    for (own in by_level) {
      if (identical(plan$words[[part]][own], loose[[part]][own])) next
      trial <- plan
      trial$words[[part]][own] <- loose[[part]][own]
      trial$sizes <- measure_cards(subject, plan$cards, trial$words, plan$style)
      plan <- try_cells(trial, plan$cells) %||% plan
    }
  }
  plan
}

# From best to most compact. Aligned leaves are worth 2.5 points of text, and
# loose wrapping 2.2.
plot_styles <- function(size) {
  if (is.null(size)) {
    usual <- round(graphics::par("ps") * graphics::par("cex"))
    size <- max(usual, smallest_text):smallest_text
  }
  both <- c(TRUE, FALSE)
  all <- expand.grid(size = size, roomy = both, aligned = both)
  all <- all[order(-all$size - 2.5 * all$aligned - 2.2 * all$roomy), ]
  Map(plot_style, all$size, all$roomy, all$aligned)
}

#' The steps by which a tree opens
#'
#' @inheritParams fit_to_page
#' @return Parallel vectors in order of priority: the `node` to open, how many
#'   of its branches are then `shown`, and the step that it comes `after` (0 for
#'   none). Steps that no layout could have room for are left out, which
#'   `complete` records.
#' @noRd
opening_steps <- function(subject, page) {
  nodes <- subject$nodes
  within <- subject$node:nodes$last[subject$node]
  depth <- nodes$depth - nodes$depth[subject$node]
  open <- within[!nodes$leaf[within] & depth[within] < subject$depth]

  branches <- nodes$branches[open]
  wide <- branches > branches_kept_together
  count <- ifelse(wide, branches - 2L, 1L)
  node <- rep.int(open, count)
  shown <- sequence(count) + 1L
  shown[cumsum(count)] <- branches
  # A step follows the one that shows its node, or its own previous one.
  first <- !duplicated(node)
  above <- match(nodes$parent[node], node)
  shows <- above + pmin(
    pmax(subject$rank[node] - 2L, 0L), count[match(node[above], open)] - 1L
  )
  after <- ifelse(first, shows, seq_along(node) - 1L)
  # A further branch of a wide split ranks above anything inside that branch.
  rows <- nodes$n[node] / ifelse(first, 1, shown - 1L)
  ranked <- order(!(subject$on_path[node] & first), -rows, node, shown)

  # A level and its edges take over 3 ems, and a split with its leaf 30 square.
  ems <- page / (min(subject$size, smallest_text) / 72)
  ranked <- ranked[depth[node[ranked]] < max(ems) / 3]
  ranked <- utils::head(ranked, ceiling(prod(ems) / 30))
  list(
    node = node[ranked], shown = shown[ranked],
    after = ifelse(is.na(after[ranked]), 0L, match(after[ranked], ranked)),
    complete = length(ranked) == length(node)
  )
}

#' Every card that some steps could need
#'
#' @return Parallel vectors: `node`, `kind`, `n`, `leaves` and `branches`. The
#'   rest of a split starts with all of its figures, as the widest they can be.
#' @noRd
plot_cards <- function(subject, steps) {
  nodes <- subject$nodes
  open <- unique(steps$node)
  limit <- group_max(steps$shown, steps$node, length(nodes$n))
  seen <- c(subject$node, which(subject$rank <= limit[nodes$parent]))
  wide <- open[nodes$branches[open] > branches_kept_together]
  node <- c(seen, open, wide)
  list(
    node = node,
    kind = c(
      ifelse(nodes$leaf[seen], "leaf", "stub"),
      rep(c("split", "rest"), c(length(open), length(wide)))
    ),
    n = nodes$n[node], leaves = subject$leaves[node],
    branches = nodes$branches[node]
  )
}

#' The cards on show after some steps
#'
#' @param taken Indices of steps, in the order taken.
#' @return Parallel vectors in depth-first order: `card`, `parent` (an index
#'   into these vectors) and `level` (1 at the top).
#' @noRd
visible_cells <- function(subject, cards, steps, taken) {
  nodes <- subject$nodes
  open <- rev(steps$node[taken])
  shown <- function(node) {
    c(rev(steps$shown[taken]), 0L)[match(node, open, length(open) + 1L)]
  }
  node <- cards$node
  rest <- cards$kind == "rest"
  own <- shown(node)
  reached <- node == subject$node |
    subject$rank[node] <= shown(nodes$parent[node])
  card <- which(ifelse(
    rest, own > 0L & own < cards$branches,
    reached & (own > 0L) == (cards$kind == "split")
  ))
  # The rest of a split comes after all of its descendants.
  place <- ifelse(rest, nodes$last[node] + 0.5, node)
  card <- card[order(place[card], -node[card])]
  node <- node[card]
  rest <- rest[card]
  list(
    card = card, parent = match(ifelse(rest, node, nodes$parent[node]), node),
    level = nodes$depth[node] - nodes$depth[subject$node] + rest + 1L
  )
}

#' Everything that is measured once for a style
#'
#' @return A list: `cards`, `words`, `style`, their `sizes`, the `frame` of
#'   titles and legend, and the `room` left across and along the tree.
#' @noRd
plot_plan <- function(subject, cards, words, style, page) {
  frame <- plot_frame(subject, cards, style, page)
  room <- if (subject$horizontal) rev(frame$room) else frame$room
  panel <- panel_space(subject, style)
  list(
    cards = cards, words = words, style = style, frame = frame, panel = panel,
    sizes = measure_cards(subject, cards, words, style), room = room - panel
  )
}

# The plan with these cells placed, or NULL if they do not fit.
try_cells <- function(plan, cells) {
  places <- place_cells(cells, plan$sizes, plan$style, plan$room)
  if (!is.null(places)) {
    replace(plan, c("cells", "places"), list(cells, places))
  }
}

# Takes steps in batches that grow with the drawing. A single step that does not
# fit is dropped, and smaller nodes get their turn. NULL if not even one fits.
fold_to_fit <- function(plan, subject, steps) {
  attempt <- function(taken) {
    try_cells(plan, visible_cells(subject, plan$cards, steps, taken))
  }
  taken <- integer()
  best <- attempt(taken)
  dropped <- integer()
  batch <- 1L
  while (!is.null(best) && length(dropped) < most_refusals) {
    ready <- setdiff(which(steps$after %in% c(0L, taken)), c(taken, dropped))
    if (length(ready) == 0L) break
    tried <- ready[seq_len(min(batch, length(ready)))]
    larger <- attempt(c(taken, tried))
    if (!is.null(larger)) {
      best <- larger
      taken <- c(taken, tried)
      batch <- 1L + length(taken) %/% 20L
    } else if (length(tried) > 1L) {
      batch <- length(tried) %/% 2L
    } else {
      dropped <- c(dropped, tried)
    }
  }
  best
}
