#!/usr/bin/env bash
# Checks the form of the Rust, shell and Python sources.
set -u
# shellcheck source=scripts/checks.sh
. "$(dirname "$0")/checks.sh"
cd "$root" || exit

check rustfmt cargo fmt --check
check "rustfmt on the fuzz targets" rustfmt --edition 2024 --check fuzz/src/*.rs fuzz/fuzz_targets/*.rs
check clippy cargo clippy --locked --all-targets -- -D warnings

if need shellcheck; then
    check shellcheck find .ci scripts tests bindings -type f \( -name '*.sh' -o -name run \) \
        -exec shellcheck --external-sources {} +
fi
if [[ -d bench ]] && need ruff; then
    check "ruff check" ruff check --no-cache bench
    check "ruff format" ruff format --no-cache --check bench
fi
if [[ -d bench ]] && need mypy; then
    # The peers that bench/ imports are installed only by `make bench`.
    check mypy env -C bench mypy --cache-dir "$root/.tools/mypy-cache" --ignore-missing-imports .
fi
finish
