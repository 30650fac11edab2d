# Memory, and how time changes with rows, threads, columns and levels.

# The memory that `work` adds to a new process which holds `data` already.
extra_memory <- function(data, work, package = "dtree") {
  sized(in_new_process(bquote({
    loadNamespace(.(package))
    data <- .(data)
    peak_memory(.(substitute(work)))
  })))
}

bench_memory <- function() {
  million <- quote(friedman(1e6))
  frame <- sized(object.size(eval(million)$frame))
  lean <- extra_memory(million, lean_dtree(data, threads = 2))
  default <- extra_memory(million, dtree(y ~ ., data$frame, threads = 2))
  work <- "Extra memory, lean, depth 10, 1,000,000 rows"
  rbind(
    result(work, 2, lean, "the data frame", frame, limit = 1),
    result(
      work, 2, lean, "rpart",
      unless_alone(extra_memory(million, lean_rpart(data), "rpart"))
    ),
    result(
      "Extra memory, default call, 1,000,000 rows", 2, default,
      "the data frame", frame,
      limit = 1
    ),
    result(
      "Extra memory, default call, regression, 1,000,000 rows", 2,
      extra_memory(
        quote(friedman(1e6, classes = 0)), dtree(y ~ ., data$frame, threads = 2)
      ),
      "the data frame", frame,
      limit = 1
    ),
    result(
      "Extra memory, forest, 100 trees, 100,000 rows", 2,
      extra_memory(quote(friedman(1e5)), fit_forest(data, 100)), "ranger",
      unless_alone(
        extra_memory(quote(friedman(1e5)), fit_ranger(data, 100), "ranger")
      ), 1
    ),
    result(
      "Extra memory, boosting, 10 rounds, 1,000,000 rows", 2,
      extra_memory(million, fit_boost(data, 10)), "LightGBM",
      unless_alone(extra_memory(million, fit_lightgbm(data, 10), "lightgbm"))
    )
  )
}

bench_scaling <- function() {
  sizes <- c(1e5, 1e6, 1e7)
  times <- lapply(sizes, function(n) {
    data <- friedman(n)
    timed(lean_dtree(data, threads = 2))
  })
  stack_results(2:3, function(i) {
    result(
      paste("Lean, depth 10,", count_text(sizes[i]), "rows"), 2, times[[i]],
      "a tenth of the rows", times[[i - 1]],
      limit = 13
    )
  })
}

thread_jobs <- alist(
  "Lean, depth 10, 1,000,000 rows" = lean_dtree(large, threads = threads),
  "Predict 1,000,000 rows" = predict(tree, large$x, type = "prob"),
  "Default call, 100,000 rows" = dtree(y ~ ., data$frame),
  "C4.5, 100,000 rows" = fit_c45(data, threads),
  "Forest, 20 trees, 100,000 rows" = fit_forest(data, 20, threads),
  "Boosting, 20 rounds, 1,000,000 rows" = fit_boost(large, 20, threads)
)

bench_threads <- function() {
  large <- friedman(1e6)
  data <- friedman(1e5)
  tree <- lean_dtree(large)
  stack_results(names(thread_jobs), function(work) {
    times <- lapply(1:2, function(threads) {
      options(dtree.threads = threads)
      values <- list(threads = threads, large = large, data = data, tree = tree)
      timed(eval(thread_jobs[[work]], values), 1)
    })
    result(work, 2, times[[2]], "one thread", times[[1]])
  })
}

bench_extremes <- function() {
  wider <- friedman(100, columns = scaled(2e4))$frame
  wide <- friedman(200, columns = scaled(1e4))$frame
  plain <- friedman(1e5)$frame
  levels <- friedman(1e5, classes = 10)$frame
  levels$x4 <- factor(as_labels(levels$x4, min(1000, nrow(levels) / 4)))
  rbind(
    result(
      "Default call, 100 rows by 20,000 columns", 2,
      timed(dtree(y ~ ., wider, threads = 2)),
      "rpart, 200 by 10,000", timed_peer(rpart::rpart(y ~ ., wide)), 10
    ),
    result(
      "Default call, a 1,000-level factor, 10 classes, 100,000 rows", 2,
      timed(dtree(y ~ ., levels, threads = 2)),
      "rpart, two classes, no factor", timed_peer(rpart::rpart(y ~ ., plain)), 1
    )
  )
}
