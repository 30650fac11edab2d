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
  parallel::clusterCall(cluster, eval, call(".libPaths", .libPaths()))
  test(cluster)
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
      kept <- as_task(function() names(worker_store))
      expect_length(unlist(parallel::clusterCall(cluster, kept)), 0)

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
      expect_length(unlist(parallel::clusterCall(cluster, kept)), 0)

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

test_that("replies left by an interrupted call are never taken for results", {
  on_workers("parallel", function(cluster) {
    getFromNamespace("sendCall", "parallel")(cluster[[1]], identity, list(1))
    expect_error(
      cluster_map(cluster, 1:2, `+`, 1), "interrupted",
      class = "dtree_error_cluster"
    )
  })
})
