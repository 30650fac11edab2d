#' The pruning path
#'
#' Each row is the best subtree for a range of penalties, found by exact
#' weakest-link pruning of the grown tree.
#'
#' @param fit A tree from [dtree()].
#' @return A data frame, from the root to the largest tree, with a
#'   [plot()][plot.dt_complexity] method.
#'   \describe{
#'     \item{`cost_complexity`}{The least penalty that chooses this tree.}
#'     \item{`leaves`}{Its size.}
#'     \item{`risk`}{Its training impurity, or its misclassification under the
#'       metrics `"error"` and `"cost"`, relative to the root's.}
#'     \item{`cv`, `cv_se`}{The cross-validated `metric` (one minus the area,
#'       for `"auc"`) and its standard error, relative to the root's in
#'       training. `NA` if the tree was not cross-validated.}
#'     \item{`chosen`}{Whether it is the model's tree. A tree that was pruned in
#'       another way may be none of them.}
#'   }
#' @seealso [dt_prune()] to move along the path.
#' @examples
#' path <- dt_complexity(dtree(mpg ~ ., data = mtcars))
#' path
#' plot(path)
#' @export
dt_complexity <- function(fit) {
  check_model(fit, "dtree")
  path <- tree_path(fit)
  steps <- length(path$leaves)
  path$cv <- path$cv %||% rep(NA_real_, steps)
  path$cv_se <- path$cv_se %||% rep(NA_real_, steps)
  same_size <- path$leaves == sum(fit$tree$branches == 0L)
  path$chosen <- same_size &
    (any(same_size) && is_on_path(fit, path$cost_complexity[same_size]))
  structure(
    list2DF(path),
    metric = fit$settings$metric, class = c("dt_complexity", "data.frame")
  )
}

#' @export
print.dt_complexity <- function(x, digits = 4L, ...) {
  table <- as.data.frame(x)
  if (all(is.na(table[["cv"]]))) table[c("cv", "cv_se")] <- NULL
  if (!is.null(table[["chosen"]])) table$chosen <- ifelse(table$chosen, "*", "")
  print(table, digits = digits, ...)
  invisible(x)
}

tree_path <- function(fit) {
  if (anyNA(fit$grown$impurity)) {
    stop_no_impurity()
  }
  path <- fit$path %||% call_pruning_path(fit)
  if (!is.list(path) || any(lengths(path[1:3]) != length(path$leaves))) {
    stop_damaged()
  }
  path
}

is_on_path <- function(fit, penalty) {
  tree <- fit$tree
  fit$settings$prune <- "cost_complexity"
  fit$settings$cost_complexity <- penalty
  parts <- c("branches", "variable", "cut", "n")
  identical(apply_pruning(fit, NULL)$tree[parts], tree[parts])
}
