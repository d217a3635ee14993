# shellcheck shell=bash
# Sourced after .ci/common.sh. Installs what the benchmarks need and sets benchmark_options.
# Debian has no Jolt. It comes from JOLT_PREFIX, or from conda-forge if micromamba is at hand, or
# from /usr or /usr/local; without it the benchmarks leave Jolt out.
need libbenchmark-dev libbullet-dev

jolt=${JOLT_PREFIX:-}
if [[ -z $jolt ]] && command -v micromamba >/dev/null; then
    jolt=${build:?}-jolt
    [[ -d $jolt/include/Jolt ]] ||
        micromamba create --yes --quiet --prefix "$jolt" --channel conda-forge jolt-physics=5.5.0 ||
        jolt=
fi
# shellcheck disable=SC2034 # For the script that sources this one.
benchmark_options=(-Dbenchmarks=true "-Djolt_prefix=$jolt")
