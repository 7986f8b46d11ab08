#!/usr/bin/env bash
# Each feature of lysa-decode builds alone, only FBX's compiles C, and the sample game loads.
set -euo pipefail
# shellcheck source=.ci/install.sh
source .ci/install.sh
need_apt gcc libc6-dev
need_pip ruff mypy

fail() {
    echo "decode: $1" >&2
    exit 1
}

ruff check --quiet crates/decode/tests/fixtures
ruff format --quiet --check --line-length 100 crates/decode/tests/fixtures
mypy --strict --ignore-missing-imports --no-error-summary --cache-dir target/mypy crates/decode/tests/fixtures/make.py

features=$(sed -n '/^\[features\]/,/^\[dependencies\]/s/^\([a-z0-9-]*\) = .*/\1/p' crates/decode/Cargo.toml)
grep -qx fbx <<<"$features" || fail "the list of features was not found"
for feature in $features; do
    cargo clippy --quiet --package lysa-decode --features "$feature" -- --deny warnings
    packages=$(cargo tree --package lysa-decode --features "$feature" --edges normal,build --prefix none)
    if grep -qE '^(cc|cmake) v' <<<"$packages"; then
        [ "$feature" = fbx ] || fail "the feature $feature compiles C"
    else
        [ "$feature" != fbx ] || fail "the check for C missed fbx"
    fi
done

# With --workspace the dependencies keep the features that they are already built with.
with_fbx=(--quiet --workspace --features lysa-decode/fbx)
cargo test "${with_fbx[@]}" --test fbx

game=../shared/data/game
if [ ! -d "$game" ]; then
    echo "decode: skipping the sample game, as $game is absent"
    exit 0
fi
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cargo build "${with_fbx[@]}" --example load_all --example list_links

target/debug/rpack build "$game/assets" -o "$scratch/game.rpack"
target/debug/rpack build "$game/assets" -o "$scratch/game.zip"
target/debug/examples/load_all "$game/assets" "$scratch/game.rpack" "$scratch/game.zip"

target/debug/examples/list_links "$game/assets" | cut -f 1,2 | sort >"$scratch/found"
awk -F '\t' '$4 == "required" || $4 == "extra" { print $1 "\t" $2 }' "$game/references.tsv" | sort >"$scratch/expected"
diff "$scratch/expected" "$scratch/found" || fail "the links differ from references.tsv"
