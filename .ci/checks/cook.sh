#!/bin/bash
# The JavaScript module and the WebAssembly demo in Chromium, the game template outside the
# checkout, and the sample game against its answer key.
set -euo pipefail
# shellcheck source=.ci/install.sh
source .ci/install.sh

root=$PWD
export RPACK=$root/target/debug/rpack
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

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

build_demo() (
    if [ ! -d "$(rustc --print target-libdir --target wasm32-unknown-unknown)" ]; then
        need_conda rust-wasm-1.96.0 rust=1.96.0 rust-std-wasm32-unknown-unknown=1.96.0
    fi
    cargo clippy --quiet --no-deps -p lysa-lazy-packs -p web-demo -p web-reader --profile web \
        --target wasm32-unknown-unknown --target-dir target/wasm -- -D warnings
    web/demo/build.sh
)

test_web() (
    need_apt chromium
    node -e 'process.exit(parseInt(process.versions.node) < 20 ? 1 : 0)' 2>/dev/null || need_conda node nodejs
    cd web
    npm ci --silent --no-audit --no-fund
    npm run --silent lint
    npm test --silent
)

# Points a copy of the template at this checkout, so that it can use the dependencies that
# `cargo xtask pack` compiled. clap and libc turn on the same features in them as rpack does.
# Our own crates must be compiled again under their new paths, so they are left unoptimised.
adapt_template() {
    cp "$root/Cargo.lock" .
    printf '%s\n' 'clap = { version = "4", features = ["derive"] }' 'libc = "0.2"' >>xtask/Cargo.toml
    printf '%s\n' '[patch.crates-io]' "lysa-cook.path = '$root/crates/cook'" >>Cargo.toml
    local ours
    ours=$(cargo tree --quiet --prefix none | grep -F "($root/" | cut -d' ' -f1 | sort -u)
    for package in $ours; do
        printf '[profile.release.package.%s]\nopt-level = 0\n' "$package" >>Cargo.toml
    done
    export CARGO_TARGET_DIR=$root/target
}

test_template() (
    cp -r templates/game "$scratch/game"
    cp fixtures/demo/res/models/courtyard.glb "$scratch/game/assets/levels/first/"
    cd "$scratch/game"
    adapt_template
    cargo clippy --quiet --workspace --no-deps -- -D warnings
    cargo xtask pack --lazy
    "$RPACK" list target/pack/first-level.data | grep '\.assets'
    rm -r target/pack
    cargo xtask pack | grep '; 0 of [1-9][0-9]* textures encoded'
    "$RPACK" verify target/pack/game.rpack
)

test_sample_game() {
    local game=../shared/data/game
    [ -d "$game" ] || { echo "skipped: there is no $game"; return; }
    "$RPACK" cook "$game/assets" -o "$scratch/packs" --lazy --no-convert --json |
        python3 -c 'import json, sys
for file in json.load(sys.stdin)["files"]: print(file["path"], file["pack"], file["bytes"], sep="\t")' |
        sort | diff - <(tail -n +2 "$game/expected-packs.tsv" | sort)
}

build_demo
test_web
test_template
test_sample_game
