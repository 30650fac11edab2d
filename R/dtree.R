#' Grow a decision tree
#'
#' `dtree(y ~ ., data = df)` grows a classification or regression tree with
#' exact splits, and prunes it by cross-validation. A factor, character or
#' logical response means classification; a numeric one, regression.
#'
#' @section Missing values:
#' * `"learn"`: they go to the side that scores best, or alone to a branch of
#'   their own. In a multiway split they are one more category. If a node saw
#'   none in training, they follow its largest child.
#' * `"surrogate"`: they follow the first of up to five splits on other
#'   predictors that best imitate this one, and failing those the largest child.
#' * `"fractional"`: they take every branch, in proportion to its training
#'   weight, and the leaves' predictions are averaged. Pruning scores each part
#'   of such a row in its own leaf.
#' * `"impute"`: they count as the training mean, or the most common level.
#'
#' A level that a split never saw is treated as missing there.
#'
#' @section Repeatability:
#' The same call gives the same tree, on any number of threads, and leaves
#' `.Random.seed` alone. Only `max_features` is random: it uses `seed`, or draws
#' one from R's generator. Ties go to the first column (the first drawn, under
#' `max_features`), then the lowest cut, then the first level.
#'
#' @param formula A formula such as `y ~ .`. The data may also come first, as in
#'   `data |> dtree(y ~ .)`.
#' @param data A data frame or matrix. [dtree-data] says what each kind of
#'   column means.
#' @param x,y Instead of `formula` and `data`, by name or in their places: a
#'   data frame or matrix of predictors, and the response.
#' @param ... Must be empty.
#' @param algorithm `"cart"`, `"c45"`, `"id3"` or `"chaid"`, or an object with
#'   that algorithm's own options. [dtree-algorithms] has those, and each
#'   algorithm's defaults for the arguments that are `NULL` here.
#' @param criterion `"gini"`, `"entropy"` or `"gain_ratio"` for classes; `"mse"`
#'   or `"mae"` (with medians in the leaves) for numbers.
#' @param prune `"cv"` for the size with the least cross-validated `metric`;
#'   `"1se"` for the smallest within one standard error of that; `"pessimistic"`
#'   for C4.5's method; `"reduced_error"` to remove subtrees that do not help on
#'   `validation`; `"early"` to split only where that helps at once; or
#'   `"none"`.
#' @param missing `"learn"`, `"surrogate"`, `"fractional"` or `"impute"`.
#' @param max_depth A whole number, or `Inf`. The root has depth 0.
#' @param max_leaves A whole number, or `Inf`. With a limit, the split that
#'   gains most is always made next.
#' @param min_split,min_leaf Whole numbers: the fewest rows in a node that may
#'   be split, and in a child.
#' @param min_gain A number: the least decrease in impurity, times the node's
#'   share of the training weight.
#' @param max_features How many predictors to try at each node: a count, a share
#'   below 1, `"sqrt"` or `"log2"`.
#' @param cost_complexity A number: prune at this penalty for each leaf,
#'   relative to the root's risk, instead of cross-validating.
#' @param metric What pruning minimises: `"brier"` (the default), `"error"`,
#'   `"log_loss"`, `"auc"` or `"cost"` (the default with `costs`) for classes;
#'   `"mse"` or `"mae"` (by default, the criterion) for numbers.
#' @param folds The number of stratified folds, at most one per row; or each
#'   row's fold.
#' @param validation A data frame, or the share of rows to hold out (0.3 where
#'   one is needed).
#' @param weights Numbers: each row's relative importance. Their scale does not
#'   matter, and size limits still count rows.
#' @param counts Whole numbers: the same as repeating each row so many times.
#' @param subset The rows to use, as in [stats::lm()]. Like `weights`, `counts`
#'   and `folds`, it is looked up in `data` first. A column that serves as one
#'   of those three is left out of `.`.
#' @param class_weights `"balanced"`, or numbers named by class (1 for a class
#'   not named). They change splits and probabilities.
#' @param costs A matrix with a named row for each true class and a named column
#'   for each prediction. It changes decisions and pruning, not splits or
#'   probabilities.
#' @param monotone A vector of 1 and -1, named by predictor: the prediction, or
#'   the second class's probability, may only rise or only fall with it.
#' @param bins A whole number from 2 to 255, to cut each number only between so
#'   many quantile bins; or `Inf` for the exact search.
#' @param shrink A number: each step in the prediction from a parent of `n` rows
#'   to its child is divided by `1 + shrink / n`. `"cv"` chooses it together
#'   with the size.
#' @param seed A whole number, for all that is random. It also changes which
#'   rows share a fold.
#' @param threads A whole number. By default `getOption("dtree.threads")`, or
#'   else the available cores up to 8. Small work and forked processes use one.
#' @return A model of class `dtree`: plain R data that [saveRDS()] can keep,
#'   with no copy of the predictors.
#' @seealso [predict()][predict.dtree_model], [plot()][plot.dtree],
#'   [dt_prune()], [dt_splits()], [dt_rules()], [dt_export()], [dt_evaluate()];
#'   [dforest()] and [dboost()] for ensembles.
#' @examples
#' fit <- dtree(Species ~ ., data = iris)
#' fit
#' plot(fit)
#' predict(fit, iris[c(1, 51, 101), ], type = "prob")
#'
#' dtree(Ozone ~ ., data = airquality, max_depth = 2, monotone = c(Temp = 1))
#' @export
dtree <- function(formula, data, ..., algorithm = "cart", criterion = NULL,
                  prune = NULL, missing = NULL, max_depth = NULL,
                  max_leaves = Inf, min_split = NULL, min_leaf = NULL,
                  min_gain = 0, max_features = NULL, cost_complexity = NULL,
                  metric = NULL, folds = 10, validation = NULL, weights = NULL,
                  counts = NULL, subset = NULL, class_weights = NULL,
                  costs = NULL, monotone = NULL, bins = NULL, shrink = 0,
                  seed = NULL, threads = NULL, x, y) {
  check_dots(...)
  fit_from_call("dtree", match.call(), environment())
}

