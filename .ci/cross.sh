# shellcheck shell=bash
# Sourced, in place of common.sh, by the scripts that build for Windows and macOS.
# shellcheck source=.ci/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

# Usage: configure_cross NAME SYSTEM CPU COMPILER ARCHIVER [MESON_OPTION...]
# Configures $scratch/NAME, which sees no packages but those in $scratch/NAME-packages.
configure_cross() {
    local folder=$scratch/$1
    cat >"$folder.ini" <<END
[binaries]
c = ['ccache', '$4']
ar = '$5'
strip = 'llvm-strip'
pkgconfig = 'pkg-config'
$([[ $2 != windows ]] || echo "exe_wrapper = 'wine'")
[properties]
pkg_config_libdir = '$folder-packages/lib/pkgconfig'
[host_machine]
system = '$2'
cpu_family = '$3'
cpu = '$3'
endian = 'little'
END
    configure "$folder" --cross-file "$folder.ini" -Dwerror=true "${@:6}" >/dev/null
}
