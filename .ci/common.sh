# shellcheck shell=bash
# Sourced by the project's scripts. It moves to the top of the tree.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

build=$(realpath -m "${ZOETROPE_BUILD:-build}")
# shellcheck disable=SC2034 # Where the CI steps keep their builds.
scratch=$build-ci

need() {
    .ci/need "$@"
}

need_clang() {
    need clang libomp-dev libclang-rt-dev llvm
}

# Node from elsewhere brings its own npm, and Debian's would conflict with it.
need_node() {
    command -v npm >/dev/null || need nodejs npm
}

need_test_packages() {
    need libcmocka-dev libqhull-dev
}

# Usage: configure FOLDER [MESON_OPTION...]
configure() {
    local folder=$1
    shift
    need build-essential meson ninja-build pkg-config python3 libxxhash-dev libjansson-dev
    if [[ -f $folder/build.ninja ]]; then
        meson setup --reconfigure "$folder" "$@" >/dev/null
    else
        meson setup "$folder" "$@"
    fi
}

# Usage: sources PATTERN...
# The project's own files that match, whether or not they are committed yet.
sources() {
    git ls-files --cached --others --exclude-standard -- "$@"
}

# Usage: test_sanitized NAME SANITIZERS
test_sanitized() {
    need_clang
    need_test_packages
    CC=clang configure "$scratch/$1" -Dwerror=true -Db_sanitize="$2" -Db_lundef=false \
        -Doptimization=1 -Ddebug=true
    meson test -C "$scratch/$1" --print-errorlogs --no-suite reference --timeout-multiplier 10
}
