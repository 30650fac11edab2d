# Puts splits into words. Printing, rules, plots and exports all read from here.

#' Describe the edge into each node
#'
#' @param fit A model.
#' @param tree One of its flat trees.
#' @param max_levels How many levels to name before "+12 more".
#' @return A list of vectors with an element per node, `NA` at the root:
#'   `variable`, `test` and `text` as in [range_words()]; `missing`, whether
#'   missing values take the edge (in part, under `"fractional"`); and `seen`,
#'   whether any training row at the parent lacked the value.
#' @noRd
branch_conditions <- function(fit, tree = fit$tree, max_levels = Inf) {
  nodes <- tree_nodes(tree)
  splits <- tree_splits(tree)
  split <- nodes$split[nodes$parent[-1L]]
  branch <- nodes$branch[-1L]
  ranges <- branch_ranges(fit$schema, splits, split, branch)
  edges <- range_words(fit$schema, ranges, max_levels)
  edges$missing <- takes_missing(fit, nodes, splits)
  edges$seen <- splits$unknown[split] > 0
  lapply(edges, function(x) c(NA, x))
}

# Whether missing values take each edge, from the one into node 2 onwards.
takes_missing <- function(fit, nodes, splits) {
  if (is_fractional(fit)) {
    return(nodes$weight[-1L] > 0)
  }
  splits$missing[nodes$split[nodes$parent[-1L]]] == nodes$branch[-1L]
}

#' What each node predicts
#'
#' @param fit A tree.
#' @return A factor or numbers, with an element per node.
#' @noRd
node_predictions <- function(fit) {
  value <- tree_nodes(fit$tree)$value
  classes <- model_classes(fit)
  if (is.null(classes)) {
    return(value[, 1L])
  }
  class_factor(decide(fit, value), classes)
}

is_fractional <- function(fit) {
  identical(fit$settings$missing, "fractional")
}

#' The known values that take some branches
#'
#' @param schema The model's schema.
#' @param splits The result of [tree_splits()].
#' @param split,branch Parallel integer vectors. Surrogates are welcome, and
#'   branch 0 is one that no known value takes.
#' @param value A number in each range, which the rounded bounds must admit too.
#' @return A list of vectors parallel to them: `variable` (`NA` if linear) and
#'   its `name`; the bounds in `above < x <= upto`, `NA` where there is none,
#'   and their texts `above_text` and `upto_text`; `codes`, a list of level
#'   codes that is `NULL` where the bounds apply; and `none`, `TRUE` where only
#'   missing values take the branch.
#' @noRd
branch_ranges <- function(schema, splits, split, branch, value = NA_real_) {
  ranges <- branch_bounds(splits, split, branch)
  ranges$name <- split_names(schema, splits, split)
  ranges$above_text <- bound_text(schema, splits, split, ranges$above, value)
  ranges$upto_text <- bound_text(schema, splits, split, ranges$upto, value)
  ranges
}

# The same without the words, which code has no use for.
branch_bounds <- function(splits, split, branch) {
  kind <- splits$kind[split]
  cut <- splits$cut[split]
  ranges <- list(
    variable = splits$variable[split],
    above = replace(cut, kind == "levels" | branch == 1L, NA),
    upto = replace(cut, kind == "levels" | branch != 1L, NA),
    codes = vector("list", length(split)), none = logical(length(split))
  )
  keyed <- which(kind %in% c("levels", "intervals"))
  held <- branch_entries(splits, split[keyed], branch[keyed])
  ranges$none[keyed] <- lengths(held) == 0L
  keys <- splits$keys[split[keyed]]
  set <- kind[keyed] == "levels"
  ranges$codes[keyed[set]] <- Map(`[`, keys[set], held[set])
  bounds <- vapply(
    which(!set), function(i) interval_bounds(keys[[i]], held[[i]]), numeric(2)
  )
  ranges$above[keyed[!set]] <- bounds[1L, ]
  ranges$upto[keyed[!set]] <- bounds[2L, ]
  ranges$none[ranges$above %in% Inf | branch == 0L] <- TRUE
  ranges$above[ranges$none] <- NA
  ranges$upto[ranges$upto %in% Inf] <- NA
  ranges
}

