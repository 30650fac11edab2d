#' dtree: fast, exact decision trees, forests and boosting
#'
#' Three functions fit models from a formula and a data frame. The same verbs
#' then work on all of them, wherever they have a meaning. Start with
#' `vignette("dtree")`.
#'
#' | To | Use |
#' |---|---|
#' | Fit | [dtree()], [dforest()], [dboost()] |
#' | Predict | [predict()][predict.dtree_model] |
#' | Change a tree's size | [dt_complexity()], [dt_prune()] |
#' | See | [plot()][plot.dtree], [dt_nodes()], [dt_rules()], [dt_tree()] |
#' | Explain | [dt_splits()], [dt_explain()], [dt_importance()] |
#' | Score | [dt_evaluate()], [dt_cv()], [dt_learning_curve()] |
#' | Choose | [dt_tune()], [dt_compare()] |
#' | Run elsewhere | [dt_export()] |
#'
#' [dtree-data] says what each kind of column means, and [dtree-limits] how
#' large data may be.
#'
#' @section Options:
#' None of these changes a model or a prediction. Set them with [options()].
#'
#' \describe{
#'   \item{`dtree.threads`}{A whole number: the default for `threads`. Unset,
#'     it is the number of available cores, up to 8 and to
#'     `OMP_THREAD_LIMIT`.}
#'   \item{`dtree.memory_limit`}{A number of bytes. A call in which the engine
#'     would hold more stops with an error of class `dtree_error_memory`. R's
#'     own objects, such as the data, do not count. Unset, it is the machine's
#'     memory, where that is known.}
#'   \item{`dtree.search`}{`"auto"` (the default), `"table"` or `"sorted"`, for
#'     testing. The last two make every node search from totals by bin, or from
#'     sorted rows, where its algorithm can. See `vignette("methods")`.}
#' }
#'
#' @examples
#' fit <- dtree(Species ~ ., data = iris)
#' fit
#'
#' before <- options(dtree.threads = 1)
#' dforest(Species ~ ., data = iris, trees = 100, seed = 1)
#' options(before)
#' @keywords internal
"_PACKAGE"
