#!/usr/bin/env bash
# Installs the library, and tests it as programs outside the checkout see it. With words, such as
# `check.sh fortran mpi`, it runs only those of the parts at the end.
# shellcheck disable=SC2317,SC2329  # `check` calls the functions
set -u -o pipefail
# shellcheck source=scripts/checks.sh
. "$(dirname "$0")/../../scripts/checks.sh"

here=$root/bindings/c
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work" || exit

prefix=$work/prefix
export PKG_CONFIG_PATH=$prefix/lib/pkgconfig
unset LD_LIBRARY_PATH CMAKE_PREFIX_PATH DESTDIR PREFIX LIBDIR MAKEFLAGS

strict=(-Wall -Wextra -Werror -O1 -I"$prefix/include")
shared=(-L"$prefix/lib" "-Wl,-rpath,$prefix/lib" -ltercet -lm)
harness=(-std=gnu11 -D_GNU_SOURCE -I"$root/tests/c" "$root"/tests/c/{harness,data,calls}.c)

c() { "${CC:-cc}" "${strict[@]}" "$@"; }
cxx() { "${CXX:-c++}" "${strict[@]}" -std=c++17 -pedantic -Wconversion -Wshadow "$@"; }
fortran() { gfortran "${strict[@]}" -std=f2003 -fcheck=all -ffpe-trap=invalid,zero,overflow "$@"; }
make_in_checkout() { make --silent -C "$root" "$@"; }

# Passes the output through, and fails unless the awk program ends with `right` set.
prints() { awk "{ print } $1 END { exit !right }"; }

# Writes each block of the pages that is fenced with a language and a file name to that file.
snippets() {
    mkdir -p "$1" && awk -v folder="$1" '
        /^```/ { file = NF == 2 ? folder "/" $2 : ""; next }
        file { print >file }' "$root"/docs/{embedding,streaming}.md
}

# shellcheck source=bindings/c/tests/package.sh
. "$here/tests/package.sh"
# shellcheck source=bindings/c/tests/programs.sh
. "$here/tests/programs.sh"

check "make install" make_in_checkout install PREFIX="$prefix"
((failed == 0)) || finish
snippets docs
(($#)) || set -- symbols layout pkg_config cmake plugins host c cxx fortran stream mpi
for part; do "check_$part"; done
finish
