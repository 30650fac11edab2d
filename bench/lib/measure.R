# Measurements, and the rows of the table that compare them.

clock <- function(run, times = 1) {
  start <- Sys.time()
  for (i in seq_len(times)) value <- run()
  seconds <- as.numeric(Sys.time() - start, units = "secs")
  list(amount = seconds / times, value = value)
}

# The median seconds of up to `most` runs within about `budget` seconds, and the
# expression's value. Quick work is run in batches that the clock can resolve.
timed <- function(expr, budget = 3, least = 3, most = 21) {
  run <- eval(call("function", NULL, substitute(expr)), parent.frame())
  first <- clock(run)
  quick <- first$amount < 0.05
  runs <- max(least, min(most, floor(budget / first$amount)))
  batch <- if (quick) ceiling(0.02 / clock(run)$amount) else 1
  seconds <- vapply(seq_len(runs - !quick), function(i) {
    if (first$amount > 0.5) gc()
    clock(run, batch)$amount
  }, numeric(1))
  list(
    amount = median(c(if (!quick) first$amount, seconds)), unit = "seconds",
    once = runs == 1, value = first$value
  )
}

sized <- function(bytes) {
  list(amount = as.numeric(bytes), unit = "bytes", once = FALSE)
}

# Leaves `measurement` unevaluated in a run of dtree alone.
unless_alone <- function(measurement, otherwise = sized(NA)) {
  if (getOption("bench.alone", FALSE)) otherwise else measurement
}

# As timed(), but slow work is run only once.
timed_peer <- function(expr, budget = 3) {
  call <- call("timed", substitute(expr), budget = budget, least = 1)
  unless_alone(eval(call, parent.frame()))
}

# A row of the table. `first` and `goal` are the least ratios wanted of theirs
# to ours; `limit` is instead the greatest allowed of ours to theirs.
result <- function(work, threads, ours, against = "", theirs = sized(NA),
                   first = NA, goal = NA, limit = NA, note = "") {
  row <- data.frame(
    work, threads,
    unit = ours$unit, ours = ours$amount, against, theirs = theirs$amount,
    once = theirs$once, first, goal, limit, note = unless_alone(note, "")
  )
  message(paste(format_results(row), collapse = "  "))
  row
}

# Evidence that a ratio compares results of equal quality.
both <- function(what, ours, theirs) {
  sprintf("%s %.4g and %.4g", what, ours, theirs)
}

stack_results <- function(items, measure) {
  do.call(rbind, lapply(items, measure))
}

# How far `work` raises the process's resident memory, in bytes. Linux only.
peak_memory <- function(work) {
  status <- function(field) {
    line <- grep(field, readLines("/proc/self/status"), value = TRUE)
    1024 * as.numeric(gsub("\\D", "", line))
  }
  gc()
  cat("5", file = "/proc/self/clear_refs")
  before <- status("^VmRSS")
  force(work)
  status("^VmHWM") - before
}

# Evaluates `expr` in a new R process that has the benchmarks' code, so that no
# earlier work's heap or threads affect it.
in_new_process <- function(expr) {
  settings <- options()[c("bench.scale", "bench.alone")]
  callr::r(function(expr, settings) {
    options(c(settings, cli.progress_show_after = Inf))
    library(dtree)
    for (file in Sys.glob("bench/*/*.R")) source(file)
    eval(expr, globalenv())
  }, list(expr, settings), show = TRUE, stderr = "2>&1", spinner = FALSE)
}
