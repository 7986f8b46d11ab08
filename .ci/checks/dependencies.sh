#!/bin/bash
# Checks what a game pulls in. The probes lie outside the workspace, so no other member's features reach them.
set -euo pipefail
root=$PWD
probe=$(mktemp -d)
trap 'rm -rf "$probe"' EXIT
mkdir "$probe/src"
touch "$probe/src/lib.rs"

# Prints a dependency on one of our crates: its package, its folder, and any more fields.
ours() {
    echo "$1 = { path = '$root/crates/$2'${3:+, $3} }"
}

# Prints, sorted, every package that a crate with these dependencies builds on any platform.
packages() {
    printf '%s\n' '[package]' 'name = "probe"' 'edition = "2024"' '[workspace]' '[dependencies]' "$@" >"$probe/Cargo.toml"
    cp "$root/Cargo.lock" "$probe/"
    cargo tree --quiet --manifest-path "$probe/Cargo.toml" --target all --edges normal,build --prefix none |
        cut -d' ' -f1 | sort -u
}

failed=0
# Compares the packages that were found with the ones that are expected, both as one line.
expect() {
    local found
    found=$(xargs <<<"$2")
    if [ "$found" = "$3" ]; then
        echo "ok: $1"
    else
        echo "FAILED: $1: expected [$3], found [$found]" >&2
        failed=1
    fi
}

matching() {
    grep -Ex "$1" <<<"$2" || true
}

without() {
    comm -23 <(echo "$1") <(echo "$2")
}

heavy='wgpu|image|rayon|clap'
decoders='lysa-pixels|png|zune-jpeg|symphonia|gltf|gltf-json|lysa-gltf-import|bcn-encode'
readers=(
    "$(ours lysa-rpack rpack)"
    "$(ours lysa-assets-format assets-format)"
    "$(ours skap skap)"
    "$(ours lysa-vfs vfs)"
    "$(ours lysa-loader loader)"
    "$(ours lysa-lazy-packs lazy-packs)"
)
release=$(ours lysa-decode decode 'features = ["skap", "skap-mmap"]')
wgpu='wgpu = { version = "31", default-features = false, features = ["std"] }'

game=$(packages "${readers[@]}" "$release")
expect "a game that only reads packs has no heavy crate and no decoder" "$(matching "$heavy|$decoders" "$game")" ""

with_music=$(packages "${readers[@]}" "$(ours lysa-decode decode 'features = ["skap", "music"]')")
expect "music adds only the audio decoder" "$(matching "$heavy|$decoders" "$with_music")" "symphonia"

with_wgpu=$(packages "${readers[@]}" "$release" "$wgpu")
bare_gpu=$(packages "${readers[@]}" "$release" "$(ours lysa-assets-gpu assets-gpu 'default-features = false, features = ["wgpu-31"]')")
expect "lysa-assets-gpu adds only wgpu, and pollster to wait for it" "$(without "$bare_gpu" "$with_wgpu")" "lysa-assets-gpu pollster"

default_gpu=$(packages "${readers[@]}" "$release" "$(ours lysa-assets-gpu assets-gpu)")
expect "its default features bring no other heavy crate" "$(matching "$heavy" "$default_gpu")" "wgpu"

tools=$(packages "$(ours lysa-cook cook)")
expect "the probe does see a heavy crate in the build tools" "$(matching rayon "$tools")" "rayon"

exit "$failed"
