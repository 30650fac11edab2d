# Compares held-out losses with the peers' on public data, and rewrites the
# tables in bench/quality.md. Run from the package's root, naming any of the
# sections "tree", "forest" and "boost" to run those alone.

for (file in Sys.glob("bench/lib/*.R")) source(file)
options(dtree.threads = 1)

# A section's `targets` are for classification and for regression. `rows` and
# `repeats` keep each section to a few minutes.
sections <- list(
  tree = list(
    loss = "error", targets = c(0.95, 0.85), rows = Inf, repeats = 10,
    dtree = function(train, x) predict(dtree::dtree(y ~ ., train$frame), x),
    rpart = function(train, x) {
      type <- if (is.factor(train$y)) "class" else "vector"
      predict(rpart::rpart(y ~ ., train$frame, xval = 0), x, type = type)
    }
  ),
  forest = list(
    loss = "error", targets = c(1.02, 1.02), rows = 2000, repeats = 3,
    dtree = function(train, x) predict(fit_forest(train, 500, 1), x),
    ranger = function(train, x) predict_ranger(fit_ranger(train, 500, 1), x, 1)
  ),
  boost = list(
    loss = "log loss", targets = c(1.02, 1.02), rows = 2000, repeats = 3,
    dtree = function(train, x) {
      type <- if (is.factor(train$y)) "prob" else "response"
      predict(fit_boost(train, 100, 1), x, type = type)
    },
    lightgbm = function(train, x) {
      predict_lightgbm(fit_lightgbm(train, 100, 1), x, 1)
    },
    xgboost = function(train, x) predict(fit_xgboost(train, 100, 1), x)
  )
)

# A row per data set, then the geometric mean of the ratios to the peer that is
# better over all of them.
quality_table <- function(sets, section, loss, target) {
  learners <- Filter(is.function, section)
  losses <- t(vapply(sets, function(data) {
    vapply(learners, held_out_loss, numeric(1), data, section$repeats)
  }, numeric(length(learners))))
  best <- 1 + which.min(apply(losses, 2, geometric_mean)[-1])
  ratios <- losses[, 1] / losses[, best]
  table <- data.frame(
    names(sets), count_text(vapply(sets, function(data) nrow(data$x), 0)),
    matrix(three_digits(losses), nrow(losses)), sprintf("%.3f", ratios)
  )
  names(table) <- c(
    "Data", "Rows", paste(names(learners), loss),
    paste("Ratio to", names(learners)[best])
  )
  lines <- c(markdown_table(table), "", verdict(ratios, target), "")
  list(lines = lines, ratios = ratios)
}

verdict <- function(ratios, target, which = "") {
  overall <- geometric_mean(ratios)
  sprintf(
    "Geometric mean over %s%d data sets: **%.3f** (target %s).", which,
    length(ratios), overall,
    format_target(target, overall <= target, "at most ")
  )
}

for (name in chosen_sections(names(sections))) {
  section <- sections[[name]]
  sets <- all_public_sets(section$rows)
  classes <- vapply(sets, function(data) is.factor(data$y), logical(1))
  packages <- names(Filter(is.function, section))
  targets <- section$targets
  first <- quality_table(sets[classes], section, section$loss, targets[1])
  second <- quality_table(sets[!classes], section, "MSE", targets[2])
  lines <- c(
    first$lines, second$lines,
    if (targets[1] == targets[2]) {
      c(verdict(c(first$ratios, second$ratios), targets[1], "all "), "")
    },
    paste0("Software: ", versions_text(packages), ".")
  )
  writeLines(lines)
  rewrite_block("bench/quality.md", name, lines)
}
