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
    cargo clippy --quiet --no-deps -p lysa-lazy-packs -p web-demo --profile web \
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

# The template is built with this workspace's lock file and target folder, so that the dependencies
# that `cargo xtask pack` compiled are used again.
test_template() (
    cp -r templates/game "$scratch/game"
    cp Cargo.lock "$scratch/game/"
    find fixtures/demo -name '*.glb' -exec cp {} "$scratch/game/assets/levels/first/" \;
    cd "$scratch/game"
    cat >>Cargo.toml <<EOF
[patch.crates-io]
lysa-cook.path = "$root/crates/cook"
EOF
    export CARGO_TARGET_DIR=$root/target
    rustfmt --check --edition 2024 --config-path "$root" xtask/src/main.rs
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
