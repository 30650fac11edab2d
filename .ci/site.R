# Builds the pkgdown site without the network. pkgdown would fetch the pages'
# scripts and ask where packages are published; this site goes without both.

testthat::local_mocked_bindings(
  cached_dependency = function(...) NULL, cran_link = function(...) NULL,
  pkg_timeline = function(...) NULL,
  .package = "pkgdown", .env = globalenv()
)
testthat::local_mocked_bindings(
  remote_metadata = function(...) NULL, package_urls = function(...) NULL,
  .package = "downlit", .env = globalenv()
)

pkgdown::build_site(install = FALSE, new_process = FALSE, preview = FALSE)
stopifnot(file.exists("docs/reference/dtree.html"))
