#!/usr/bin/env bash
# Tests the Julia package, its installation from a git URL, and the Julia in the manual.
# shellcheck disable=SC2317,SC2329  # `check` calls the functions
set -u
# shellcheck source=scripts/checks.sh
. "$(dirname "$0")/../../scripts/checks.sh"
need julia || finish

package=$root/bindings/julia
release=$(realpath "$release")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# Standard libraries need no registry, but Pkg would fetch one into a depot that has none.
export JULIA_DEPOT_PATH=$scratch/depot: JULIA_PKG_OFFLINE=true
mkdir -p "$scratch/depot/registries/Empty"
printf 'name = "Empty"\nuuid = "%s"\n[packages]\n' 7a1f3c52-9d0e-4b86-a3c4-5e2b8f6d1c90 \
    >"$scratch/depot/registries/Empty/Registry.toml"
unset JULIA_PROJECT JULIA_LOAD_PATH TERCET_LIBRARY

in_package() {
    TERCET_LIBRARY=$release/libtercet.so julia --startup-file=no --project="$package" "$@"
}

# The working tree as a repository of its own.
publish() {
    local git=(git -C "$scratch/origin" -c user.name=test -c user.email=test@example.invalid
        -c commit.gpgsign=false -c tag.gpgsign=false)
    mkdir "$scratch/origin" &&
        git -C "$root" ls-files -z --cached --others --exclude-standard |
        tar -C "$root" --null --ignore-failed-read --files-from - -c | tar -C "$scratch/origin" -x &&
        "${git[@]}" init --quiet && "${git[@]}" add --all && "${git[@]}" commit --quiet -m Tercet
}

# Pkg builds a clone of the very sources that are already built. Dated back, cargo knows them.
cat >"$scratch/cargo" <<'SCRIPT'
#!/bin/sh
git rev-parse HEAD >"$(dirname "$0")/built"
find . -exec touch -h -t 200001010000 {} + && exec cargo "$@"
SCRIPT
chmod +x "$scratch/cargo"

from_git_url() {
    CARGO=$scratch/cargo CARGO_TARGET_DIR=$(dirname "$release") env -C "$scratch" \
        julia --startup-file=no "$package/test/programs/install.jl" "$scratch"
}

# A page's Julia blocks run in order in a fresh session, which has the package already.
snippets() {
    local folder
    folder=$(mktemp -d -p "$scratch")
    awk '/^```/ { inside = ($0 == "```julia"); next } inside && !/Pkg\.add\(/' "$1" >"$folder/page.jl"
    (cd "$folder" && in_package page.jl)
}

suite() {
    TERCET_C_TWIN=$scratch/twin in_package --threads=3 "$package/test/runtests.jl" \
        >"$scratch/suite" 2>&1 || { cat "$scratch/suite" && false; }
}

check "the C program to compare with" "${CC:-cc}" -std=c99 -Wall -Wextra -Werror \
    -I"$root/include" "$package/test/programs/twin.c" -L"$release" -Wl,-rpath,"$release" \
    -ltercet -o "$scratch/twin"
check "the package's tests" suite
while read -r reason; do skip "$reason"; done < <(sed -n 's/^skipped: //p' "$scratch/suite")
check "the extension for StatsAPI" in_package "$package/test/programs/extension.jl"
for page in "$root"/README.md "$root"/docs/*.md; do
    grep -qsx '```julia' "$page" && check "the Julia in ${page#"$root"/}" snippets "$page"
done
check "a repository of the working tree" publish
check "Pkg.add from a git URL, then a fit" from_git_url
finish
