# shellcheck shell=bash
# Sourced after .ci/common.sh by what installs the Python package.
need_build_packages
need python3-dev python3-venv python3-cffi python3-numpy python3-mesonpy

# Usage: make_venv FOLDER
make_venv() {
    /usr/bin/python3 -m venv --system-site-packages --clear "$1"
}

# Usage: pip_in VENV COMMAND ARGUMENT...
# The build lies as deep as the release's and has its options, so its objects come out of ccache.
pip_in() {
    "$1/bin/pip" "$2" --quiet --no-index --no-cache-dir --no-build-isolation \
        --config-settings builddir=build-python --config-settings setup-args=-Dwerror=true "${@:3}"
}
