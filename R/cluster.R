# Runs a list of tasks here or on a cluster, with the same result.

#' Spread work over a cluster
#'
#' [dforest()], [dt_cv()], [dt_tune()], [dt_learning_curve()] and
#' [dt_compare()] take a `cluster` made by [parallel::makeCluster()] or
#' `mirai::make_cluster()`, on this machine or on others. The result is the
#' same as without one.
#'
#' Every worker needs the same version of dtree as the calling session. The
#' data go to each worker once per call and are removed from it afterwards.
#' (Rarely, mirai hands one worker the copy meant for another, which is then
#' sent again.) Errors and warnings from the workers are raised in the calling
#' session. If a worker dies, the call fails with an error of class
#' `dtree_error_cluster` and returns nothing partial. Start a new cluster after
#' that, or after an interrupt.
#'
#' Each worker uses as many threads as a session of its own would. When several
#' share a machine, set `threads = 1` in the model. On one machine threads are
#' usually the faster way, because they copy nothing.
#'
#' @examples
#' cluster <- parallel::makeCluster(2)
#' fit <- dtree(Species ~ ., data = iris, threads = 1)
#' dt_cv(fit, iris, cluster = cluster)
#' parallel::stopCluster(cluster)
#' @name dtree-clusters
NULL

# What a worker holds between the tasks of one call.
worker_store <- new.env(parent = emptyenv())

# Workers wait for one another after each wave of tasks, when the progress bar
# moves, so there are few waves and each gives a worker several tasks.
most_waves <- 20L
least_tasks_per_worker <- 4L

#' `lapply(tasks, fun, shared)`, here or on a cluster
#'
#' @param cluster A cluster, or `NULL` to work in this session.
#' @param tasks A list or vector.
#' @param fun A function of the package, taking a task and `shared`.
#' @param shared What all tasks need. It goes to each worker once.
#' @param progress The label of a progress bar, or `NULL` for none.
#' @return A list with an element per task, in order.
#' @noRd
cluster_map <- function(cluster, tasks, fun, shared, progress = NULL) {
  check_cluster(cluster)
  advance <- function(done) NULL
  if (!is.null(progress)) {
    bar <- cli::cli_progress_bar(progress, total = length(tasks))
    advance <- function(done) cli::cli_progress_update(done, id = bar)
  }
  if (!is.null(cluster)) {
    return(map_on_workers(cluster, tasks, fun, shared, advance))
  }
  lapply(tasks, function(task) {
    value <- fun(task, shared)
    advance(1L)
    value
  })
}

#' Check a `cluster` argument
#'
#' @param cluster Anything.
#' @return `cluster`, if it is `NULL` or a cluster with a worker.
#' @noRd
check_cluster <- function(cluster) {
  if (is.null(cluster) || inherits(cluster, "cluster") && length(cluster)) {
    return(cluster)
  }
  stop_argument(c(
    "{.arg cluster} must be a cluster with at least one worker.",
    i = "Make one with {.code parallel::makeCluster(2)} or
         {.code mirai::make_cluster(2)}."
  ))
}

map_on_workers <- function(cluster, tasks, fun, shared, advance) {
  check_worker_versions(cluster)
  ask_every_worker(cluster, worker_keep, fun, shared)
  values <- stats::setNames(vector("list", length(tasks)), names(tasks))
  conditions <- list()
  for (wave in task_waves(length(tasks), length(cluster))) {
    # Dealt out in advance: clusterApplyLB() can hang on a mirai cluster.
    hands <- unname(split(wave, (seq_along(wave) - 1L) %% length(cluster)))
    answers <- ask_workers(parallel::clusterApply(
      cluster, lapply(hands, function(hand) tasks[hand]), worker_run
    ))
    conditions <- c(conditions, lapply(answers, `[[`, "conditions"))
    if (any(vapply(answers, function(x) is.null(x$values), NA))) break
    values[unlist(hands)] <- do.call(c, lapply(answers, `[[`, "values"))
    advance(length(wave))
  }
  ask_every_worker(cluster, worker_forget)
  for (condition in do.call(c, conditions)) {
    if (inherits(condition, "error")) stop(condition) else warning(condition)
  }
  values
}

