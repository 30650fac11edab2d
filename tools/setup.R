# Installs the imports and the packages named on the command line, where they
# are absent or too old: Debian's builds if this user can, or else from CRAN.

least_versions <- function() {
  fields <- read.dcf("DESCRIPTION", c("Imports", "Suggests"))
  lapply(strsplit(fields, ",\\s*"), function(entries) {
    versions <- sub("^[^(]*(\\(>= (.*)\\))?$", "\\2", entries)
    stats::setNames(versions, trimws(sub("\\(.*", "", entries)))
  })
}

versions <- least_versions()
wanted <- union(names(versions[[1]]), commandArgs(trailingOnly = TRUE))

lacking <- function() {
  Filter(function(package) {
    least <- unlist(versions)[package]
    !nzchar(system.file(package = package)) ||
      (!least %in% c(NA, "") && utils::packageVersion(package) < least)
  }, wanted)
}

# R puts a user's library first on its path, but only once that exists.
if (file.access(.libPaths()[1], 2) != 0) {
  own <- path.expand(strsplit(Sys.getenv("R_LIBS_USER"), ":")[[1]][1])
  dir.create(own, recursive = TRUE, showWarnings = FALSE)
  .libPaths(c(own, .libPaths()))
}

if (length(lacking()) > 0 && R.home() == "/usr/lib/R") {
  system2("tools/apt-install", paste0("r-cran-", tolower(lacking())))
}

if (length(lacking()) > 0) {
  if ("@CRAN@" %in% getOption("repos")) {
    utils::chooseCRANmirror(ind = 1, local.only = TRUE)
  }
  # fs, which testthat needs, would otherwise want a system library.
  Sys.setenv(USE_BUNDLED_LIBUV = "1")
  utils::install.packages(lacking(), Ncpus = parallel::detectCores())
}

if (length(lacking()) > 0) {
  stop("could not install ", toString(lacking()), call. = FALSE)
}
