# An R profile that keeps R CMD check off the network, by pointing every
# repository at an empty local one.

local({
  index <- file.path(tempdir(), "repository", "src", "contrib", "PACKAGES")
  dir.create(dirname(index), recursive = TRUE)
  file.create(index)
  # R 4.2 looks here for orphaned packages.
  web <- file.path(tempdir(), "repository", "web", "packages")
  dir.create(web, recursive = TRUE)
  none <- data.frame(Package = character(), Maintainer = character())
  saveRDS(none, file.path(web, "packages.rds"))
  repos <- rep(paste0("file://", file.path(tempdir(), "repository")), 4)
  names(repos) <- c("CRAN", "BioCsoft", "BioCann", "BioCexp")
  options(repos = repos)
})