# Which of its split's entries lead to each branch, in one pass over them all.
branch_entries <- function(splits, split, branch) {
  distinct <- unique(split)
  sizes <- lengths(splits$targets[distinct])
  wanted <- branch_key(splits, split, branch)
  pairs <- unique(wanted)
  entries <- branch_key(
    splits, rep.int(distinct, sizes), unlist(splits$targets[distinct])
  )
  owner <- factor(match(entries, pairs), seq_along(pairs))
  unname(split(sequence(sizes), owner))[match(wanted, pairs)]
}

# One number for each pair of a split and a branch.
branch_key <- function(splits, split, branch) {
  split + as.double(branch) * length(splits$kind)
}

# Bounds with a flag `missing`, and the `codes` of every level that they admit.
routed_bounds <- function(schema, splits, split, branch, missing) {
  ranges <- branch_bounds(splits, split, branch)
  ranges$missing <- rep_len(missing, length(split))
  ranges$codes <- accepted_codes(schema, splits, split, ranges)
  ranges
}

#' Every level that takes some branches
#'
#' @inheritParams branch_ranges
#' @param ranges From [branch_ranges()], with a flag `missing`.
#' @return A list of level codes, `NULL` for numbers. An ordered factor's bounds
#'   are spelt out, and levels that a split never saw go with missing values.
#' @noRd
accepted_codes <- function(schema, splits, split, ranges) {
  count <- lengths(schema$predictors$levels)[ranges$variable]
  at <- which(schema$predictors$kind[ranges$variable] != "number")
  replace(ranges$codes, at, lapply(at, function(i) {
    every <- seq_len(count[i])
    if (splits$kind[split[i]] != "levels") {
      outside <- every <= ranges$above[i] | every > ranges$upto[i]
      return(every[!ranges$none[i] & !outside %in% TRUE])
    }
    if (!ranges$missing[i]) {
      return(as.integer(ranges$codes[[i]]))
    }
    unseen <- !every %in% splits$keys[[split[i]]]
    every[unseen | every %in% ranges$codes[[i]]]
  }))
}

# The intervals of one branch are always neighbours.
interval_bounds <- function(keys, held) {
  if (length(held) == 0L) {
    return(c(NA_real_, NA_real_))
  }
  c(c(NA, keys)[held[1L]], keys[held[length(held)]])
}

bound_text <- function(schema, splits, split, bound, value) {
  text <- rep(NA_character_, length(bound))
  has <- which(!is.na(bound))
  if (length(has) == 0L) {
    return(text)
  }
  value <- rep_len(value, length(bound))[has]
  split <- split[has]
  bound <- bound[has]
  gap <- bound_gaps(splits, split, bound)
  low <- pmax(gap$low, replace(value, value > bound, NA), na.rm = TRUE)
  high <- pmin(gap$high, replace(value, value <= bound, NA), na.rm = TRUE)
  text[has] <- format_cut(schema, splits$variable[split], bound, low, high)
  text
}

#' How far some bounds may be rounded
#'
#' @return A list of `low` and `high`: the training values on either side, or
#'   the bound itself where they are not known.
#' @noRd
bound_gaps <- function(splits, split, bound) {
  low <- high <- bound
  cut <- which(splits$cut[split] == bound & !is.na(splits$low[split]))
  low[cut] <- splits$low[split[cut]]
  high[cut] <- splits$high[split[cut]]

  # An ensemble keeps no gaps, so its cuts get seven digits, or six decimals if
  # that is more.
  bare <- cut[low[cut] == high[cut] & is.finite(bound[cut])]
  slack <- pmin(2 * abs(signif(bound[bare], 7L) - bound[bare]), 1e-6)
  low[bare] <- low[bare] - slack
  high[bare] <- high[bare] + slack

  closed <- setdiff(which(!is.na(bound)), cut)
  following <- vapply(closed, function(i) {
    splits$fills[[split[i]]][match(bound[i], splits$keys[[split[i]]])]
  }, 0)
  high[closed] <- pmax(bound[closed], following, na.rm = TRUE)
  list(low = low, high = high)
}

