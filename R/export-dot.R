# Writes a tree as a Graphviz graph, in the design of plot().

dot_bar_width <- 64
dot_most_levels <- 6L

dot_export <- function(fit) {
  check_outline(fit, "dtree")
  nodes <- tree_nodes(fit$tree)
  c(
    "digraph tree {",
    "  graph [ordering=out, ranksep=0.35, fontname=Helvetica];",
    sprintf(
      paste(
        "  node [shape=box, style=\"rounded,filled\", fontname=Helvetica,",
        "fontsize=11, height=0.3, margin=\"0.1,0.05\", fontcolor=\"%s\",",
        "color=\"%s\", fillcolor=\"%s\"];"
      ),
      plot_colours$text, plot_colours$line, plot_colours$node
    ),
    sprintf(
      paste(
        "  edge [arrowhead=none, fontname=Helvetica, fontsize=10,",
        "fontcolor=\"%s\", color=\"%s\"];"
      ),
      plot_colours$text, plot_colours$line
    ),
    dot_legend(fit), dot_nodes(fit, nodes), dot_edges(fit, nodes), "}"
  )
}

# Text inside an HTML-like label, where Graphviz still expands \N and the like.
dot_text <- function(x) {
  x <- printable(enc2utf8(x))
  escapes <- c("&" = "&amp;", "<" = "&lt;", ">" = "&gt;", "\\" = "\\\\")
  for (mark in names(escapes)) {
    x <- gsub(mark, escapes[[mark]], x, fixed = TRUE)
  }
  x
}

dot_table <- function(cells) {
  paste0(
    "<TABLE BORDER=\"0\" CELLSPACING=\"0\" CELLPADDING=\"0\">", cells,
    "</TABLE>"
  )
}

dot_swatch <- function(colour, width, height) {
  sprintf(
    "<TD BGCOLOR=\"%s\" WIDTH=\"%d\" HEIGHT=\"%d\" FIXEDSIZE=\"TRUE\"></TD>",
    colour, width, height
  )
}

dot_nodes <- function(fit, nodes) {
  leaf <- nodes$leaf
  lines <- character(length(leaf))
  names <- split_names(fit$schema, tree_splits(fit$tree), nodes$split[!leaf])
  lines[!leaf] <- sprintf("label=<<B>%s</B>>", dot_text(level_labels(names)))
  prediction <- node_predictions(fit)[leaf]
  colour <- prediction_colours(prediction)
  notes <- paste("n =", format_count(nodes$n[leaf]))
  bars <- ""
  if (is.factor(prediction)) {
    title <- level_labels(levels(prediction))[prediction]
    bars <- dot_bars(nodes$observed[leaf, , drop = FALSE] * (nodes$n[leaf] > 0))
  } else {
    title <- format_column(prediction, 3L)
  }
  rows <- sprintf(
    paste0(
      "<TR><TD><B>%s</B></TD></TR><TR><TD CELLPADDING=\"2\">",
      "<FONT COLOR=\"%s\" POINT-SIZE=\"9\">%s</FONT></TD></TR>%s"
    ),
    dot_text(title), plot_colours$muted, notes, bars
  )
  lines[leaf] <- sprintf(
    "color=\"%s\", fillcolor=\"%s\", label=<%s>", colour, tint(colour),
    dot_table(rows)
  )
  sprintf("  %d [%s];", seq_along(leaf), lines)
}

#' @param shares A matrix with a row per leaf and a column per class.
#' @return A table row per leaf, or `""` for an empty leaf.
#' @noRd
dot_bars <- function(shares) {
  widths <- t(round(shares * dot_bar_width))
  at <- which(widths > 0, arr.ind = TRUE)
  cells <- dot_swatch(class_colours(ncol(shares))[at[, 1L]], widths[at], 6)
  bars <- vapply(split(cells, at[, 2L]), paste, "", collapse = "")
  replace(
    character(nrow(shares)), unique(at[, 2L]),
    sprintf("<TR><TD>%s</TD></TR>", dot_table(sprintf("<TR>%s</TR>", bars)))
  )
}

dot_edges <- function(fit, nodes) {
  edges <- branch_conditions(fit, max_levels = dot_most_levels)
  at <- seq_along(nodes$leaf)[-1L]
  test <- edges$test[at]
  is_marked <- edges$missing[at] & edges$seen[at] & test != "missing" &
    !is_fractional(fit) & nodes$surrogates[nodes$parent[at]] == 0L
  variable <- tree_splits(fit$tree)$variable[nodes$split[nodes$parent[at]]]
  is_bound <- !fit$schema$predictors$kind[variable] %in% c("nominal", "ordered")
  test[is_bound] <- sub("^<=", "\u2264", test[is_bound])
  note <- sprintf(
    "<BR/><FONT COLOR=\"%s\">or missing</FONT>", plot_colours$muted
  )
  sprintf(
    "  %d -> %d [label=<  %s  %s>, penwidth=%s];", nodes$parent[at], at,
    dot_lines(test), ifelse(is_marked, note, ""),
    format_number(round(0.75 + 4 * nodes$n[at] / nodes$n[1L], 1L))
  )
}

dot_lines <- function(text) {
  lines <- wrap_lines(printable(text), 26L)
  owner <- rep.int(seq_along(text), lengths(lines))
  escaped <- dot_text(as.character(unlist(lines)))
  vapply(split(escaped, owner), paste, "", collapse = "  <BR/>  ")
}

dot_legend <- function(fit) {
  classes <- model_classes(fit)
  entries <- sprintf(
    "<TD>%s</TD><TD ALIGN=\"LEFT\" CELLPADDING=\"4\">%s</TD>",
    dot_table(sprintf(
      "<TR>%s</TR>", dot_swatch(class_colours(length(classes)), 9, 9)
    )),
    dot_text(level_labels(as.character(classes)))
  )
  name <- dot_text(level_labels(fit$schema$response$name))
  rows <- if (is.null(classes)) {
    sprintf("<TD CELLPADDING=\"4\">Leaves predict <B>%s</B></TD>", name)
  } else {
    lines <- split(entries, (seq_along(entries) - 1L) %/% 6L)
    paste0(
      "<TD CELLPADDING=\"4\">",
      c(sprintf("<B>%s</B>", name), character(length(lines) - 1L)), "</TD>",
      vapply(lines, paste, "", collapse = "")
    )
  }
  sprintf(
    "  graph [fontsize=10, fontcolor=\"%s\", label=<%s>];", plot_colours$muted,
    dot_table(paste0("<TR>", rows, "</TR>", collapse = "\n"))
  )
}
