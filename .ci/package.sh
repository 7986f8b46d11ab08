#!/usr/bin/env bash
# Every crate packages and builds from its archive, and the programs install and work outside the checkout.
set -euo pipefail

checkout=$PWD
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
programs=(gltf2lysa lysa-rpack-cli skap-cli bcn-cli lysa-assets-view)

# In a target folder that it has seen, Cargo would verify against stale copies of the sibling crates.
export CARGO_TARGET_DIR=$scratch/target
private=()
while read -r manifest; do
    private+=(--exclude "$(sed -n '0,/^name = "\(.*\)"/s//\1/p' "$manifest")")
done < <(git grep -l '^publish = false' -- crates examples web xtask)
cargo package --workspace --locked --allow-dirty "${private[@]}"

main_job() {
    local bin=$1/bin
    mkdir -p "$1/game/res"
    "$bin/gltf2lysa" -q fast "$checkout/fixtures/demo/res/models/courtyard.glb" "$1/game/res/yard.assets" 2>"$1/log" ||
        { cat "$1/log" >&2; exit 1; }
    "$bin/rpack" build "$1/game" -o "$1/game.rpack"
    "$bin/rpack" verify "$1/game.rpack"
    "$bin/rpack" cat "$1/game.rpack" res/yard.assets | cmp - "$1/game/res/yard.assets"
}

cd "$scratch"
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
for program in "${programs[@]}"; do
    cargo install --debug --offline --path "archives/$program" --root from-archives
done
main_job from-archives

rm -r .cargo
cargo install --debug --locked --git "file://$checkout" --rev "$(git -C "$checkout" rev-parse HEAD)" \
    --config profile.dev.package.bcn-encode.opt-level=0 --root from-git gltf2lysa lysa-rpack-cli
main_job from-git
cmp from-archives/game.rpack from-git/game.rpack
