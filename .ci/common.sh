# shellcheck shell=bash
# Sourced by the project's scripts. It moves to the top of the tree.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

build=$(realpath -m "${ZOETROPE_BUILD:-build}")
# Where the CI steps keep their builds. ccache shares an object between two builds only if they lie
# equally deep in the tree and have the same warning, optimisation and debugging options.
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
    need libcmocka-dev libqhull-dev locales python3-jsonschema assimp-testmodels
}

need_build_packages() {
    need build-essential ccache meson ninja-build pkg-config python3 libxxhash-dev libjansson-dev \
        libassimp-dev
}

# Usage: [CC=COMPILER] [CXX=COMPILER] configure FOLDER [MESON_OPTION...]
configure() (
    local folder=$1
    shift
    need_build_packages
    # Meson uses ccache only with a compiler that it has chosen itself.
    if command -v ccache >/dev/null; then
        [[ ${CC:-ccache} == *ccache* ]] || export CC="ccache $CC"
        [[ ${CXX:-ccache} == *ccache* ]] || export CXX="ccache $CXX"
    fi
    if [[ -f $folder/build.ninja ]]; then
        meson setup --reconfigure "$folder" "$@" >/dev/null
    else
        meson setup "$folder" "$@"
    fi
)

# Usage: alone NAME COMMAND...
# Runs the command once no other step is running one under that name.
alone() {
    mkdir -p "$scratch"
    (
        flock 9
        "${@:2}" 9>&-
    ) 9>"$scratch/$1.lock"
}

make_release() {
    configure "$build" -Dtests=false -Dasserts=false -Dwerror=true
    ninja -C "$build" --quiet
}

# gcc's release, in $build, which several steps share.
build_release() {
    alone release make_release
}

# Usage: has_asserts LIBRARY
has_asserts() {
    [[ $(nm "$1") == *zoe__invariant_failed* ]]
}

require_asserts() {
    has_asserts "$1/src/libzoetrope.a" || fail "$1 was built without asserts"
}

fail() {
    echo "$*" >&2
    exit 1
}

# Usage: sources PATTERN...
# The project's own files that match, whether or not they are committed yet.
sources() {
    git ls-files --cached --others --exclude-standard -- "$@"
}

# Usage: test_sanitized NAME SANITIZERS WIDTHS [MESON_TEST_ARGUMENT...]
test_sanitized() {
    need_clang
    need_test_packages
    CC=clang configure "$scratch/$1" -Dwerror=true -Db_sanitize="$2" -Db_lundef=false \
        -Doptimization=1 -Ddebug=true -Dsimd_widths="$3"
    meson test -C "$scratch/$1" --print-errorlogs --timeout-multiplier 10 "${@:4}"
    require_asserts "$scratch/$1"
}

# The one width that a fuzzer's engine would choose.
fuzzed_width() {
    if grep -qw avx512_vbmi2 /proc/cpuinfo; then
        echo 16
    elif grep -qw avx2 /proc/cpuinfo; then
        echo 8
    else
        echo 4
    fi
}

make_fuzzed_libraries() {
    CC=clang configure "$scratch/fuzz" -Dtests=false -Dscenes=enabled -Dopenmp=disabled \
        -Dsimd_widths="$(fuzzed_width)" -Doptimization=1 -Ddebug=true -Db_lundef=false -Db_sanitize="$1" \
        -Dc_args="-fsanitize=fuzzer-no-link -fno-sanitize-recover=all -DFUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION"
    ninja -C "$scratch/fuzz" --quiet src/libzoetrope.a src/scene/libzoetrope-scene.a
    require_asserts "$scratch/fuzz"
}

# Usage: build_fuzzer NAME FILE...
# Makes $scratch/fuzz/NAME, a libFuzzer program under AddressSanitizer and UBSan, and its corpus.
build_fuzzer() {
    local folder=$scratch/fuzz name=$1 checks=address,undefined
    shift
    need_clang
    alone fuzz make_fuzzed_libraries $checks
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
