# Data of other shapes, and the other ways to call the package. The goal is that
# no peer does the same job in less than twice the time.

# The calls of each job, by dtree and then by its peer.
shape_jobs <- list(
  "default tree" = alist(
    by_formula(dtree, data),
    rpart = by_formula(rpart::rpart, data)
  ),
  "C4.5" = alist(fit_c45(data), C50 = fit_c50(data)),
  "20-tree forest" = alist(fit_forest(data, 20), ranger = fit_ranger(data, 20)),
  "20 rounds" = alist(fit_boost(data, 20), LightGBM = fit_lightgbm(data, 20)),
  "lean tree" = alist(lean_dtree(data, threads = 2), rpart = lean_rpart(data))
)

time_shape <- function(shape, n, jobs) {
  data <- shapes[[shape]](n)
  if (!is.factor(data$y)) jobs <- setdiff(jobs, "C4.5")
  size <- paste(count_text(dim(data$x)), collapse = " by ")
  stack_results(jobs, function(job) {
    calls <- shape_jobs[[job]]
    result(
      paste(shape, size, job, sep = ", "), 2,
      timed(eval(calls[[1]], list(data = data)), 0.5, least = 1),
      names(calls)[2], timed_peer(eval(calls[[2]], list(data = data)), 0.5),
      goal = 2
    )
  })
}

bench_shapes <- function() {
  options(dtree.threads = 2)
  jobs <- setdiff(names(shape_jobs), "lean tree")
  stack_results(names(shapes), function(shape) {
    rbind(time_shape(shape, 100, jobs), time_shape(shape, 1e4, jobs))
  })
}

bench_large <- function() {
  stack_results(names(shapes), function(shape) {
    time_shape(shape, 1e6, "lean tree")
  })
}

by_parsnip <- function(data, engine, arguments, ...) {
  model <- parsnip::decision_tree("classification", tree_depth = 10, ...)
  model <- rlang::inject(parsnip::set_engine(model, engine, !!!arguments))
  parsnip::fit(model, y ~ ., data = data$frame)
}

by_caret <- function(data, method, grid, ...) {
  caret::train(
    data$x, data$y,
    method = method, tuneGrid = grid, ...,
    trControl = caret::trainControl("none", returnData = FALSE)
  )
}

# rpart has no call for x and y, so its formula stands in.
way_jobs <- list(
  formula = alist(lean_dtree(data, threads = 2), lean_rpart(data)),
  "x and y" = alist(
    dtree(
      data$x, data$y,
      prune = "none", min_split = 20, min_leaf = 7, max_depth = 10
    ),
    lean_rpart(data)
  ),
  parsnip = alist(
    by_parsnip(data, "dtree", lean[c("prune", "min_leaf")], min_n = 20),
    by_parsnip(
      data, "rpart", modifyList(lean_control, list(cp = NULL, minsplit = NULL)),
      min_n = 20, cost_complexity = 0
    )
  ),
  caret = alist(
    by_caret(
      data, dt_caret(), data.frame(cost_complexity = 0),
      min_split = 20, min_leaf = 7, max_depth = 10
    ),
    by_caret(
      data, "rpart", data.frame(cp = 0),
      control = c(lean_control, maxdepth = 10)
    )
  )
)

bench_ways <- function() {
  options(dtree.threads = 2)
  stack_results(c(100, 1e4, 1e6), function(n) {
    data <- list(data = friedman(n, columns = 5))
    stack_results(names(way_jobs), function(way) {
      calls <- way_jobs[[way]]
      result(
        paste0(way, ", ", count_text(n), " by 5"), 2,
        timed(eval(calls[[1]], data), 1),
        "rpart", timed_peer(eval(calls[[2]], data), 1),
        goal = 2
      )
    })
  })
}
