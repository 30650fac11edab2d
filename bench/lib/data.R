# The workloads' data: lists of predictors `x`, response `y`, both together as
# `frame`, and sometimes weights `w`.

workload <- function(x, y, w = NULL) {
  list(x = x, y = y, w = w, frame = list2DF(c(x, list(y = y))))
}

# Small sizes stay as they are in a scaled-down run.
scaled <- function(n) {
  round(max(min(n, 200), n * getOption("bench.scale", 1)))
}

count_text <- function(n) {
  format(n, big.mark = ",", scientific = FALSE, trim = TRUE)
}

as_classes <- function(y, classes) {
  if (classes == 0) {
    return(y)
  }
  factor(ceiling(classes * rank(y, ties.method = "first") / length(y)))
}

# Friedman (1991). No classes means regression.
friedman <- function(n, classes = 2, columns = 20, seed = 1) {
  set.seed(seed)
  n <- scaled(n)
  x <- list2DF(replicate(columns, runif(n), simplify = FALSE))
  names(x) <- paste0("x", seq_len(columns))
  y <- 10 * sin(pi * x$x1 * x$x2) + 20 * (x$x3 - 0.5)^2 + 10 * x$x4 +
    5 * x$x5 + rnorm(n)
  workload(x, as_classes(y, classes))
}

# Late arrival from six numbers and three factors.
flights <- function(n = 327346) {
  all <- as.data.frame(nycflights13::flights)
  all <- all[!is.na(all$arr_delay), ]
  set.seed(1)
  all <- all[sort(sample(nrow(all), min(scaled(n), nrow(all)))), ]
  numbers <- c(
    "month", "day", "sched_dep_time", "sched_arr_time", "dep_delay", "distance"
  )
  factors <- lapply(all[c("carrier", "origin", "dest")], factor)
  workload(list2DF(c(all[numbers], factors)), factor(all$arr_delay > 15))
}

# Ten Friedman predictors, with `change` applied to the given ones.
reshaped <- function(n, change, columns = 1:10) {
  data <- friedman(n, columns = 10)
  data$x[columns] <- lapply(data$x[columns], change)
  workload(data$x, data$y)
}

# Labels whose alphabetical order says nothing about `x`.
as_labels <- function(x, levels) {
  paste0("level", sample(levels))[ceiling(x * levels)]
}

shapes <- list(
  "skewed columns" = function(n) reshaped(n, function(x) 1 / x^3),
  "tied columns" = function(n) reshaped(n, function(x) round(9 * x^2)),
  "sorted rows" = function(n) {
    data <- friedman(n, columns = 10)
    rows <- order(data$x$x4)
    workload(list2DF(lapply(data$x, `[`, rows)), data$y[rows])
  },
  "pure noise" = function(n) reshaped(n, sample),
  "regression" = function(n) friedman(n, classes = 0, columns = 10),
  "50 classes" = function(n) friedman(n, classes = 50, columns = 10),
  "character columns" = function(n) {
    reshaped(n, function(x) as_labels(x, 12), columns = 3:8)
  },
  "many levels" = function(n) {
    levels <- min(500, scaled(n) / 4)
    reshaped(n, function(x) factor(as_labels(x, levels)), columns = 4:6)
  },
  "30% missing" = function(n) {
    reshaped(n, function(x) replace(x, runif(length(x)) < 0.3, NA))
  },
  "weights" = function(n) {
    data <- friedman(n, columns = 10)
    workload(data$x, data$y, rexp(length(data$y)))
  },
  "wide" = function(n) friedman(max(n / 50, 100), columns = 500),
  "flights" = flights
)
