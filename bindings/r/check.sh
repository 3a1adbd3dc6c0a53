#!/usr/bin/env bash
# Installs the R package by each route, outside the checkout, and runs its checks and tests.
# shellcheck disable=SC2317,SC2329  # `check` calls the functions
set -u
# shellcheck source=scripts/checks.sh
. "$(dirname "$0")/../../scripts/checks.sh"
need r || finish

package=$root/bindings/r
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work" || exit
export TERCET_STATIC_LIBRARY=$release/libtercet.a
export TERCET_RECORDINGS=$root/../shared/data
export R_LIBS=$work/installed${R_LIBS:+:$R_LIBS}
# R CMD check asks the repositories about cyclic dependencies, unless there are none to ask.
mkdir -p repository/src/contrib && touch repository/src/contrib/PACKAGES
echo "options(repos = c(CRAN = 'file://$work/repository'))" >profile.R
export R_PROFILE_USER=$work/profile.R

fits_real_data() {
    Rscript -e "library(tercet, lib.loc = '$1')" \
        -e 'stopifnot(abs(logLik(fit_gaussian(faithful, 2)) + 1140.187) < 0.01)'
}

install_tarball() {
    mkdir installed && R CMD build "$package" &&
        R CMD INSTALL --library=installed tercet_*.tar.gz && fits_real_data installed
}

# A repository of the working tree, so that what is not committed yet is tested too.
make_repository() {
    mkdir source && git -C "$root" ls-files -z --cached --others --exclude-standard |
        tar -C "$root" --null --files-from - --ignore-failed-read -cf - | tar -C source -xf - &&
        git -C source init --quiet && git -C source add --all &&
        git -C source -c user.name=test -c user.email=test@tercet.invalid commit --quiet -m test
}

# The one build from source; remotes makes a tarball first, so it covers both routes. To take
# seconds, it reuses the dependencies that are built and leaves the crate itself unoptimised.
install_from_git() {
    make_repository && mkdir .cargo build target from-git || return
    printf '[profile.release.package.tercet]\nopt-level = 0\n' >.cargo/config.toml
    tar -C "$release/.." --exclude incremental --exclude '*tercet*' --format posix -cf - release |
        tar -C target -xf - &&
        TERCET_STATIC_LIBRARY='' TMPDIR=$work/build CARGO_TARGET_DIR=$work/target Rscript \
            -e "url <- 'file://$work/source'" \
            -e "remotes::install_git(url, subdir = 'bindings/r', lib = 'from-git')" &&
        fits_real_data from-git
}

# The tests run below, where each is counted.
check_package() {
    _R_CHECK_FORCE_SUGGESTS_=false R CMD check --no-manual --no-tests tercet_*.tar.gz &&
        ! grep -E '^Status:.*(ERROR|WARNING)' tercet.Rcheck/00check.log
}

# lintr finds the package's functions in the installed copy, and the tests' in their support file.
lint() {
    env -C "$package" Rscript -e 'source("tests/support/testing.R")' \
        -e 'options(lintr.linter_file = normalizePath(".lintr"))' \
        -e 'lints <- lapply(c("integration", "../../bench", "../../docs"), lintr::lint_dir)' \
        -e 'lints <- c(lintr::lint_package(), unlist(lints, recursive = FALSE))' \
        -e 'invisible(lapply(lints, print)); quit(status = length(lints) > 0)'
}

# Counts each test of a script from its output.
run_tests() {
    local output line status=0 reported=$failed
    output=$(cd "$package/tests" && timeout 300 Rscript "$@" 2>&1) || status=$?
    while IFS= read -r line; do
        case $line in
        ok:*) passed=$((passed + 1)) ;;
        skipped:*) skipped=$((skipped + 1)) ;;
        FAILED:*) failed=$((failed + 1)) ;;
        esac
        echo "$line"
    done <<<"$output"
    ((status == 0 || failed > reported)) || check "$1 runs to its end" false
}

check "R CMD INSTALL of a tarball, which then fits real data" install_tarball
((failed == 0)) || finish
check "remotes::install_git builds from source, and fits real data" install_from_git
check "R CMD check gives no error or warning" check_package
check "lintr is clean" lint

for script in "$package"/tests/*.R; do
    run_tests "$script"
done

check "the C program builds" "${CC:-cc}" -std=c99 -Wall -Wextra -Werror -I"$root/include" \
    "$package/integration/from_c.c" -L"$release" -Wl,-rpath,"$release" -ltercet -o from_c
run_tests "$package/integration/same-as-c.R" "$work/from_c" "$root/tests/saved"

for page in "$root"/README.md "$root"/docs/*.md; do
    if grep -qsx '```r' "$page"; then
        check "the R code of ${page#"$root"/} runs" \
            Rscript "$package/integration/snippets.R" "$page"
    fi
done
finish
