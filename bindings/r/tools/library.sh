#!/bin/sh
# Run in src/ by Makevars.
#
# library.sh build   leaves libtercet.a here: the file TERCET_STATIC_LIBRARY names, or a new build
# library.sh flags   prints what the linker needs beside it
set -eu

build() {
    if [ -n "${TERCET_STATIC_LIBRARY:-}" ]; then
        cp "$TERCET_STATIC_LIBRARY" libtercet.a
        return
    fi
    # An R that was started from the desktop does not have the shell's PATH.
    PATH=$PATH:${CARGO_HOME:-$HOME/.cargo}/bin
    if ! command -v cargo >/dev/null; then
        echo "Building tercet needs Cargo and Rust 1.89 or later: see https://rustup.rs" >&2
        exit 1
    fi
    target=${CARGO_TARGET_DIR:-$PWD/rust/target}
    cargo build --release --locked --manifest-path rust/Cargo.toml --target-dir "$target"
    cp "$target/release/libtercet.a" .
}

flags() {
    case $(uname) in
    Darwin) echo -Wl,-dead_strip -Wl,-exported_symbol,_R_init_tercet ;;
    *) echo -Wl,--exclude-libs,ALL -Wl,--gc-sections -Wl,--strip-debug -lpthread -ldl -lm ;;
    esac
}

"$1"
