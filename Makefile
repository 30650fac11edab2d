# Each target installs what it needs. See CONTRIBUTING.md.

.PHONY: demo test bench quality document

# The test and benchmark builds stay out of the user's own library.
private = $(CURDIR)/.build/$@
install_private = R CMD INSTALL --preclean --clean --library='$(private)' .

# Runs what follows beside the named R packages: conda-forge's builds where
# micromamba is at hand, or else the machine's R with Debian's or CRAN's.
conda = $(DTREE_ENVIRONMENT)$(shell command -v micromamba)
with = $(if $(conda),tools/with-r45,tools/setup $(1) &&)
peers = rpart C50 ranger xgboost lightgbm parsnip caret nycflights13 mlbench \
	modeldata ISLR2 MASS callr

demo:
	tools/setup
	R CMD INSTALL --preclean --clean .
	Rscript tools/demo.R

# make test FILTER=prune runs the test files whose names match.
test:
	tools/setup testthat withr callr MASS rpart mlbench DBI RSQLite
	mkdir -p '$(private)'
	$(install_private)
	R_LIBS='$(private)':"$$R_LIBS" Rscript tools/test.R '$(FILTER)'

# make bench SECTIONS="trees forest" runs those alone. See bench/README.md.
bench quality:
	mkdir -p '$(private)'
	$(call with,$(peers)) $(install_private)
	export R_LIBS='$(private)':"$$R_LIBS"; \
	$(call with,$(peers)) Rscript bench/$@.R $(SECTIONS)

document:
	$(call with,roxygen2) Rscript -e 'roxygen2::roxygenise()' \
	  -e 'pkgbuild::clean_dll()'
