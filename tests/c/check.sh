#!/usr/bin/env bash
# Tests the header, the release library through C, the demo, and the C examples in the docs.
# shellcheck disable=SC2317,SC2329  # `check` calls the functions
set -u -o pipefail
# shellcheck source=scripts/checks.sh
. "$(dirname "$0")/../../scripts/checks.sh"
cd "$root" || exit

work=$release/c-tests
strict=(-Wall -Wextra -Werror -Iinclude)
rm -rf "$work" && mkdir -p "$work"

build() {
    "${CC:-cc}" "${strict[@]}" -O1 -g "$@" -L"$release" -Wl,-rpath,"$release" -ltercet -lm
}

declared() {
    "${CC:-cc}" -E include/tercet.h | grep -oE '\btercet_[a-z0-9_]+\(' | tr -d '(' | sort -u
}

header_matches_library() {
    diff <(declared) <(nm -D --defined-only "$release/libtercet.so" | awk '{print $3}' | sort)
}

# An intrinsic that was left as a function means that a kernel lost its instruction set.
kernels_are_inlined() {
    ! nm "$release/libtercet.so" | grep -E '_mm(256|512)_'
}

every_name_is_in_the_header() {
    ! {
        grep -rhoE 'diagnostics\.set\("\w+"' src
        grep -oE '"\w+" =>' src/base/options.rs
    } | grep -oE '"\w+"' | grep -vxFf <(grep -oE '"\w+"' include/tercet.h)
}

every_function_is_tested() {
    ! declared | grep -vxFf <(grep -ohE '\btercet_[a-z0-9_]+' tests/c/*.c)
}

demo_recovers_its_signal() {
    "$work/demo" | awk '{ print } NF == 6 && $1 + 0 > 0 {
        rows++
        for (i = 1; i <= 3; i++) wrong += ($i - $(i + 3)) ^ 2 > 0.03 ^ 2
    } END { exit rows != 3 || wrong }'
}

# A third of the shots were prepared in each state, in order.
demo_labels_qubit_states() {
    "$work/demo" "$1" 2 3 "$work/labels" && awk '{ met[int((NR - 1) / 50000), $1]++ } END {
        for (a = 0; a < 3; a++) for (b = 0; b < 3; b++) {
            agreeing = a == b ? 0 : met[0, a] + met[1, b] + met[2, 3 - a - b]
            if (agreeing > best) best = agreeing
        }
        print best / NR
        exit NR != 150000 || best < 0.96 * NR
    }' "$work/labels"
}

# Writes each block fenced as plain `c` to a file that is named for its page and line.
extract_examples() {
    awk -v work="$work" '
        /^```c$/ { page = FILENAME; sub(/.*\//, "", page); file = work "/" page "-" FNR ".block"; next }
        /^```/ { file = "" }
        file { print > file }' "$@"
}

# A block without `main` is the body of one.
example_runs() {
    if grep -q '\bmain(' "$1"; then
        cat "$1"
    else
        printf '#include <%s.h>\n' math stdio stdlib string tercet
        printf 'int main(void) {\n%s\nreturn 0;\n}\n' "$(cat "$1")"
    fi >"$1.c"
    build -std=c11 -o "$1.run" "$1.c" && (cd "$work" && "$1.run")
}

for standard in c89 c11; do
    check "the header compiles as $standard" \
        "${CC:-cc}" "${strict[@]}" -std=$standard -pedantic -fsyntax-only -x c include/tercet.h
done
if need cxx-compiler; then
    check "the header compiles as C++17" \
        "${CXX:-c++}" "${strict[@]}" -std=c++17 -pedantic -fsyntax-only -x c++ include/tercet.h
fi
check "the header declares what the library exports" header_matches_library
check "the header describes every option and diagnostic" every_name_is_in_the_header
check "the vector kernels are inlined" kernels_are_inlined
check "every function is tested" every_function_is_tested

check "the demo builds" build -std=c99 -pedantic -o "$work/demo" bindings/c/examples/demo.c
check "the demo recovers its signal" demo_recovers_its_signal
if [[ -f ../shared/data/qubit_iq.f32 ]]; then
    check "the demo labels the qubit states" demo_labels_qubit_states ../shared/data/qubit_iq.f32
else
    skip "../shared/data/qubit_iq.f32 is absent"
fi

shopt -s nullglob
extract_examples README.md docs/*.md
for block in "$work"/*.block; do
    check "the example at $(basename "$block" .block) runs" example_runs "$block"
done

check "the C tests build" build -std=gnu11 -D_GNU_SOURCE -pthread -o "$work/tests" tests/c/*.c -ldl
"$work/tests" || failed=$((failed + 1))
if need valgrind; then
    # Optimised Rust branches harmlessly on the unused bytes of enums, and its runtime keeps one
    # record for the main thread that valgrind calls possibly lost.
    check "the quick C tests are clean under valgrind" valgrind --quiet --error-exitcode=1 \
        --undef-value-errors=no --leak-check=full --errors-for-leak-kinds=definite,indirect \
        --show-leak-kinds=definite,indirect "$work/tests" --quick
fi
finish