# The values among which `shrink = "cv"` chooses.
shrink_grid <- c(0, 1, 2, 5, 10, 20, 50, 100, 200, 500)

#' @param fit A model with everything but its trees.
#' @param columns The training predictors.
#' @param given Checked arguments.
#' @noRd
grow_dtree <- function(fit, columns, given) {
  # These give every declared level a branch, so none is routed as missing.
  if (fit$settings$algorithm$name %in% c("c45", "id3")) {
    fit$schema["empty"] <- list(NULL)
  }
  rows <- divide_rows(fit, columns, given$validation)
  fit <- with_fills(fit, rows$grow)
  settings <- fit$settings
  fold_ids <- fit$training$folds
  if (uses_folds(settings$prune)) {
    settings$folds <- if (is.null(fold_ids)) {
      min(settings$folds, count_cases(fit$training))
    } else {
      max(fold_ids)
    }
  }
  shrink <- if (is.character(settings$shrink)) shrink_grid else settings$shrink
  pruning <- engine_pruning(
    settings,
    folds = settings$folds, fold_ids = fold_ids, shrink = shrink,
    seed = settings$seed,
    raise = settings$prune == "pessimistic" && isTRUE(settings$algorithm$raise)
  )
  result <- call_fit_tree(fit, rows$grow, pruning)
  best <- best_shrink(result$path, shrink)
  settings$shrink <- shrink[[best$column]]
  fit$settings <- settings
  fit$path <- best$path
  fit$grown <- result$grown
  fit$training$leaves <- if (is.null(result$leaves) || rows$held_out) {
    place_rows(fit, result$grown, columns)
  } else {
    list(node = result$leaves)
  }
  if (!is.null(result$raised)) {
    fit$raised <- list(
      tree = result$raised, leaves = place_rows(fit, result$raised, columns)
    )
  }
  apply_pruning(fit, rows$validation)
}

# The path comes with a run of losses for each value of `shrink`.
best_shrink <- function(path, shrink) {
  if (is.null(path) || length(shrink) == 1L) {
    return(list(path = path, column = 1L))
  }
  steps <- length(path$leaves)
  column <- (first_least(path$cv) - 1L) %/% steps + 1L
  cells <- (column - 1L) * steps + seq_len(steps)
  path$cv <- path$cv[cells]
  path$cv_se <- path$cv_se[cells]
  list(path = path, column = column)
}
