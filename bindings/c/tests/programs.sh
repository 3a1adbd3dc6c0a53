# shellcheck shell=bash disable=SC2154,SC2016  # check.sh sets the variables; awk has its own
# The host tests, the examples, and the other languages.

build_plugins() {
    local static
    read -ra static <<<"$(sed -n 's/^Libs.private: //p' "$prefix/lib/pkgconfig/tercet.pc")"
    c -fPIC -c "$here/tests/plugin.c" &&
        c -shared plugin.o "${shared[@]}" -o shared-plugin.so &&
        c -shared plugin.o "$prefix/lib/libtercet.a" "${static[@]}" -o static-plugin.so &&
        c -pthread "$here/tests/reload.c" -ldl -o reload &&
        c -D_GNU_SOURCE -fno-builtin -pthread "$here/tests/realtime.c" -ldl -o realtime
}

check_plugins() {
    check "the plug-ins and their hosts build" build_plugins
    local kind plugin
    for kind in shared static; do
        plugin=./$kind-plugin.so
        check "$kind: a plug-in opens and closes under living threads" ./reload $plugin
        check "$kind: frames allocate nothing" ./realtime $plugin allocations
        check "$kind: frames take no lock" ./realtime $plugin locks
        ./realtime $plugin calls >/dev/null
        if (($? == 77)); then
            skip "this system cannot filter system calls"
        else
            check "$kind: frames make no system call" ./realtime $plugin calls
        fi
    done
}

check_host() {
    check "the host tests build" \
        c "${harness[@]}" -pthread "$here"/tests/{host,jobs}.c "${shared[@]}" -ldl -o host
    check "no job leaves anything behind" ./host no_job
    check "every job works after a fork, on a small stack, under traps" ./host every_job
}

example() { c -std=c99 -pedantic "$here/examples/$1.c" "${shared[@]}" -o "$1"; }

# At the end the points are 6.7 deviations apart, where the true model errs on 0.13% of the symbols.
receiver_follows_the_drift() {
    example receiver && ./receiver | prints '
        /^symbols/ { all = $NF } /with refits/ { tracking = $NF }
        /without/ { right = all > 0 && tracking < 0.001 * all && $NF > 0.3 * all }'
}

handover_works() { c -std=c11 -pedantic docs/handover.c "${shared[@]}" -o handover && ./handover; }

check_c() {
    check "the receiver follows the drift" receiver_follows_the_drift
    check "the docs hand a model to a real-time thread" handover_works
    check "the benchmark of frames builds" c -std=gnu11 -fsyntax-only "$root/bench/frames.c"
}

wrapper_works() { cxx -O0 "$here/tests/wrapper.cpp" "${shared[@]}" -o wrapper && ./wrapper; }

decomposition_is_exact() {
    cxx "$here/examples/decompose.cpp" "${shared[@]}" -o decompose && ./decompose | prints '
        /^rank/ { rank = $NF } /^largest error/ { right = rank == 14 && $NF < 1e-6 }'
}

cxx_snippet_works() {
    cxx -O0 docs/main.cpp "${shared[@]}" -o snippet && prints_two_centres ./snippet
}

check_cxx() {
    need cxx-compiler || return
    check "tercet.hpp wraps the library" wrapper_works
    check "the C++ example recovers its terms" decomposition_is_exact
    check "the C++ program of the docs runs" cxx_snippet_works
}

interfaces_are_current() {
    python3 "$here/fortran/translate.py" "$root/include/tercet.h" |
        diff "$here/fortran/tercet_interfaces.inc" - ||
        ! echo "tercet.h has changed: run make fortran"
}

prototypes_agree() {
    gfortran -fsyntax-only -fc-prototypes "$prefix/include/tercet.f90" |
        sed '/strlen/d; s/tercet_/fortran_/g' >fortran.h &&
        sed 's/^tercet_\(.*\)/SAME(\1)/' "$here/symbols.txt" >compared.h &&
        awk '/^typedef struct .*{/ { type = substr($3, 8) } /^}/ { type = "" }
            type && match($0, /^  [a-z][^;]*;/) {
                sub(/\).*|;/, ""); sub(/.*[ *]/, ""); print "FIELD(" type ", " $0 ")"
            }' "$prefix/include/tercet.h" >>compared.h &&
        grep -x 'FIELD(stream, next)' compared.h &&
        cxx -I. -fsyntax-only "$here/tests/prototypes.cpp"
}

# gfortran from conda-forge has an older C library than the one that Tercet was linked with.
any_c_library=-Wl,--allow-shlib-undefined

fortran_program() { fortran "$1" tercet.o "${shared[@]}" $any_c_library -o program && ./program; }

levels_are_found() {
    fortran_program "$here/examples/levels.f90" | prints '
        BEGIN { split("-1.5 0 1 3", truth) }
        /^level / { wrong += ($2 - truth[++found]) ^ 2 > 0.01 ^ 2 }
        /^misread/ { right = found == 4 && !wrong && $2 < 0.001 * $4 }'
}

cmake_builds_fortran() {
    mkdir -p with_fortran && cp docs/main.f90 with_fortran &&
        cp docs/fortran.cmake with_fortran/CMakeLists.txt &&
        cmake_builds with_fortran -DCMAKE_PREFIX_PATH="$prefix" \
            -DCMAKE_EXE_LINKER_FLAGS=$any_c_library &&
        prints_two_centres with_fortran/build/main
}

check_fortran() {
    need python3 && check "the Fortran interfaces follow the header" interfaces_are_current
    need gfortran || return
    check "the Fortran module compiles as Fortran 2003" fortran -c "$prefix/include/tercet.f90"
    need cxx-compiler && check "gfortran sees the header's prototypes and structs" prototypes_agree
    check "the Fortran helpers work under traps" fortran_program "$here/tests/module.f90"
    check "the level detector finds its levels" levels_are_found
    need cmake && check "CMake builds the Fortran program of the docs" cmake_builds_fortran
}

build_spread() {
    [[ -x spread ]] || c "${harness[@]}" "$here/tests/spread.c" "${shared[@]}" -o spread
}

stream_matches() { build_spread && example stream && ./spread a_stream; }

check_stream() { check "a streamed file gives the results of memory" stream_matches; }

# The ranks share memory, and use no network. Containers often have one core, and only root.
mpi_matches() {
    local mpirun="mpirun -n 2 --oversubscribe --bind-to none --mca pml ob1 --mca btl self,vader"
    ((EUID != 0)) || mpirun+=" --allow-run-as-root"
    build_spread && CC=mpicc example mpi && MPIRUN="$mpirun --timeout 120" ./spread two_ranks
}

check_mpi() { need mpi && check "two MPI ranks give the results of one process" mpi_matches; }