task_waves <- function(tasks, workers) {
  each <- max(least_tasks_per_worker, ceiling(tasks / workers / most_waves))
  split(seq_len(tasks), (seq_len(tasks) - 1L) %/% (each * workers))
}

# Tasks catch their own errors, so any error here is the cluster's.
ask_workers <- function(request) {
  tryCatch(request, error = function(cause) stop_worker_lost(cause))
}

stop_worker_lost <- function(cause = NULL) {
  stop_dtree(
    c(
      "A worker of {.arg cluster} has died or cannot be reached.",
      x = if (!is.null(cause)) "{conditionMessage(cause)}",
      i = "Nothing was returned. Start a new cluster and try again."
    ),
    "dtree_error_cluster"
  )
}

#' `fun(...)` in every process of a cluster
#'
#' A node of a mirai cluster is not tied to a process, so `clusterCall()` can
#' reach one twice and miss another. Here each process signs its reply, and the
#' request is repeated until all have.
#'
#' @return A list with an element per process.
#' @noRd
ask_every_worker <- function(cluster, fun, ...) {
  pooled <- inherits(cluster, "miraiCluster")
  values <- list()
  repeat {
    wanted <- if (pooled) mirai_processes(cluster) else length(cluster)
    if (length(values) >= wanted) break
    tokens <- basename(tempfile(rep("request", wanted - length(values))))
    replies <- ask_workers(
      parallel::clusterApply(cluster, tokens, worker_sign, fun, list(...))
    )
    check_replies(replies, tokens)
    values[vapply(replies, `[[`, "", "process")] <- replies
    if (!pooled) break
  }
  lapply(unname(values), `[[`, "value")
}

# mirai would queue a task for an absent worker and wait for ever.
mirai_processes <- function(cluster) {
  connected <- ask_workers(mirai::status(cluster)$connections)
  if (connected < length(cluster)) stop_worker_lost()
  connected
}

# An interrupted call leaves replies behind, which would be taken for this
# call's. The tokens show whose they are.
check_replies <- function(replies, tokens) {
  answers <- function(reply, token) {
    is.list(reply) && identical(reply[["token"]], token)
  }
  if (!all(mapply(answers, replies, tokens))) {
    stop_dtree(
      c(
        "{.arg cluster} still holds replies from an interrupted call.",
        i = "Start a new cluster and try again."
      ),
      "dtree_error_cluster"
    )
  }
}

check_worker_versions <- function(cluster) {
  version <- unname(getNamespaceVersion("dtree"))
  lacking <- !vapply(
    ask_every_worker(cluster, worker_version), identical, NA, version
  )
  if (any(lacking)) {
    stop_dtree(
      "Every worker of {.arg cluster} needs dtree {version}, but
       {sum(lacking)} of {length(lacking)} cannot load that version.",
      "dtree_error_cluster"
    )
  }
}

# These two must run where dtree is not installed, so they refer to base alone.
worker_sign <- local(envir = baseenv(), function(token, fun, arguments) {
  list(
    token = token,
    process = paste(Sys.info()[["nodename"]], Sys.getpid(), tempdir()),
    value = do.call(fun, arguments, quote = TRUE)
  )
})

worker_version <- local(envir = baseenv(), function() {
  if (requireNamespace("dtree")) unname(getNamespaceVersion("dtree"))
})

worker_keep <- function(fun, shared) {
  worker_store$fun <- fun
  worker_store$shared <- shared
  NULL
}

worker_forget <- function() {
  rm(list = names(worker_store), envir = worker_store)
}

# Returns the tasks' `values`, or `NULL` after an error, and their `conditions`.
worker_run <- function(tasks) {
  if (is.null(worker_store$fun)) stop("A new worker joined during the call.")
  conditions <- list()
  keep <- function(condition) {
    conditions[[length(conditions) + 1L]] <<- condition
    NULL
  }
  values <- tryCatch(
    withCallingHandlers(
      lapply(tasks, worker_store$fun, worker_store$shared),
      warning = function(condition) {
        keep(condition)
        invokeRestart("muffleWarning")
      }
    ),
    error = keep
  )
  list(values = values, conditions = conditions)
}
