# Divides cases into folds, and takes shares of them.

#' Plan the folds
#'
#' @param cases From [resampled_cases()].
#' @param folds,repeats,seed As in [dt_cv()], evaluated.
#' @param rows The number of rows in the data.
#' @return A list with an element per fold of each repeat: `repetition`, `fold`,
#'   `held` (positions in `cases`), `copies` (how many of each, or `NULL`) and a
#'   `seed` for samples of the rest.
#' @noRd
plan_folds <- function(cases, folds, repeats, seed, rows) {
  repeats <- check_number(repeats, "repeats", 1, 1e4, whole = TRUE)
  if (length(folds) == 1L) {
    limit <- .Machine$integer.max
    seed <- resolve_seed(seed)
    folds <- check_number(folds, "folds", 2, whole = TRUE)
    # Steps of a large prime, so that nearby seeds share no repeat.
    seeds <- (seed + (seq_len(repeats) - 1) * 1000003) %% limit
    rounds <- lapply(seeds, stratified_folds, cases = cases, folds = folds)
  } else {
    rounds <- given_folds(cases, folds, repeats, rows)
  }
  plan <- unlist(recursive = FALSE, lapply(seq_along(rounds), function(i) {
    lapply(rounds[[i]], c, repetition = i)
  }))
  Map(c, plan, seed = seq_along(plan))
}

stratified_folds <- function(seed, cases, folds) {
  total <- count_cases(cases)
  if (total < 2) {
    stop_argument("{.arg data} needs at least two cases to cross-validate.")
  }
  if (folds >= total && is.null(cases$counts)) {
    return(folds_from_labels(seq_len(total), NULL))
  }
  copies <- held_out_counts(cases$y, cases$counts, min(folds, total), seed)
  lapply(seq_len(ncol(copies)), function(fold) {
    held <- which(copies[, fold] > 0L)
    list(
      fold = fold, held = held,
      copies = if (!is.null(cases$counts)) as.double(copies[held, fold])
    )
  })
}

given_folds <- function(cases, folds, repeats, rows) {
  if (is.null(folds) || !is.atomic(folds) || NROW(folds) != rows) {
    stop_argument(
      "{.arg folds} must be one number, or a fold for each of the {rows} rows
       of {.arg data}, not {describe_value(folds)}."
    )
  }
  if (repeats > 1) {
    stop_argument(c(
      "{.arg repeats} would only repeat the same {.arg folds}.",
      i = "Give a number of folds, or a matrix with a column per repeat."
    ))
  }
  lapply(seq_len(NCOL(folds)), function(i) {
    labels <- if (is.matrix(folds)) folds[cases$rows, i] else folds[cases$rows]
    if (anyNA(labels) || length(unique(labels)) < 2L) {
      stop_argument(
        "{.arg folds} must have at least two folds and no missing value."
      )
    }
    folds_from_labels(labels, cases$counts)
  })
}

folds_from_labels <- function(labels, counts) {
  names <- sort(unique(labels), method = "radix")
  held <- split(seq_along(labels), match(labels, names))
  lapply(seq_along(names), function(i) {
    list(fold = names[i], held = held[[i]], copies = counts[held[[i]]])
  })
}

#' Each row's fold in each repeat
#'
#' @return An integer matrix, `NA` for rows not used, or `NULL` if the copies of
#'   some row lie in several folds.
#' @noRd
fold_matrix <- function(plan, cases, rows) {
  repetition <- vapply(plan, `[[`, 0L, "repetition")
  fold <- sequence(tabulate(repetition))
  ids <- matrix(NA_integer_, rows, max(repetition))
  for (i in seq_along(plan)) {
    held <- plan[[i]]$held
    if (any(plan[[i]]$copies != cases$counts[held])) {
      return(NULL)
    }
    ids[cases$rows[held], repetition[[i]]] <- fold[[i]]
  }
  ids
}

#' The cases that a fold leaves for training
#'
#' @param share How much of them to keep, above 0 and at most 1.
#' @noRd
training_cases <- function(cases, fold, share = 1) {
  counted <- !is.null(cases$counts)
  copies <- if (counted) cases$counts else rep(1, length(cases$y))
  copies[fold$held] <- copies[fold$held] - if (counted) fold$copies else 1
  copies <- sample_copies(cases$y, copies, share, fold$seed)
  kept <- which(copies > 0)
  take_cases(cases, kept, if (counted) copies[kept])
}

#' A stratified random sample
#'
#' @param copies How many of each row there are to take from.
#' @param most The most to take in all. At least one is taken.
#' @return How many of each row are taken.
#' @noRd
sample_copies <- function(y, copies, share, seed, most = Inf) {
  wanted <- min(max(round(share * sum(copies)), 1), most)
  if (wanted >= sum(copies)) {
    return(copies)
  }
  at <- which(copies > 0)
  copies[at] <- held_out_counts(y[at], copies[at], 2, seed, wanted)[, 1L]
  copies
}
