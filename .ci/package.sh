#!/usr/bin/env bash
# Every crate packages and builds from its archive, and the programs install and work outside the checkout.
set -euo pipefail

checkout=$PWD
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
programs=(gltf2lysa lysa-rpack-cli skap-cli bcn-cli lysa-assets-view)

# Cargo's own verification takes eight minutes in a new target folder, and in a used one it builds
# against stale copies of the sibling crates. So the archives are unpacked and checked together below.
private=()
while read -r manifest; do
    private+=(--exclude "$(sed -n '0,/^name = "\(.*\)"/s//\1/p' "$manifest")")
done < <(git grep -l '^publish = false' -- crates examples web xtask)
cargo package --workspace --locked --allow-dirty --no-verify --target-dir "$scratch/target" "${private[@]}"

main_job() {
    local bin=$1/bin
    mkdir -p "$1/game/res"
    "$bin/gltf2lysa" -q fast "$checkout/fixtures/demo/res/models/courtyard.glb" "$1/game/res/yard.assets" 2>"$1/log" ||
        { cat "$1/log" >&2; exit 1; }
    "$bin/rpack" build "$1/game" -o "$1/game.rpack"
    "$bin/rpack" verify "$1/game.rpack"
    "$bin/rpack" cat "$1/game.rpack" res/yard.assets | cmp - "$1/game/res/yard.assets"
    "$bin/assets-view" "$1/game/res/yard.assets" -o "$1/game/yard.png"
    "$bin/bcn" encode "$1/game/yard.png" -o "$1/yard.ktx2" -q fastest
    "$bin/bcn" decode "$1/yard.ktx2" -o "$1/decoded.png"
    "$bin/skap" build "$1/game" -o "$1/game.skap"
    "$bin/skap" list "$1/game.skap" | grep yard.png
}

cd "$scratch"
export CARGO_TARGET_DIR=$checkout/target
mkdir archives .cargo
echo '[patch.crates-io]' >.cargo/config.toml
for archive in target/package/*.crate; do
    name=$(basename "${archive%-*}")
    mkdir "archives/$name"
    tar -xzf "$archive" -C "archives/$name" --strip-components 1
    for file in README.md LICENSE-MIT LICENSE-APACHE; do
        [ -s "archives/$name/$file" ] || { echo "the archive of $name lacks $file" >&2; exit 1; }
    done
    echo "$name.path = \"archives/$name\"" >>.cargo/config.toml
done
printf '[workspace]\nresolver = "3"\nmembers = ["archives/*"]\n' >Cargo.toml
cp "$checkout/Cargo.lock" .
cargo check --offline --workspace --all-features
for program in "${programs[@]}"; do
    cargo install --debug --offline --locked --path "archives/$program" --root from-archives
done
main_job from-archives

rm -r .cargo Cargo.toml
# Without the workspace's optimised packages, this reuses the dependencies that were just built.
mapfile -t unoptimised < <(sed -n 's/^\[\(profile\.dev\.package\.[a-z].*\)\]$/--config=\1.opt-level=0/p' "$checkout/Cargo.toml")
cargo install --debug --locked --git "file://$checkout" --rev "$(git -C "$checkout" rev-parse HEAD)" \
    "${unoptimised[@]}" --root from-git "${programs[@]}"
main_job from-git
cmp from-archives/game.rpack from-git/game.rpack
