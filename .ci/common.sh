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

# Usage: build_fuzzer NAME FILE...
# Makes $scratch/fuzz/NAME, a libFuzzer program under AddressSanitizer and UBSan, and its corpus.
build_fuzzer() {
    local folder=$scratch/fuzz name=$1 checks=address,undefined
    shift
    need_clang
    CC=clang configure "$folder" -Dtests=false -Dscenes=enabled -Dopenmp=disabled -Doptimization=1 \
        -Ddebug=true -Db_lundef=false -Db_sanitize=$checks \
        -Dc_args="-fsanitize=fuzzer-no-link -fno-sanitize-recover=all -DFUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION"
    ninja -C "$folder" src/libzoetrope.a src/scene/libzoetrope-scene.a >/dev/null
    clang -O1 -g -fsanitize=fuzzer,$checks -Iinclude "$@" "$folder/src/scene/libzoetrope-scene.a" \
        "$folder/src/libzoetrope.a" -ljansson -lm -o "$folder/$name"
    mkdir -p "$folder/$name-corpus"
}

# Usage: fuzz NAME [LIBFUZZER_ARGUMENT...]
# FUZZ_SECONDS sets for how long. An input that fails is left beside the program.
fuzz() {
    local program=$scratch/fuzz/$1
    shift
    "$program" "$program-corpus" -max_total_time="${FUZZ_SECONDS:-20}" -timeout=60 \
        -artifact_prefix="$program-" -verbosity=0 -print_funcs=0 -print_final_stats=1 "$@"
}
