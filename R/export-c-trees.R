# The part of the C export that walks the trees. @ is the prefix of its names.
#
# c_fractional() and c_trees() give the `definitions` that the scores need, and
# the `statements` that put them in an array `score`.

c_fractional <- function(plan, syntax) {
  steps <- largest_last(plan$nodes)
  node <- steps$node
  level <- steps$level
  outer <- level - !steps$last
  line <- function(level, text) paste0(strrep("  ", level), text)
  enter <- sprintf(
    "share[%d] = share[%d] * (%s ? 1 : unknown[%2$d] ? %s : 0);", level[-1L],
    outer[-1L], edge_tests(plan, syntax, node[-1L]),
    c_double(fractional_shares(plan$nodes)[node[-1L]])
  )
  inside <- character(length(node))
  inside[!steps$leaf] <- sprintf(
    "unknown[%d] = %s;", level[!steps$leaf],
    no_branch_tests(plan, syntax, plan$nodes$split[node[!steps$leaf]])
  )
  table <- c_leaves(plan$values[node[steps$leaf], , drop = FALSE])
  inside[steps$leaf] <- sprintf(
    "@_add(score, share[%d], @_leaves[%s]);", level[steps$leaf], table$rows
  )
  opens <- !steps$last
  closes <- steps$leaf & level > 0
  lines <- rbind(
    c(NA, line(outer[-1L], enter)),
    ifelse(opens, line(outer, sprintf("if (share[%d] > 0) {", level)), NA),
    line(level, inside), ifelse(closes, line(pmax(level - 1, 0), "}"), NA)
  )
  count <- score_count(plan)
  list(
    definitions = c(
      table$definition,
      "static void @_add(double *score, double share, const double *leaf) {",
      sprintf("  for (int k = 0; k < %d; k++) {", count),
      "    score[k] += share * leaf[k];", "  }", "}", ""
    ),
    statements = c(
      "/* A row that a split has no branch for takes a share of each. */",
      sprintf("double score[%d] = {0};", count),
      sprintf("double share[%d] = {1};", max(level) + 1),
      if (length(node) > 1L) sprintf("int unknown[%d];", max(level) + 1),
      if (length(node) == 1L) "(void)x;", lines[!is.na(lines)]
    )
  )
}

#' @param values A matrix with a row per leaf.
#' @return A list: the `definition` of a table of its distinct rows, and which
#'   of those `rows` each leaf has.
#' @noRd
c_leaves <- function(values) {
  rows <- do.call(paste, c(split(c_double(values), col(values)), sep = ", "))
  distinct <- unique(rows)
  list(
    definition = c(
      sprintf("static const double @_leaves[][%d] = {", ncol(values)),
      sprintf("  {%s},", distinct), "};", ""
    ),
    rows = sprintf("%d", match(rows, distinct) - 1L)
  )
}

c_trees <- function(plan, syntax) {
  runs <- test_runs(plan, syntax)
  values <- plan$values[runs$node[runs$leaf], , drop = FALSE]
  if (plan$finish == "label" || plan$type == "node") {
    results <- sprintf("%d", values - (plan$finish == "label"))
    return(list(statements = c_tests(runs, results)))
  }
  table <- if (ncol(values) > 1L) c_leaves(values)
  type <- if (is.null(table)) "double" else "int"
  trees <- sprintf("@_tree_%d", seq_len(model_size(plan$fit)))
  list(
    definitions = c(
      table$definition,
      sprintf(
        "static %s %s(const double *x) {\n  %s\n}\n", type, trees,
        c_tests(runs, table$rows %||% c_double(values))
      ),
      sprintf("static %s (*const @_trees[])(const double *) = {", type),
      sprintf("  %s,", trees), "};", ""
    ),
    statements = c_sums(plan)
  )
}

#' @param runs From [test_runs()].
#' @param results Text for each of their leaves.
#' @return The body of a function per tree.
#' @noRd
c_tests <- function(runs, results) {
  action <- rep("{", length(runs$node))
  action[runs$leaf] <- sprintf("return %s;", results)
  # A test with a bracket at each end is one group.
  test <- sub("^\\((.*)\\)$", "\\1", runs$test)
  lines <- ifelse(runs$last, action, sprintf("if (%s) %s", test, action))
  lines <- paste0(strrep("  ", runs$level), lines)
  closes <- runs$last & runs$level > 0
  lines[closes] <- paste0(
    lines[closes], "\n", strrep("  ", runs$level[closes]), "}"
  )
  bodies <- vapply(split(lines, runs$tree), paste, "", collapse = "\n  ")
  is_blind <- !grepl("x[", bodies, fixed = TRUE)
  paste0(ifelse(is_blind, "(void)x;\n  ", ""), bodies)
}

c_sums <- function(plan) {
  count <- score_count(plan)
  each <- sprintf("for (int k = 0; k < %d; k++)", count)
  c(
    sprintf(
      "double score[%d] = {%s};", count, toString(c_double(plan$base %||% 0))
    ),
    sprintf("for (int t = 0; t < %d; t++) {", model_size(plan$fit)),
    if (ncol(plan$values) > 1L) {
      c(
        "  const double *leaf = @_leaves[@_trees[t](x)];",
        paste(" ", each, "score[k] += leaf[k];")
      )
    } else {
      slot <- if (count > 1L) paste("t %", count) else "0"
      sprintf("  score[%s] += @_trees[t](x);", slot)
    },
    "}",
    sprintf("%s score[k] /= %d;", each, plan$divisor)
  )
}
