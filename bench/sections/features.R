# What each algorithm, option and verb costs.

# An option is compared with plain CART on the same data. One that cross-
# validates is compared with the default call, which does so too.
option_cases <- function() {
  costs <- matrix(c(0, 5, 1, 0), 2, dimnames = list(1:2, 1:2))
  list(
    classes = alist(
      list(algorithm = "c45", prune = "pessimistic"), list(algorithm = "id3"),
      list(algorithm = "chaid"), list(algorithm = dt_chaid(exhaustive = TRUE)),
      list(algorithm = dt_cart(oblique = TRUE)), list(criterion = "entropy"),
      list(criterion = "gain_ratio"), list(prune = "pessimistic"),
      list(prune = "reduced_error"), list(prune = "early"),
      list(max_leaves = 40), list(max_features = "sqrt"), list(bins = 32),
      list(class_weights = "balanced"), list(monotone = c(x4 = 1)),
      list(shrink = 10)
    ),
    regression = alist(list(criterion = "mae"), list(algorithm = "chaid")),
    "10% missing" = alist(
      list(missing = "surrogate"), list(missing = "fractional"),
      list(missing = "impute"), list(algorithm = "c45", prune = "pessimistic")
    ),
    "cross-validated" = alist(
      list(prune = "1se"), list(metric = "error"), list(metric = "log_loss"),
      list(metric = "auc"), list(costs = costs), list(shrink = "cv")
    ),
    values = list(costs = costs)
  )
}

bench_options <- function() {
  cases <- option_cases()
  classes <- friedman(1e5)$frame
  gappy <- classes
  gappy[1:20] <- lapply(gappy[1:20], function(x) {
    replace(x, runif(length(x)) < 0.1, NA)
  })
  frames <- list(
    classes = classes, regression = friedman(1e5, classes = 0)$frame,
    "10% missing" = gappy, "cross-validated" = classes
  )
  stack_results(names(frames), function(kind) {
    time_with <- function(changes) {
      prune <- if (kind == "cross-validated") "cv" else "none"
      plain <- list(prune = prune, max_depth = 6, threads = 2)
      data <- list(frame = frames[[kind]])
      arguments <- c(list(dtree, data), modifyList(plain, changes))
      timed(do.call(by_formula, arguments), budget = 1)
    }
    stack_results(cases[[kind]], function(case) {
      text <- sub("^list\\((.*)\\)$", "`\\1`", deparse1(case))
      result(
        text, 2, time_with(eval(case, cases$values)),
        paste("CART,", kind), time_with(list()),
        limit = if (grepl("mae|oblique", text)) 15 else 4
      )
    })
  })
}

silently <- function(output) {
  sink(nullfile())
  on.exit(sink())
  force(output)
}

drawn <- function(picture) {
  pdf(NULL)
  on.exit(dev.off())
  force(picture)
}

output_jobs <- alist(
  silently(print(fit)), drawn(plot(fit)), dt_nodes(fit), dt_rules(fit),
  dt_export(fit, "sql"), dt_export(fit, "c"), dt_export(fit, "r"),
  dt_export(fit, "dot")
)

bench_outputs <- function() {
  frame <- friedman(1e5, classes = 0)$frame
  fits <- lapply(round(scaled(1e4) / c(1, 10)), function(leaves) {
    dtree(y ~ ., frame, prune = "none", max_leaves = leaves)
  })
  stack_results(output_jobs, function(job) {
    times <- lapply(fits, function(fit) timed(eval(job, list(fit = fit)), 1))
    result(job_text(job), 1, times[[1]], "1,000 leaves", times[[2]], limit = 13)
  })
}

job_text <- function(job) {
  wrapped <- deparse1(job[[1]]) %in% c("silently", "drawn")
  paste0("`", deparse1(if (wrapped) job[[2]] else job), "`")
}

# Each verb's call, and rpart's where it has one.
verb_jobs <- list(
  alist(predict(fit, data), predict(fit, data, type = "class")),
  alist(fitted(fit), predict(fit, type = "class")),
  alist(silently(print(summary(fit))), silently(summary(fit))),
  alist(dt_prune(fit, 0.001), rpart::prune(fit, 0.001)),
  alist(dt_importance(fit, "permutation", data)),
  alist(dt_splits(fit, data)),
  alist(dt_rules(fit, data)),
  alist(dt_explain(fit, data)),
  alist(dt_evaluate(fit, data)),
  alist(dt_cv(fit, data))
)

bench_verbs <- function() {
  options(dtree.threads = 2)
  stack_results(c(100, 1e4, 1e6), function(n) {
    data <- friedman(n, columns = 5)
    ours <- list(fit = lean_dtree(data, 6, threads = 2), data = data$frame)
    theirs <- unless_alone(list(fit = lean_rpart(data, 6), data = data$frame))
    stack_results(verb_jobs, function(job) {
      work <- paste0(job_text(job[[1]]), ", ", count_text(n), " rows")
      time <- timed(eval(job[[1]], ours), budget = 1, least = 1)
      if (length(job) == 1) {
        return(result(work, 2, time))
      }
      peer <- timed_peer(eval(job[[2]], theirs), 1)
      result(work, 2, time, "rpart", peer, goal = 2)
    })
  })
}
