# Sourced by the set-up scripts.

program_packages="libeigen3-dev libcli11-dev libfmt-dev libutf8proc-dev nlohmann-json3-dev"
test_packages="$program_packages catch2 libsimde-dev"

# Installs those of the given Debian packages that are missing. Elsewhere, it names them.
install_packages() {
    if ! command -v apt-get >/dev/null || ! command -v dpkg-query >/dev/null; then
        echo "This is not Debian or Ubuntu. If the build fails, install your system's equivalents of:"
        echo "    $*"
        return
    fi
    missing=
    for package in "$@"; do
        dpkg-query -W -f '${Status}\n' "$package" 2>/dev/null | grep -q 'ok installed' ||
            missing="$missing $package"
    done
    [ -n "$missing" ] || return 0
    echo "Installing$missing"
    as_root=
    if [ "$(id -u)" != 0 ]; then
        command -v sudo >/dev/null || {
            echo "Run this as root first: apt-get install$missing" >&2
            return 1
        }
        as_root=sudo
    fi
    $as_root apt-get update -qq
    $as_root env DEBIAN_FRONTEND=noninteractive \
        apt-get install -qq --no-install-recommends --no-remove $missing
}

# The package with Clang's OpenMP. Debian installs one version at a time, and any will do.
clang_openmp_package() {
    dpkg-query -W -f '${Package} ${Status}\n' 'libomp-*-dev' 2>/dev/null |
        awk '/ok installed/ { found = $1 } END { print found ? found : "libomp-22-dev" }'
}

# Puts Eigen 5 and Catch2 3, which Debian 12 lacks, into the given folder, unless they are there.
install_newest_libraries() {
    [ -d "$1/include/eigen3" ] && [ -d "$1/include/catch2" ] && return
    conda=$(command -v micromamba || command -v mamba || command -v conda) || {
        echo "This preset needs Eigen 5 and Catch2 3. Install micromamba, mamba or conda," >&2
        echo "or install the two libraries with the prefix $PWD/$1." >&2
        return 1
    }
    "$conda" create --yes --quiet --prefix "$PWD/$1" --override-channels --channel conda-forge \
        eigen=5.0 catch2=3.16
}

# The flags that give Clang the standard headers of g++.
gcc_library_flags() {
    echo -nostdinc++ $(g++ -xc++ -E -v /dev/null 2>&1 | sed -n 's|^ \(/[^ ]*/c++[^ ]*\)$|-isystem \1|p')
}

core_count() {
    nproc 2>/dev/null || getconf _NPROCESSORS_ONLN
}
