# Checks of users' arguments. Each returns the tidied value, and does the least
# work possible when it is valid. `arg` is the name to report.

#' @param choices A character vector.
#' @return One of `choices`. The whole of `choices`, as left by a default
#'   argument, stands for the first.
#' @noRd
check_choice <- function(x, choices, arg) {
  if (is_string(x) && any(x == choices)) {
    return(x)
  }
  if (identical(x, choices)) {
    return(choices[[1L]])
  }
  stop_argument(c(
    "{.arg {arg}} must be {.or {.val {choices}}}, not {describe_value(x)}.",
    if (is_string(x)) spelling_hint(x, choices)
  ))
}

check_flag <- function(x, arg) {
  if (is.logical(x) && length(x) == 1L && !is.na(x)) {
    return(x[[1L]])
  }
  stop_argument(
    "{.arg {arg}} must be `TRUE` or `FALSE`, not {describe_value(x)}."
  )
}

check_string <- function(x, arg) {
  if (is_string(x)) {
    return(x[[1L]])
  }
  stop_argument("{.arg {arg}} must be one string, not {describe_value(x)}.")
}

#' @param min,max The bounds, excluded if `open`.
#' @param whole Whether the number must be whole.
#' @param infinite Whether an infinite value within the bounds is allowed.
#' @return A plain double.
#' @noRd
check_number <- function(x, arg, min = -Inf, max = Inf, whole = FALSE,
                         infinite = FALSE, open = FALSE) {
  if (is.numeric(x) && length(x) == 1L && !is.na(x)) {
    value <- as.double(x)
    if (is_within(value, min, max, infinite, open)) {
      if (!whole || value == trunc(value)) {
        return(value)
      }
    }
  }
  stop_argument(paste(
    "{.arg {arg}} must be {describe_range(min, max, whole, open)},",
    "not {describe_value(x)}."
  ))
}

#' @param ... The caller's dots, which must be empty. They are not evaluated.
#' @param .valid The argument names to suggest; by default the caller's.
#' @noRd
check_dots <- function(..., .valid = NULL) {
  if (...length() == 0L) {
    return(invisible())
  }
  if (is.null(.valid)) {
    .valid <- names(formals(sys.function(sys.parent())))
  }
  given <- names(substitute(list(...)))
  given <- given[nzchar(given)]
  if (length(given) == 0L) {
    stop_argument(c(
      "Found {(...length())} unnamed argument{?s} too many.",
      i = "Give options by name."
    ))
  }
  meant <- vapply(given, meant_argument, "", setdiff(.valid, "..."))
  hints <- paste0(
    "`", meant, "`", if (length(given) > 1L) paste0(" for `", given, "`")
  )
  hints <- hints[!is.na(meant)]
  stop_argument(c(
    "Unknown argument{?s} {.arg {given}}.",
    i = if (length(hints) > 0L) "Did you mean {hints}?"
  ))
}

# What other tree packages call our arguments.
foreign_arguments <- c(
  mtry = "max_features", cp = "cost_complexity", ccp_alpha = "cost_complexity",
  minbucket = "min_leaf", nodesize = "min_leaf", min_samples_leaf = "min_leaf",
  min.node.size = "min_split", min_samples_split = "min_split",
  min_n = "min_split", xval = "folds", interaction.depth = "max_depth",
  tree_depth = "max_depth", maxnodes = "max_leaves", num_leaves = "max_leaves",
  max_leaf_nodes = "max_leaves", shrinkage = "learn_rate", eta = "learn_rate",
  n_estimators = "trees", nrounds = "trees", num.trees = "trees",
  ntree = "trees", best = "leaves", random_state = "seed", n_jobs = "threads",
  subsample = "sample_size", bag.fraction = "sample_size", lambda = "l2",
  sample_weight = "weights", case.weights = "weights", na.action = "missing",
  distribution = "loss", objective = "loss", data = "newdata", newdata = "data"
)

