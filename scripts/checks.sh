# shellcheck shell=bash
# What every test script shares: finding tools, and counting results. Source it from bash.
#
#   need TOOL              puts TOOL on the PATH, or counts a skip and returns 1
#   check NAME COMMAND...  runs one test, and shows its output only if it fails
#   skip REASON            counts a test that cannot run here
#   finish                 prints the closing line and exits

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
# shellcheck disable=SC2034  # for the scripts that source this one
release=${CARGO_TARGET_DIR:-$root/target}/release
passed=0 failed=0 skipped=0

has_tool() {
    case $1 in
    r) Rscript -e 'for (name in c("mclust", "MASS", "remotes", "lintr")) loadNamespace(name)' ;;
    mpi) command -v mpicc && command -v mpirun ;;
    cxx-compiler) command -v c++ ;;
    *) command -v "$1" ;;
    esac >/dev/null 2>&1
}

conda_packages() {
    case $1 in
    r) echo r-base r-mclust r-mass r-remotes r-lintr ;;
    mpi) echo openmpi ;;
    mypy) echo mypy numpy ;;
    *) echo "$1" ;;
    esac
}

install_tool() {
    local prefix=$root/.tools/$1 packages
    [[ -e $prefix/.complete ]] && return
    command -v micromamba >/dev/null || return
    read -ra packages <<<"$(conda_packages "$1")"
    echo "installing $1 from conda-forge into .tools"
    rm -rf "$prefix"
    micromamba create --quiet --yes --prefix "$prefix" --override-channels --channel conda-forge \
        "${packages[@]}" && touch "$prefix/.complete"
}

# TOOL is r (with its packages), mpi, or a program that has the name of its conda-forge package.
need() {
    has_tool "$1" && return
    if install_tool "$1"; then
        # The compilers that come along must not hide the system's; R must hide one without packages.
        if [[ $1 == r ]]; then PATH=$root/.tools/r/bin:$PATH; else PATH+=:$root/.tools/$1/bin; fi
        # This mpicc would call a compiler that is not installed with it.
        [[ $1 == mpi ]] && export OMPI_CC=${CC:-cc}
        has_tool "$1" && return
    fi
    local advice
    advice="install $(conda_packages "$1"), or micromamba to have it fetched"
    if [[ ${CI:-} == true ]]; then
        echo "FAILED: $1 is missing, and CI skips nothing; $advice"
        failed=$((failed + 1))
    else
        skip "the checks that need $1; $advice"
    fi
    return 1
}

check() {
    local name=$1 output
    shift
    if output=$("$@" 2>&1); then
        echo "ok: $name"
        passed=$((passed + 1))
    else
        printf '%s\nFAILED: %s\n' "$output" "$name"
        failed=$((failed + 1))
    fi
}

skip() {
    echo "skipped: $1"
    skipped=$((skipped + 1))
}

finish() {
    local line="$passed passed, $failed failed"
    ((skipped == 0)) || line+=", $skipped skipped"
    echo "$line"
    exit $((failed > 0))
}
