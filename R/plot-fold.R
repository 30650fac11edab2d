# Decides how much of a tree to show, and in what style.

# No text is smaller than this, in points.
smallest_text <- 7

# Folding stops looking for room after it has tried to place this many cells,
# and this many more for each that fits, so its time follows the drawing's size.
folding_effort <- c(fixed = 5000, per_cell = 25)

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

# Takes steps in order for as long as they fit. One that does not is dropped,
# and the later ones get their turn. NULL if not even one node fits.
fold_to_fit <- function(plan, subject, steps) {
  effort <- 0
  taken <- integer()
  attempt <- function(more) {
    cells <- visible_cells(subject, plan$cards, steps, c(taken, more))
    effort <<- effort + length(cells$card)
    try_cells(plan, cells)
  }
  best <- attempt(NULL)
  depth <- subject$nodes$depth[steps$node]
  allowed <- rep(!is.null(best), length(depth))
  while (effort < sum(folding_effort * c(1, length(best$cells$card)))) {
    waiting <- setdiff(which(allowed), taken)
    if (length(waiting) == 0L) break
    run <- longest_run(waiting, attempt)
    best <- run$plan %||% best
    taken <- c(taken, waiting[seq_len(run$length)])
    refused <- waiting[run$length + 1L]
    if (is.na(refused)) break
    # With no room for a further level here, there is unlikely to be any.
    if (depth[refused] > max(-1L, depth[taken])) {
      refused <- which(depth >= depth[refused])
    }
    allowed <- replace(allowed, refused, FALSE)
    allowed <- capped_by_earlier(allowed, steps$after) == 1
  }
  best
}

# How many of `steps`, from the first, `attempt()` finds room for, and its plan.
# The count doubles until it fails, and is then bisected.
longest_run <- function(steps, attempt) {
  run <- list(length = 0L, plan = NULL)
  fails <- length(steps) + 1L
  while (fails - run$length > 1L) {
    count <- min(2L * run$length + 1L, (run$length + fails) %/% 2L)
    plan <- attempt(steps[seq_len(count)])
    if (is.null(plan)) {
      fails <- count
    } else {
      run <- list(length = count, plan = plan)
    }
  }
  run
}
