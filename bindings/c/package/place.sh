#!/usr/bin/env bash
# Lays out the installed files. install.mk runs it from the root of the checkout, with the names of
# the libraries in the environment.
#
#   place.sh install|uninstall|relocatable DESTDIR PREFIX LIBDIR
# shellcheck disable=SC2153,SC2001  # those names; sed reads better than the shell's patterns
set -eu
umask 022

absolute() {
    local path=$1
    [[ $path == /* ]] || path=$PWD/$path
    tr -s / <<<"$path/"
}

action=$1 destdir=$2 prefix=$(absolute "$3") libdir=$(absolute "$4")
if [[ $3 == '~'* || $libdir != "$prefix"?* || ${libdir#"$prefix"} == *./* ]]; then
    echo "PREFIX ($3) must be a path without ~, and LIBDIR ($4) a folder inside it" >&2
    exit 1
fi
lib=${libdir#"$prefix"} && lib=${lib%/}
lib_to_prefix=$(sed 's|[^/][^/]*|..|g' <<<"$lib")

# The CMake package always finds itself. pkg-config gets the true prefix where that is known, since
# it needs it to leave out the system's own folders and to apply a sysroot.
if [[ $action == relocatable ]]; then
    pc_prefix="\${pcfiledir}/../$lib_to_prefix"
else
    pc_prefix=$(sed 's|/$||; s|[ #]|\\&|g' <<<"$prefix")
fi

fill_in() {
    sed -e "s|@VERSION@|$VERSION|g; s|@MAJOR@|${VERSION%%.*}|g" \
        -e "s|@SHARED@|$SHARED|g; s|@SONAME@|$SONAME|g; s|@STATIC_FLAGS@|$STATIC_FLAGS|g" \
        -e "s|@LIB@|$lib|g; s|@LIB_TO_PREFIX@|$lib_to_prefix|g" \
        -e "s|@PREFIX@|$(sed 's/[\\&|]/\\&/g' <<<"$pc_prefix")|g" "$1"
}

# put copy|program|template|link SOURCE FOLDER [NAME]
put() {
    local folder=$destdir$prefix$3 name=${4:-$(basename "$2" .in)}
    # A running program keeps the library that it has mapped only if the file is replaced.
    rm -f "$folder/$name"
    [[ $action != uninstall ]] || return 0
    mkdir -p "$folder"
    case $1 in
    copy) install -m 644 "$2" "$folder/$name" ;;
    program) install -m 755 "$2" "$folder/$name" ;;
    template) fill_in "$2" >"$folder/$name" ;;
    link) ln -s "$2" "$folder/$name" ;;
    esac
}

for file in include/*.h* bindings/c/fortran/*.{f90,inc}; do put copy "$file" include; done
for file in include/tercet/*.hpp; do put copy "$file" include/tercet; done
put copy "$PACKAGE/libtercet.a" "$lib"
put program "$PACKAGE/$SHARED" "$lib"
put link "$SHARED" "$lib" "$SONAME"
put link "$SONAME" "$lib" "$LINK_NAME"
for file in bindings/c/package/*.pc.in; do put template "$file" "$lib/pkgconfig"; done
for file in bindings/c/package/*.cmake.in; do put template "$file" "$lib/cmake/tercet"; done
put copy LICENSE share/doc/tercet

case $action in
install) echo "installed Tercet $VERSION in $destdir$prefix" ;;
uninstall) rmdir "$destdir$prefix"{include,"$lib/cmake",share/doc}/tercet 2>/dev/null || : ;;
esac
