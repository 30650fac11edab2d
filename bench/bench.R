# Times the installed dtree beside its peers, and rewrites the table in
# bench/README.md, which describes the options. Run from the package's root.

for (file in Sys.glob("bench/lib/*.R")) source(file)

titles <- c(
  trees = "Single trees", c45 = "C4.5", forest = "Forests", boost = "Boosting",
  memory = "Memory", scaling = "Ten times the rows",
  threads = "A second thread", extremes = "Wide and many-level data",
  options = "Algorithms and options, 100,000 rows, depth 6",
  outputs = "Output for 10,000 leaves", shapes = "Shapes of data",
  large = "Shapes of data, lean at depth 10", ways = "Ways in, lean",
  verbs = "Using a tree"
)

packages <- c(
  "dtree", "rpart", "C50", "ranger", "lightgbm", "xgboost", "parsnip", "caret"
)

flags <- commandArgs(trailingOnly = TRUE)
alone <- "--dtree-only" %in% flags
scale <- if ("--smoke" %in% flags) 0.002 else 1
options(bench.alone = alone, bench.scale = scale)

cache <- file.path(".build", if (scale == 1) "timings" else "timings-smoke")
dir.create(cache, recursive = TRUE, showWarnings = FALSE)
cached <- function(section) file.path(cache, paste0(section, ".rds"))

# Takes the peers' figures from the section's last full run, if there is one.
with_cached_peers <- function(rows, section) {
  if (!file.exists(cached(section))) {
    return(rows)
  }
  old <- readRDS(cached(section))
  key <- function(rows) paste(rows$work, rows$threads, rows$against)
  absent <- is.na(rows$theirs)
  rows$theirs[absent] <- old$theirs[match(key(rows), key(old))][absent]
  rows
}

section_table <- function(section, rows = readRDS(cached(section))) {
  table <- format_results(rows)
  title <- paste0("**", titles[[section]], "**")
  rbind(c(title, rep("", ncol(table) - 1)), table)
}

tables <- lapply(chosen_sections(names(titles)), function(section) {
  message("== ", section)
  # Loaded first, so that work that runs once is not charged for it.
  rows <- in_new_process(bquote({
    suppressMessages(lapply(.(packages), loadNamespace))
    .(call(paste0("bench_", section)))
  }))
  if (alone) {
    return(section_table(section, with_cached_peers(rows, section)))
  }
  saveRDS(rows, cached(section))
  section_table(section)
})
writeLines(markdown_table(do.call(rbind, tables)))

if (!alone && scale == 1) {
  measured <- names(titles)[file.exists(cached(names(titles)))]
  rewrite_block("bench/README.md", "timings", c(
    paste0("Hardware: ", hardware_text(), "."), "",
    paste0("Software: ", versions_text(packages), "."), "",
    markdown_table(stack_results(measured, section_table))
  ))
}