# NA if no valid name is near.
meant_argument <- function(given, valid) {
  translated <- intersect(foreign_arguments[given], valid)
  c(translated, nearest_spelling(given, valid), NA_character_)[[1L]]
}

#' @param given,valid Character vectors.
#' @param what A singular noun for the names, such as "class" or "predictor".
#' @return `given`.
#' @noRd
check_names <- function(given, valid, arg, what) {
  unknown <- unique(given[!given %in% valid])
  if (length(unknown) == 0L) {
    return(given)
  }
  stop_argument(c(
    "{.arg {arg}} names an unknown {what}: {.val {unknown}}.",
    spelling_hint(unknown[[1L]], valid),
    i = if (length(valid) > 0L) "The choices are {.val {valid}}."
  ))
}

#' @param why What it is needed for, such as "to read Excel files".
#' @noRd
check_suggested <- function(package, why) {
  if (!requireNamespace(package, quietly = TRUE)) {
    stop_dtree(
      c(
        "The package {.pkg {package}} is needed {why}.",
        i = "Install it with {.code install.packages(\"{package}\")}."
      ),
      "dtree_error_package"
    )
  }
  invisible(package)
}

stop_argument <- function(message, envir = parent.frame()) {
  stop_dtree(message, "dtree_error_argument", envir = envir)
}

is_string <- function(x) {
  is.character(x) && length(x) == 1L && !is.na(x)
}

is_within <- function(x, min, max, infinite, open) {
  if (is.infinite(x)) {
    infinite && x >= min && x <= max
  } else if (open) {
    x > min && x < max
  } else {
    x >= min && x <= max
  }
}

#' A "Did you mean" bullet
#'
#' @param style The cli class in which to show the suggestion.
#' @return A cli template, with its text escaped, or `NULL` if nothing is near.
#' @noRd
spelling_hint <- function(given, valid, style = "val") {
  nearest <- nearest_spelling(given, valid)
  if (length(nearest) == 0L) {
    return(NULL)
  }
  shown <- cli::format_inline(paste0("{.", style, " {nearest}}"))
  c(i = paste0("Did you mean ", escape_braces(shown), "?"))
}

# Near means that at most half of the letters change, or that one name starts
# with the other.
nearest_spelling <- function(given, valid) {
  valid <- as.character(valid)
  valid <- valid[!is.na(valid) & nzchar(valid) & validEnc(valid)]
  if (is.na(given) || !nzchar(given) || !validEnc(given)) {
    return(character())
  }
  distance <- drop(utils::adist(given, valid, ignore.case = TRUE))
  near <- distance <= pmax(nchar(given), nchar(valid)) / 2 |
    startsWith(valid, given) | startsWith(given, valid)
  valid[near][which.min(distance[near])]
}

describe_value <- function(x) {
  if (is.null(x)) {
    "`NULL`"
  } else if (is.object(x) || !is.atomic(x)) {
    cli::format_inline("an object of class {.cls {class(x)[[1L]]}}")
  } else if (length(x) != 1L) {
    paste("a", mode(x), "vector of length", length(x))
  } else if (is.character(x)) {
    encodeString(x, quote = "\"")
  } else {
    deparse(as.vector(x), control = NULL)
  }
}

describe_range <- function(min, max, whole, open) {
  words <- if (open) c("above", "below") else c("at least", "at most")
  bounds <- paste(words, sprintf("%.15g", c(min, max)))[is.finite(c(min, max))]
  noun <- if (whole) "a whole number" else "a number"
  if (length(bounds) == 0L) {
    return(noun)
  }
  paste(noun, "that is", paste(bounds, collapse = " and "))
}

#' @importFrom rlang %||%
NULL

# A seed, by default from R's generator so that set.seed() works.
resolve_seed <- function(seed) {
  limit <- .Machine$integer.max
  seed <- seed %||% sample.int(limit, 1L)
  check_number(seed, "seed", -limit, limit, whole = TRUE)
}
