# Works out the textbook figures for candidate splits.

# Needed to judge candidates, and not returned.
working_columns <- c("gini_gain", "log_p", "smallest", "placed", "key")

#' @param sets A list of candidates, as in R/splits-candidates.R.
#' @return A data frame with a row for each candidate.
#' @noRd
candidate_table <- function(fit, at, sets) {
  sizes <- vapply(sets, function(set) max(set$owner), 0L)
  gather <- function(part) unlist(lapply(sets, `[[`, part))
  each <- function(part, default) {
    values <- vapply(sets, function(set) set[[part]] %||% default, default)
    rep.int(values, sizes)
  }
  owner <- gather("owner") +
    rep.int(cumsum(sizes) - sizes, lengths(lapply(sets, `[[`, "owner")))
  label <- gather("label")
  tallies <- do.call(rbind, lapply(sets, `[[`, "tallies"))
  by_owner <- function(x, fun, value) {
    unname(vapply(split(x, owner), fun, value))
  }
  figures <- if (is.null(model_classes(fit))) {
    number_figures(each("before", 0), at, tallies, owner, label)
  } else {
    class_figures(model_classes(fit), at, tallies, owner, label)
  }
  penalty <- each("penalty", 0)
  absent <- is.na(label[!duplicated(owner)])
  table <- list2DF(c(
    list(
      variable = each("variable", ""),
      split = by_owner(label, function(x) paste(x, collapse = " | "), "")
    ),
    figures[c("counts", "entropy", "known", "conditional_entropy", "gain")],
    list(
      penalty = penalty, split_info = figures$split_info,
      gain_ratio = (figures$gain - penalty) / figures$split_info,
      gini = figures$gini, statistic = each("statistic", NA_real_),
      p_value = exp(each("log_p", NA_real_)), log_p = each("log_p", NA_real_),
      gini_gain = figures$gini_gain, smallest = by_owner(tallies[, 1L], min, 0),
      placed = by_owner(tallies[, 1L], sum, 0),
      key = by_owner(gather("marks"), min, 0)
    )
  ))
  blank <- c("split", "conditional_entropy", "gain", "split_info", "gain_ratio")
  table[absent, c(blank, "gini", "gini_gain")] <- NA
  table
}

# A list with each owner's rows of `x`.
rows_by_owner <- function(x, owner) {
  rows <- unname(split(seq_along(owner), owner))
  lapply(rows, function(i) x[i, , drop = FALSE])
}

class_figures <- function(classes, at, tallies, owner, label) {
  counts <- tallies[, -1L, drop = FALSE]
  dimnames(counts) <- list(label, classes)
  weight <- unname(rowSums(counts))
  placed <- rowsum(counts, owner)
  known <- unname(rowSums(placed))
  all <- sum(at$weight)
  after <- function(impurity) c(rowsum(weight * impurity, owner)) / known
  entropy <- class_impurity(t(counts), entropy = TRUE)
  gini <- after(class_impurity(t(counts), entropy = FALSE))
  bits <- function(share) ifelse(share > 1e-12, -share * log2(abs(share)), 0)
  fall <- function(before, after) pmax(before - after, 0) * known / all
  list(
    counts = rows_by_owner(counts, owner),
    entropy = unname(split(entropy, owner)), known = known / all,
    conditional_entropy = after(entropy),
    gain = fall(class_impurity(t(placed), entropy = TRUE), after(entropy)),
    split_info = c(rowsum(bits(weight / all), owner)) + bits(1 - known / all),
    gini = gini, gini_gain = fall(class_impurity(t(placed), FALSE), gini)
  )
}

number_figures <- function(before, at, tallies, owner, label) {
  weight <- tallies[, 2L]
  total <- function(x) c(rowsum(weight * x, owner, na.rm = TRUE))
  known <- total(1)
  gain <- pmax(before * known - total(tallies[, 4L]), 0)
  counts <- tallies[, -1L, drop = FALSE]
  dimnames(counts) <- list(label, c("n", "prediction", "impurity"))
  none <- rep(NA_real_, length(known))
  list(
    counts = rows_by_owner(counts, owner),
    entropy = unname(split(rep(NA_real_, length(owner)), owner)),
    known = known / sum(at$weight), conditional_entropy = none,
    gain = gain / sum(at$weight), split_info = none, gini = none,
    gini_gain = none
  )
}
