# shellcheck shell=bash disable=SC2154  # a part of check.sh, which sets the variables
# The installed files, and the ways to build against them.

# What the first program of docs/embedding.md prints.
prints_two_centres() { "$@" | prints '/^centres 1.00 and 5.00$/ { right = 1 }'; }
loads_tercet() { objdump -p "$1" | grep -E 'NEEDED +libtercet\.so\.[0-9]+$'; }
stands_alone() { [[ -x $1 ]] && ! loads_tercet "$1"; }

# A line that goes from symbols.txt breaks programs. A new function must be added to it.
exports_the_list() {
    nm --defined-only --extern-only "$@" | awk 'NF == 3 { print $3 }' | LC_ALL=C sort |
        diff "$here/symbols.txt" -
}

# The other library has its own copy of the Rust runtime, and both must go on working.
links_beside_another_rust_library() {
    cat >other.rs <<'END'
#[unsafe(no_mangle)]
pub extern "C" fn catches_a_panic() -> bool { std::panic::catch_unwind(|| panic!()).is_err() }
END
    cat >both.c <<'END'
#include <tercet.h>
_Bool catches_a_panic(void);
int main(void) { return tercet_check_version(INT32_MAX) == TERCET_OK || !catches_a_panic(); }
END
    local ours=$prefix/lib/libtercet.a
    rustc --crate-type staticlib other.rs &&
        c both.c libother.a "$ours" -lpthread -ldl -lm -o both && ./both &&
        c both.c "$ours" libother.a -lpthread -ldl -lm -o both && ./both
}

check_symbols() {
    check "the built library exports symbols.txt" exports_the_list -D "$release/libtercet.so"
    check "the installed library exports symbols.txt" exports_the_list -D "$prefix/lib/libtercet.so"
    check "the static library exposes only symbols.txt" exports_the_list "$prefix/lib/libtercet.a"
    check "the static library links beside another Rust library" links_beside_another_rust_library
}

staged=(DESTDIR="$work/a stage" PREFIX=/opt/tercet LIBDIR=/opt/tercet/lib/arch)

destdir_only_stages() {
    make_in_checkout install "${staged[@]}" &&
        grep -x 'prefix=/opt/tercet' "a stage/opt/tercet/lib/arch/pkgconfig/tercet.pc" &&
        ! grep -rlF "$work" "a stage" && [[ -z $(find "a stage" -xtype l -o -lname '/*') ]]
}

uninstall_leaves_no_file() {
    make_in_checkout uninstall "${staged[@]}" && ! find "a stage" ! -type d | grep .
}

stray_libdir_is_refused() {
    ! make_in_checkout install PREFIX="$work/refused" LIBDIR="$work/elsewhere" && [[ ! -e refused ]]
}

# Unpacks into "moved away".
dist_has_the_installed_files() {
    local packed
    packed=$(make_in_checkout dist | sed -n 's/^packed //p') && mkdir -p "moved away" &&
        tar -C "moved away" --strip-components=1 -xf "$packed" &&
        diff -r --exclude='*.pc' "$prefix" "moved away"
}

new_flags_link_again() {
    make_in_checkout install PREFIX="$work/flagged" LDFLAGS=-Wl,-rpath,/marker &&
        objdump -p flagged/lib/libtercet.so | grep /marker
}

check_layout() {
    check "other linker flags link the library again" new_flags_link_again
    check "DESTDIR leaves no trace in the files" destdir_only_stages
    check "make uninstall leaves no file" uninstall_leaves_no_file
    check "a LIBDIR outside PREFIX is refused" stray_libdir_is_refused
    check "make dist packs what make install lays out" dist_has_the_installed_files
}

link_lines_work() (
    cd docs && bash -e link.sh &&
        loads_tercet shared && stands_alone static && stands_alone standalone &&
        LD_LIBRARY_PATH=$prefix/lib prints_two_centres ./shared &&
        prints_two_centres ./static && prints_two_centres ./standalone
)

makefile_works() { make -C docs TERCET="$prefix" && prints_two_centres docs/main; }

versions_agree() {
    c -x c - "${shared[@]}" -o version <<<'#include <stdio.h>
        #include <tercet.h>
        int main(void) { return puts(tercet_version()) < 0; }' &&
        [[ $(./version) == "$(pkg-config --modversion tercet)" ]]
}

# pkg-config quotes its flags for a shell.
builds_against() {
    local flags
    flags=$(PKG_CONFIG_PATH=$1/lib/pkgconfig pkg-config --cflags --libs tercet) &&
        [[ $flags != *"$prefix"* ]] && eval "${CC:-cc} docs/main.c $flags -o moved" &&
        LD_LIBRARY_PATH=$1/lib prints_two_centres ./moved
}

odd_prefix_works() {
    make_in_checkout install PREFIX="$work/a b&c" && builds_against "$work/a b&c"
}

check_pkg_config() {
    check "the Makefile of the docs builds a program" makefile_works
    need pkg-config || return
    check "pkg-config links shared and static programs" link_lines_work
    check "pkg-config has the library's version" versions_agree
    check "pkg-config finds the unpacked archive" builds_against "$work/moved away"
    check "pkg-config finds a prefix with odd characters" odd_prefix_works
}

# cmake_builds FOLDER ARGUMENT...
cmake_builds() {
    rm -rf "$1/build"
    cmake -S "$1" -B "$1/build" "${@:2}" && cmake --build "$1/build"
}

cmake_links_both_libraries() {
    cmake_builds docs "$@" && loads_tercet docs/build/main && stands_alone docs/build/main_static &&
        prints_two_centres docs/build/main && prints_two_centres docs/build/main_static
}

cmake_finds_a_staged_libdir() {
    make_in_checkout install "${staged[@]}" &&
        cmake_links_both_libraries -Dtercet_DIR="$work/a stage/opt/tercet/lib/arch/cmake/tercet"
}

cmake_accepts() {
    rm -rf asking && mkdir asking &&
        echo "cmake_minimum_required(VERSION 3.19)
            project(asking NONE)
            find_package(tercet $1 REQUIRED)" >asking/CMakeLists.txt &&
        cmake -S asking -B asking/build -DCMAKE_PREFIX_PATH="$prefix"
}

cmake_checks_versions() {
    local version
    version=$(sed -n 's/^Version: //p' "$prefix/lib/pkgconfig/tercet.pc")
    cmake_accepts "" && cmake_accepts "$version EXACT" && cmake_accepts "${version%%.*}" &&
        ! cmake_accepts "${version%%.*}.999" && ! cmake_accepts 999 &&
        ! cmake_accepts "${version%%.*}...<$version"
}

check_cmake() {
    need cmake || return
    check "CMake links against the unpacked archive" \
        cmake_links_both_libraries -DCMAKE_PREFIX_PATH="$work/moved away"
    check "CMake links against another LIBDIR" cmake_finds_a_staged_libdir
    check "CMake checks the version" cmake_checks_versions
}
