# What scripts/run, scripts/test and .ci/run share. Source it with `root` set to the source tree.
# shellcheck shell=sh disable=SC2154

build=$root/build
missing=

# need PACKAGE [PROBE...]: notes a Debian package as missing, unless it is installed or the probe
# finds the same thing from elsewhere.
need() {
    package=$1
    shift
    if [ $# -gt 0 ] && "$@" >/dev/null 2>&1; then return; fi
    if [ "$(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null)" != installed ]; then
        missing="$missing $package"
    fi
}

need_to_build() {
    need gcc command -v "${CC:-cc}"
    need libc6-dev sh -c "echo '#include <stdio.h>' | ${CC:-cc} -E -"
    need meson command -v meson
    need ninja-build command -v ninja
    need pkgconf command -v pkg-config
    need libopenblas-dev pkg-config --exists openblas
    need libyaml-dev pkg-config --exists yaml-0.1
    need libjansson-dev pkg-config --exists jansson
    need libxxhash-dev pkg-config --exists libxxhash
    need libcmocka-dev pkg-config --exists cmocka
}

need_to_test() {
    need_to_build
    need libopenmpi-dev command -v mpicc
    need openmpi-bin command -v mpirun
    need locales test -e /usr/share/i18n/locales/de_DE
}

install_missing() {
    [ -n "$missing" ] || return 0
    if ! command -v apt-get >/dev/null; then
        echo "Install your system's equivalents of these Debian packages, then try again:" >&2
        echo " $missing" >&2
        exit 1
    fi
    sudo=
    if [ "$(id -u)" != 0 ]; then
        sudo=sudo
        if ! command -v sudo >/dev/null; then
            echo "There is no sudo here. Run this as root, then try again:" >&2
            echo "  apt-get install$missing" >&2
            exit 1
        fi
    fi
    echo "Installing with ${sudo:+sudo }apt-get:$missing" >&2
    # One unreachable source need not stop the rest: the installation says if it does.
    $sudo apt-get -qq update >&2 || true
    # shellcheck disable=SC2086
    $sudo env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300 install \
        --no-install-recommends $missing >/dev/null
}

# quietly COMMAND...: shows the command's output only if it fails.
quietly() {
    output=$("$@" 2>&1) || {
        echo "$output" >&2
        return 1
    }
}

# Configures build/, with the options in SWINGUP_OPTIONS, and again if they or the packages are new.
configure() {
    again=
    if [ -f "$build/build.ninja" ]; then
        [ -n "$missing${SWINGUP_OPTIONS-}" ] || return 0
        again=--reconfigure
    fi
    echo "Configuring $build" >&2
    # shellcheck disable=SC2086
    quietly meson setup $again ${SWINGUP_OPTIONS-} "$build" "$root"
}
