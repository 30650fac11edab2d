# The steps of .ci/run. Each starts in a copy of the sources, with an empty
# library of its own in R_LIBS, and fails at its first failing command.

export LANG=C.UTF-8
# The compiler's command lines would bury its warnings.
export MAKEFLAGS=--silent

# The tests of code that is all R, which a different C build cannot affect.
r_only='^(adapter|chart|code|export|palette|plot|readers|remote|sql)'

install_tools() {
  tools/apt-install r-base-dev r-recommended r-cran-testthat r-cran-knitr \
    r-cran-rmarkdown pandoc qpdf graphviz clang-format clang-tidy libomp-dev \
    valgrind fonts-wqy-microhei git postgresql mariadb-server
  tools/setup withr callr mlbench DBI RSQLite
  tools/with-r45 true
}

# Installs the package with these lines added to its Makevars.
install_with() {
  printf '%s\n' "$@" >../Makevars
  R_MAKEVARS_USER=$PWD/../Makevars R CMD INSTALL --no-docs --no-test-load .
}

# Prints the path of the package as released. Its vignettes take a while, so the
# first step to ask builds it for all.
tarball() {
  (
    flock 9
    [ ! -e "$work"/dtree_*.tar.gz ] || exit 0
    R CMD build --no-manual . >&2 && mv dtree_*.tar.gz "$work"
  ) 9>"$work/tarball.lock"
  ls "$work"/dtree_*.tar.gz
}

# Runs the R given as arguments on the tarball, with no use of the network.
check_as_cran() {
  local package
  package=$(tarball)
  R_PROFILE_USER=$PWD/.ci/offline.R _R_CHECK_CRAN_INCOMING_REMOTE_=false \
    _R_CHECK_SYSTEM_CLOCK_=false "$@" --as-cran --no-manual --output=.. \
    "$package"
  ! grep -E '^Status: .*(ERROR|WARNING)' ../dtree.Rcheck/00check.log
}

step_test() {
  make test
}

# On the machine's R, with only the imports and testthat in sight.
step_check() {
  export _R_CHECK_FORCE_SUGGESTS_=false _R_CHECK_DEPENDS_ONLY_TESTS_=true \
    _R_CHECK_DEPENDS_ONLY_EXAMPLES_=true _R_CHECK_TESTS_NLINES_=100
  check_as_cran R CMD check
}

# With every suggested package. The integration step runs this R's tests.
step_check45() {
  check_as_cran tools/with-r45 R CMD check --no-tests
}

step_integration() {
  tools/with-r45 R CMD INSTALL .
  .ci/databases tools/with-r45 Rscript tools/test.R --no-skips
}

step_sanitize() {
  local sanitizers=-fsanitize=address,undefined,float-cast-overflow
  install_with "CFLAGS = -g -O1 $sanitizers -fno-sanitize-recover=all" \
    "LDFLAGS += $sanitizers"
  # R frees little at exit, so leaks are left to valgrind.
  LD_PRELOAD="$(gcc -print-file-name=libasan.so) libstdc++.so.6" \
    ASAN_OPTIONS=detect_leaks=0:allocator_may_return_null=1 \
    UBSAN_OPTIONS=print_stacktrace=1 Rscript tools/test.R "$r_only" --invert
}

# Without OpenMP, as Apple's compiler builds it, and with no compiler warning.
# Registering routines with R takes a cast between function types.
step_serial() {
  install_with 'SHLIB_OPENMP_CFLAGS =' \
    'CFLAGS += -Wall -Wextra -Wpedantic -Werror -Wno-cast-function-type' \
    'CFLAGS += -Wno-unknown-pragmas'
  test "$(nm --dynamic "$R_LIBS/dtree/libs/dtree.so" | grep -c GOMP_)" = 0
  Rscript tools/test.R "$r_only" --invert
}

step_valgrind() {
  install_with 'CFLAGS = -g -O1'
  VALGRIND_OPTS='--error-exitcode=1 --leak-check=full --show-leak-kinds=definite
    --errors-for-leak-kinds=definite' \
    R --debugger=valgrind --no-echo --vanilla --file=tools/exercise.R
}

step_gctorture() {
  install_with 'CFLAGS = -g -O0'
  Rscript tools/exercise.R --gctorture
}

step_lint() {
  tools/with-r45 Rscript tools/lint.R
}

step_format() {
  find src -name '*.[ch]' -print0 | xargs -0 clang-format --dry-run --Werror
}

step_tidy() {
  local headers
  headers=$(Rscript -e 'cat(R.home("include"))')
  find src -name '*.c' -print0 | xargs -0 sh -c \
    'clang-tidy --quiet "$@" -- -fopenmp -Isrc -isystem "$0"' "$headers"
}

# man/ and NAMESPACE are what roxygen2 writes.
step_docs() {
  cp -r man NAMESPACE ..
  make document
  diff -u ../NAMESPACE NAMESPACE
  diff -ru ../man man
}

# From the tarball and from a git URL, each then running the README's example
# away from the sources.
step_install() {
  local package
  package=$(tarball)
  awk '/^``` ?r$/ { block = ""; inside = 1; next }
    inside && /^```/ { inside = 0; if (block ~ /dtree\(/) { print block; exit } }
    inside { block = block $0 "\n" }' README.md >../example.R
  grep 'dtree(' ../example.R
  git init --quiet . && git add --all
  git -c user.name=ci -c user.email=ci@dtree.example commit --quiet -m Snapshot

  R CMD INSTALL "$package"
  (cd .. && Rscript example.R)
  R CMD REMOVE dtree
  tools/with-r45 Rscript -e \
    "remotes::install_git('file://$PWD', git = 'external', dependencies = FALSE)"
  (cd .. && dtree/tools/with-r45 Rscript example.R)
}

step_site() {
  tools/with-r45 R CMD INSTALL .
  tools/with-r45 Rscript .ci/site.R
}
