#!/bin/bash
# The committed lysa-packs.wasm is what its source builds to.
set -euo pipefail
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

web/reader/build.sh "$scratch/built.wasm"
if ! cmp --quiet "$scratch/built.wasm" crates/lazy-packs/web/lysa-packs.wasm; then
    echo "web-reader: lysa-packs.wasm is out of date; run web/reader/build.sh and commit the result" >&2
    exit 1
fi
