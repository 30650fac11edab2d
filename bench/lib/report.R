# Writes results as Markdown.

three_digits <- function(x) {
  vapply(signif(x, 3), count_text, "")
}

format_amount <- function(amount, unit) {
  scale <- ifelse(unit == "bytes", 1e-6, ifelse(amount < 1, 1000, 1))
  label <- ifelse(unit == "bytes", "MB", ifelse(amount < 1, "ms", "s"))
  ifelse(is.na(amount), "", paste(three_digits(amount * scale), label))
}

format_target <- function(target, met, prefix = "") {
  verdict <- ifelse(is.na(met), "", ifelse(met, " met", " **missed**"))
  ifelse(is.na(target), "", paste0(prefix, target, verdict))
}

format_results <- function(rows) {
  limited <- !is.na(rows$limit)
  ratio <- (rows$theirs / rows$ours)^ifelse(limited, -1, 1)
  data.frame(
    Work = rows$work, Threads = ifelse(is.na(rows$threads), "", rows$threads),
    dtree = format_amount(rows$ours, rows$unit), Against = rows$against,
    Theirs = paste0(
      format_amount(rows$theirs, rows$unit), ifelse(rows$once, " (once)", "")
    ),
    Ratio = ifelse(is.na(ratio), "", three_digits(ratio)),
    First = paste0(
      format_target(rows$first, ratio >= rows$first),
      format_target(rows$limit, ratio <= rows$limit, "at most ")
    ),
    Goal = format_target(rows$goal, ratio >= rows$goal), Check = rows$note
  )
}

markdown_table <- function(table) {
  line <- function(cells) paste("|", paste(cells, collapse = " | "), "|")
  c(line(names(table)), line(rep("---", ncol(table))), apply(table, 1, line))
}

versions_text <- function(packages) {
  versions <- vapply(packages, function(name) format(packageVersion(name)), "")
  paste0("R ", getRversion(), ", ", toString(paste(packages, versions)))
}

hardware_text <- function() {
  field <- function(file, name) {
    sub(".*:\\s*", "", grep(name, readLines(file), value = TRUE)[1])
  }
  memory <- as.numeric(sub(" kB", "", field("/proc/meminfo", "^MemTotal")))
  sprintf(
    "%s, %d cores, %.0f GiB, %s", field("/proc/cpuinfo", "^model name"),
    parallel::detectCores(), memory / 2^20, utils::osVersion
  )
}

# Replaces what lies between the comments <!-- name --> and <!-- /name -->.
rewrite_block <- function(path, name, lines) {
  text <- readLines(path)
  marks <- match(sprintf(c("<!-- %s -->", "<!-- /%s -->"), name), text)
  writeLines(c(text[1:marks[1]], lines, text[marks[2]:length(text)]), path)
}

# The sections named on the command line, or all of them.
chosen_sections <- function(all) {
  given <- grep("^--", commandArgs(TRUE), value = TRUE, invert = TRUE)
  if (length(given) == 0) all else match.arg(given, all, several.ok = TRUE)
}
