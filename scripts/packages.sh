# shellcheck shell=bash
# Sourced by the other scripts.

# Installs those of the named Debian packages that are missing.
need_packages() {
    local package missing=() as_root=()
    for package in "$@"; do
        if [[ $(dpkg-query -W -f='${db:Status-Status}' "$package" 2>/dev/null) != installed ]]; then
            missing+=("$package")
        fi
    done
    ((${#missing[@]} > 0)) || return 0
    echo "Installing ${missing[*]}"
    ((EUID == 0)) || as_root=(sudo)
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

need_build_packages() {
    need_packages gcc g++ binutils cmake ninja-build pkg-config libclang-19-dev libcli11-dev libfmt-dev \
        libtomlplusplus-dev nlohmann-json3-dev libsimdjson-dev libxxhash-dev libseccomp-dev libcereal-dev libre2-dev libpugixml-dev \
        zlib1g-dev
}

need_test_packages() {
    need_build_packages
    need_packages clang-19 libclang-rt-19-dev libgtest-dev libgmock-dev librapidcheck-dev gdb git bsdutils libstb-dev gnulib \
        texlive-binaries texlive-base texlive-extra-utils poppler-utils tcsh make minisat perl-base util-linux
}
