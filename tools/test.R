# Runs the tests on the installed package and ends with a count of them:
#
#     Rscript tools/test.R [FILTER] [--invert] [--no-skips]
#
# FILTER is a regular expression for the files to run, or with --invert to leave
# out. With --no-skips, a skipped test is a failure.

arguments <- commandArgs(trailingOnly = TRUE)
filter <- c(arguments[!startsWith(arguments, "--")], "")[1]

Sys.setenv(NOT_CRAN = "true")
results <- as.data.frame(testthat::test_dir(
  "tests/testthat",
  filter = filter, invert = "--invert" %in% arguments,
  package = "dtree", load_package = "installed",
  reporter = testthat::CheckReporter$new(), stop_on_failure = FALSE
))

failed <- results$failed > 0 | results$error |
  (results$skipped & "--no-skips" %in% arguments)
skipped <- results$skipped & !failed
cat(sprintf(
  "%d passed, %d failed, %d skipped\n",
  sum(!failed & !skipped), sum(failed), sum(skipped)
))
quit(status = any(failed))
