#!/bin/bash
# Builds lysa-packs.wasm, which is committed so that using the crates needs no WebAssembly toolchain.
# Run it after changing lysa-rpack, lysa-frames or this folder: CI builds it again and compares.
# Usage: web/reader/build.sh [OUT.wasm]     Needs micromamba, which installs the compiler.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
out=$(realpath -m "${1:-$root/crates/lazy-packs/web/lysa-packs.wasm}")
cd "$root"
# shellcheck source=.ci/install.sh
source .ci/install.sh
need_wasm_rust
# These would change the bytes.
unset RUSTC_BOOTSTRAP RUSTC_WRAPPER
cargo fetch --quiet --locked --target wasm32-unknown-unknown

# Paths end up in panic messages, and would make the bytes differ between machines.
registry=${CARGO_HOME:-$HOME/.cargo}/registry/src
flags=()
for folder in "$registry"/*/; do flags+=("--remap-path-prefix=${folder%/}=registry"); done

CARGO_ENCODED_RUSTFLAGS=$(IFS=$'\x1f' && echo "${flags[*]}") CARGO_PROFILE_WEB_CODEGEN_UNITS=1 \
    cargo build --quiet --locked --package web-reader --profile web \
    --target wasm32-unknown-unknown --target-dir target/wasm-reader
install -m 644 target/wasm-reader/wasm32-unknown-unknown/web/web_reader.wasm "$out"
