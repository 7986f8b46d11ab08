#!/bin/bash
# Builds the demo in both forms: OUT/site, to be served, and OUT/single/index.html, one file.
# Usage: web/demo/build.sh [OUT]     Needs `rustup target add wasm32-unknown-unknown`.
# RPACK may name an rpack program that is already built.
set -euo pipefail
demo=$(cd "$(dirname "$0")" && pwd)
root=$(cd "$demo/../.." && pwd)
out=${1:-$root/target/web-demo}

rpack() {
    if [ -n "${RPACK:-}" ]; then
        "$RPACK" "$@"
    else
        cargo run --quiet --manifest-path "$root/crates/cli-rpack/Cargo.toml" --bin rpack -- "$@"
    fi
}

cargo build --manifest-path "$demo/Cargo.toml" --profile web \
    --target wasm32-unknown-unknown --target-dir "$root/target/wasm"

mkdir -p "$out/site"
cp "$demo/index.html" "$demo/demo.js" "$out/site/"
cp "$root/target/wasm/wasm32-unknown-unknown/web/web_demo.wasm" "$out/site/demo.wasm"
rpack web-module >"$out/site/lysa-packs.js"
rpack cook "$demo/assets" -o "$out/site/packs" --lazy
rpack cook "$demo/assets" -o "$out/single" --html "$out/site/index.html"
