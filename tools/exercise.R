# Calls every part of the engine once, on small data, for memory checkers. With
# --gctorture, R collects garbage at each allocation made inside C code.

library(dtree)

tortured <- "--gctorture" %in% commandArgs()
called <- new.env()

# Gives the package's functions a .Call() that notes the routine, and tortures
# only while that runs, as torturing the R code around it would take hours.
watch_calls <- function(namespace) {
  scope <- new.env(parent = namespace)
  scope$.Call <- function(routine, ...) {
    called[[routine$name]] <- TRUE
    list(...)
    gctorture(tortured)
    on.exit(gctorture(FALSE))
    .Call(routine, ...)
  }
  for (name in ls(namespace)) {
    fun <- namespace[[name]]
    if (is.function(fun) && ".Call" %in% all.names(body(fun))) {
      # Setting the body drops the byte code, in which .Call() is inlined.
      body(fun, envir = scope) <- body(fun)
      unlockBinding(name, namespace)
      assign(name, fun, namespace)
    }
  }
}

invisible(compiler::enableJIT(0))
watch_calls(asNamespace("dtree"))

set.seed(1)
n <- 200
x <- data.frame(
  a = runif(n), b = rpois(n, 3), c = sample(letters[1:5], n, TRUE),
  d = ordered(sample(4, n, TRUE))
)
number <- 4 * x$a + x$b + (x$c %in% c("a", "d")) + rnorm(n)
class <- cut(number, 3)
x[] <- lapply(x, function(column) replace(column, sample(n, 20), NA))

models <- list(
  list(dtree, class, shrink = "cv"),
  list(dtree, class, missing = "surrogate", metric = "error"),
  list(dtree, class, algorithm = "c45"),
  list(dtree, class, algorithm = "id3", prune = "reduced_error"),
  list(dtree, class, algorithm = "chaid", prune = "early"),
  list(dtree, number, algorithm = dt_chaid(exhaustive = TRUE)),
  list(dtree, number, criterion = "mae", max_leaves = 8, weights = runif(n)),
  list(dtree, number, monotone = c(a = 1), bins = 16, missing = "fractional"),
  list(dtree, number > 5, algorithm = dt_cart(TRUE), metric = "auc"),
  list(dforest, class, trees = 2, missing = "impute"),
  list(dboost, class, trees = 1),
  list(dboost, number, trees = 2, loss = "absolute", sample_size = 0.8)
)

# The search paths make the same R objects, so one is enough to torture.
for (path in c("table", if (!tortured) "sorted")) {
  options(dtree.search = path)
  fits <- lapply(models, function(model) {
    fit <- do.call(model[[1]], c(list(x), model[-1]))
    stopifnot(!anyNA(predict(fit, x)))
    fit
  })
}
labelled <- cbind(x, y = class)
invisible(list(
  dt_prune(fits[[1]], leaves = 2), dt_complexity(fits[[3]]), dt_entropy(class),
  dt_splits(fits[[3]], labelled), dt_nodes(dt_tree(fits[[10]], 1)),
  dt_explain(fits[[2]], x[1:3, ]), dt_explain(fits[[10]], x[1:3, ]),
  dt_cv(fits[[3]], labelled, folds = 2)
))

routines <- names(getDLLRegisteredRoutines("dtree")$.Call)
missed <- setdiff(routines, names(called))
if (length(missed) > 0) stop("never called: ", toString(missed))
cat("Exercised", length(fits), "models and", length(routines), "routines\n")
