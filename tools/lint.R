# Lints all R code. The package, its test helpers and the benchmarks' shared
# code are loaded first, so that lintr knows the names that they define.

pkgload::load_all(quiet = TRUE)
for (file in Sys.glob("bench/*/*.R")) source(file)

lints <- lintr::lint_dir()
print(lints)
quit(status = length(lints) > 0)
