# shellcheck shell=bash
# Sourced from the repository root, to install what a new machine lacks.

need_apt() {
    local missing=() package as_root=()
    for package in "$@"; do
        dpkg-query -W -f='${Status}' "$package" 2>/dev/null | grep -q 'ok installed' || missing+=("$package")
    done
    [ ${#missing[@]} -gt 0 ] || return 0
    [ "$(id -u)" -eq 0 ] || as_root=(sudo)
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

need_pip() {
    local venv="$PWD/target/ci-venv"
    [ -x "$venv/bin/pip" ] || python3 -m venv "$venv"
    export PATH="$venv/bin:$PATH"
    pip install --quiet --disable-pip-version-check "$@"
}

# Puts conda-forge packages first on PATH. They are kept outside the checkout, for the next run.
need_conda() {
    local prefix=${XDG_CACHE_HOME:-$HOME/.cache}/lysa-ci/$1
    shift
    if [ ! -e "$prefix/installed" ]; then
        command -v micromamba >/dev/null || { echo "install micromamba, or else: $*" >&2; return 1; }
        rm -rf "$prefix"
        micromamba create --yes --quiet --prefix "$prefix" --channel conda-forge "$@"
        touch "$prefix/installed"
    fi
    PATH=$prefix/bin:$PATH
}

# One version, since the committed lysa-packs.wasm must build to the same bytes everywhere.
need_wasm_rust() {
    need_conda rust-wasm-1.96.0 rust=1.96.0 rust-std-wasm32-unknown-unknown=1.96.0
}

# With the source of the standard library, for the targets that conda-forge has none built for. It is
# kept apart from the one above, because that source changes the paths in lysa-packs.wasm.
need_cross_rust() {
    need_conda rust-cross-1.96.0 rust=1.96.0 rust-src=1.96.0 \
        rust-std-{aarch64-apple-darwin,wasm32-unknown-unknown}=1.96.0
}
