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
python=(. ../bindings/c/fortran/translate.py)
if need ruff; then
    check "ruff check" env -C bench ruff check --no-cache --config pyproject.toml "${python[@]}"
    check "ruff format" env -C bench ruff format --no-cache --config pyproject.toml --check \
        "${python[@]}"
fi
if need mypy; then
    # The peers that bench/ imports are installed only by `make bench`.
    check mypy env -C bench mypy --cache-dir "$root/.tools/mypy-cache" --ignore-missing-imports \
        "${python[@]}"
fi
finish
