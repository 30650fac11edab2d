# Runs `test(cluster)` on two local workers, which may be dead by the end.
on_workers <- function(kind, test) {
  skip_if_not_built()
  if (kind == "mirai") {
    skip_if_not_installed("mirai")
    cluster <- mirai::make_cluster(2)
    on.exit(mirai::stop_cluster(cluster))
  } else {
    cluster <- parallel::makeCluster(2, master = "127.0.0.1")
    on.exit(for (i in 1:2) {
      tryCatch(
        parallel::stopCluster(cluster[i]),
        error = function(dead) close(cluster[[i]]$con)
      )
    })
  }
  set_libraries(cluster, .libPaths())
  test(cluster)
}

set_libraries <- function(cluster, paths) {
  ask_every_worker(cluster, eval, call(".libPaths", paths))
}

# The names of all that the workers still hold.
held_by <- function(cluster) {
  unlist(ask_every_worker(cluster, as_task(function() names(worker_store))))
}

add_mirai_process <- function(cluster) {
  mirai::launch_local(1, .compute = attr(cluster, "id"))
  deadline <- Sys.time() + 60
  while (mirai::status(cluster)$connections == length(cluster)) {
    if (Sys.time() > deadline) stop("The extra process did not connect.")
    Sys.sleep(0.05)
  }
}

# A task that brings none of the test's environment with it.
as_task <- function(fun) {
  environment(fun) <- asNamespace("dtree")
  fun
}

test_that("without a cluster, tasks run here", {
  expect_identical(cluster_map(NULL, 1:2, `+`, 1), list(2, 3))
  expect_error(cluster_map(2, 1, `+`, 1), "cluster", class = "dtree_error")
})

for (kind in c("parallel", "mirai")) {
  test_that(paste("a", kind, "cluster gives the local results"), {
    on_workers(kind, function(cluster) {
      expect_identical(cluster_map(cluster, 1:30, `*`, 2), as.list(1:30 * 2))
      expect_length(held_by(cluster), 0)

      # Enough trees for both workers to get some.
      grow <- function(...) dforest(mpg ~ ., mtcars, trees = 35, seed = 4, ...)
      parts <- c("trees", "oob", "importance")
      expect_identical(grow(cluster = cluster)[parts], grow()[parts])

      fit <- dtree(Species ~ ., iris)
      expect_identical(dt_cv(fit, iris, cluster = cluster), dt_cv(fit, iris))
      grid <- list(min_leaf = 1:2)
      tune <- function(...) dt_tune(grow(), mtcars, grid, 3, ...)
      expect_identical(tune(cluster = cluster)$scores, tune()$scores)

      warn <- as_task(function(task, shared) warn_dtree("Careful {task}."))
      expect_warning(cluster_map(cluster, 7, warn, 0), class = "dtree_warning")
      fail <- as_task(function(task, shared) check_number(task, "x", max = 2))
      expect_error(
        cluster_map(cluster, 1:20, fail, NULL), "not 3",
        class = "dtree_error_argument"
      )
      expect_length(held_by(cluster), 0)

      die <- as_task(function(task, shared) if (task == 2) quit("no") else task)
      for (attempt in 1:2) {
        expect_error(
          cluster_map(cluster, 1:6, die, NULL),
          class = "dtree_error_cluster"
        )
      }
    })
  })
}

test_that("every process is reached once, whichever node leads to it", {
  on_workers("mirai", function(cluster) {
    # With three processes behind two nodes, clusterCall() always misses one.
    add_mirai_process(cluster)
    set_libraries(cluster, .libPaths())
    processes <- unlist(ask_every_worker(cluster, Sys.getpid))
    expect_length(processes, 3)
    expect_length(unique(processes), 3)
    for (factor in 2:4) {
      expect_identical(
        cluster_map(cluster, 1:30, `*`, factor), as.list(1:30 * factor)
      )
      expect_length(held_by(cluster), 0)
    }
  })
})

test_that("a request that misses a process is sent again", {
  skip_if_not_installed("testthat", "3.1.7")
  on_workers("mirai", function(cluster) {
    deliver <- parallel::clusterApply
    sent <- integer()
    local_mocked_bindings(
      clusterApply = function(cl, x, ...) {
        sent <<- c(sent, length(x))
        replies <- deliver(cl, x, ...)
        # As if the first process had taken both of the first two messages.
        if (length(sent) == 1L) replies[[2L]][-1L] <- replies[[1L]][-1L]
        replies
      },
      .package = "parallel"
    )
    expect_length(unique(ask_every_worker(cluster, Sys.getpid)), 2)
    expect_identical(sent[1:2], 2:1)
  })
})

test_that("a worker that lacks the data or dtree is named as the cause", {
  on_workers("parallel", function(cluster) {
    lose <- as_task(function(task, shared) worker_forget())
    expect_error(
      cluster_map(cluster, 1:30, lose, NULL), "joined during the call",
      class = "dtree_error_cluster"
    )
  })
  skip_if(file.exists(file.path(.Library, "dtree")), "dtree is in R's library")
  on_workers("parallel", function(cluster) {
    parallel::clusterEvalQ(cluster[1], .libPaths("", include.site = FALSE))
    expect_error(
      cluster_map(cluster, 1:2, `+`, 1), "1 of 2 cannot load",
      class = "dtree_error_cluster"
    )
  })
})

test_that("replies left by an interrupted call are never taken for results", {
  on_workers("parallel", function(cluster) {
    getFromNamespace("sendCall", "parallel")(cluster[[1]], identity, list(1))
    expect_error(
      cluster_map(cluster, 1:2, `+`, 1), "interrupted",
      class = "dtree_error_cluster"
    )
  })
})
