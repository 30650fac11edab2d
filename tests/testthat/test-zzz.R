test_that("frameworks learn of the models whichever package loads first", {
  for (package in c("callr", "parsnip", "mlr3")) skip_if_not_installed(package)
  skip_if_not_built()
  registered <- function(packages) {
    for (package in packages) loadNamespace(package)
    known <- function() {
      "dtree" %in% parsnip::show_engines("boost_tree")$engine &&
        mlr3::mlr_learners$has("regr.dboost")
    }
    first <- known()
    unloadNamespace("dtree")
    loadNamespace("dtree")
    first && known()
  }
  packages <- c("dtree", "parsnip", "mlr3")
  expect_true(callr::r(registered, list(packages)))
  expect_true(callr::r(registered, list(rev(packages))))
})

test_that("attaching dtree masks nothing", {
  neighbours <- c(
    "base", "stats", "utils", "graphics", "grDevices", "methods", "datasets",
    "rpart", "partykit", "ranger", "dplyr", "ggplot2", "tidyr", "purrr",
    "tibble", "readr", "stringr", "forcats", "lubridate", "parsnip", "tune",
    "dials", "recipes", "rsample", "workflows", "yardstick", "broom",
    "modeldata", "caret", "mlr3"
  )
  # Read from the files, because loading them all would take many seconds.
  exports <- function(package) {
    path <- system.file(package = package)
    if (!nzchar(path) || package %in% c("base", "datasets")) {
      return(if (nzchar(path)) ls(paste0("package:", package)))
    }
    c(
      parseNamespaceFile(basename(path), dirname(path))$exports,
      utils::data(package = package)$results[, "Item"]
    )
  }
  ours <- exports("dtree")
  expect_true("dt_cv" %in% ours)
  expect_length(intersect(ours, unlist(lapply(neighbours, exports))), 0)
})