#' Name what some splits test
#'
#' @inheritParams branch_ranges
#' @return Predictors' names, or linear combinations such as `"a - 0.5 * b"`.
#' @noRd
split_names <- function(schema, splits, split) {
  names <- schema$predictors$name
  per_split(splits, split, names, function(i) {
    linear_text(splits$keys[[i]], names[splits$targets[[i]]])
  })
}

# Looks up each split's predictor in `texts`, or calls `linear(split)`.
per_split <- function(splits, split, texts, linear) {
  text <- texts[splits$variable[split]]
  at <- which(splits$kind[split] == "linear")
  distinct <- unique(split[at])
  replace(text, at, vapply(distinct, linear, "")[match(split[at], distinct)])
}

linear_text <- function(coefficients, names) {
  size <- format_number(abs(coefficients), digits = 6)
  terms <- ifelse(size == "1", names, paste(size, "*", names))
  signs <- ifelse(coefficients < 0, " - ", " + ")
  signs[1L] <- if (coefficients[1L] < 0) "-" else ""
  paste0(signs, terms, collapse = "")
}

#' Put ranges into words
#'
#' @param ranges As from [branch_ranges()].
#' @inheritParams branch_conditions
#' @return A list of character vectors: `variable`; `test`, the condition
#'   without that name (`"(1.6, 3.8]"`); and `text`, all of it
#'   (`"1.6 < x <= 3.8"`).
#' @noRd
range_words <- function(schema, ranges, max_levels = Inf) {
  name <- ranges$name
  above <- !is.na(ranges$above)
  upto <- !is.na(ranges$upto)
  test <- rep("not missing", length(name))
  test[above] <- paste(">", ranges$above_text[above])
  test[upto] <- paste("<=", ranges$upto_text[upto])
  test[ranges$none] <- "missing"
  text <- paste0(name, ifelse(above | upto, " ", " is "), test, recycle0 = TRUE)

  both <- which(above & upto)
  from <- ranges$above_text[both]
  to <- ranges$upto_text[both]
  test[both] <- sprintf("(%s, %s]", from, to)
  text[both] <- paste(from, "<", name[both], "<=", to)

  codes <- range_codes(schema, ranges)
  set <- which(lengths(codes) > 0L & !ranges$none)
  test[set] <- level_lists(schema, ranges$variable[set], codes[set], max_levels)
  form <- c("%s = %s", "%s in {%s}")[1L + (lengths(codes[set]) > 1L)]
  text[set] <- sprintf(form, name[set], test[set])
  list(variable = name, test = test, text = text)
}

# A run of an ordered factor's levels reads better as a list than as two bounds.
range_codes <- function(schema, ranges) {
  ordered <- schema$predictors$kind[ranges$variable] %in% "ordered"
  runs <- which(ordered & !is.na(ranges$above) & !is.na(ranges$upto))
  replace(ranges$codes, runs, Map(
    seq.int, floor(ranges$above[runs]) + 1, floor(ranges$upto[runs])
  ))
}

level_lists <- function(schema, variable, codes, max_levels) {
  used <- unique(variable)
  labels <- lapply(used, function(j) {
    every <- seq_along(schema$predictors$levels[[j]])
    level_labels(format_values(schema, j, every))
  })[match(variable, used)]
  vapply(seq_along(codes), function(i) {
    comma_list(labels[[i]][codes[[i]]], max_levels)
  }, "")
}

# Quotes only the levels that could be misread in a list.
level_labels <- function(levels) {
  unclear <- grepl("^$|^\\s|\\s$|,|^(NA|(not )?missing)$", levels)
  replace(levels, unclear, paste0("\"", levels[unclear], "\""))
}

comma_list <- function(items, most = Inf) {
  if (length(items) > most) {
    items <- c(items[seq_len(most)], sprintf("+%d more", length(items) - most))
  }
  paste(items, collapse = ", ")
}
