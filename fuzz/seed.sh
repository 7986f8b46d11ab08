#!/bin/bash
# Fills each target's corpus with the small files of its kinds from the repository and from any FOLDER given.
# Usage: fuzz/seed.sh [FOLDER]...
set -euo pipefail
fuzz=$(cd "$(dirname "$0")" && pwd)
folders=("$fuzz/../fixtures" "$fuzz/../crates" "$fuzz/../web" "$@")

small_files() {
    find "${@:2}" -type f -size -65k -regextype posix-extended -iregex ".*($1)" -print0
}

# A target reads what follows a form feed as its side file, so a third column names those to append.
while read -r target pattern side_pattern; do
    corpus=$fuzz/corpus/$target
    mkdir -p "$corpus"
    small_files "$pattern" "${folders[@]}" | while IFS= read -r -d '' file; do
        name=$(sha1sum <"$file" | cut -c-16)
        cat "$file" >"$corpus/$name"
        [ -n "$side_pattern" ] || continue
        small_files "$side_pattern" "$(dirname "$file")" -maxdepth 1 | while IFS= read -r -d '' side; do
            { cat "$file" && printf '\f' && cat "$side"; } >"$corpus/$name-$(sha1sum <"$side" | cut -c-16)"
        done
    done
done <<'TARGETS'
aseprite \.(ase|aseprite)
assets \.assets
assets_whole \.assets
atlas \.(json|atlas)
audio \.(wav|ogg|opus|mp3|flac)
bundle \.(asset|zip)
catalog packs\.json|catalog.*\.json
documents \.json
fbx \.fbx
font \.(ttf|otf)
frame \.rpack-framed
framed \.rpack-(framed|later)
gltf \.(gltf|glb) \.bin
image \.(png|jpg|bmp|gif|webp|tga|hdr|exr|ktx2)
manifest asset-[a-z]+\.json
page \.html
patch \.rpack
rpack \.rpack
shader \.spv
skap \.skap
text \.txt
texture \.(ktx2|dds)
tiled \.(tmj|tsj|tj|tmx|tsx|tx) \.(tsj|tj|tsx|tx)
tracker \.(mod|s3m|xm|it)
zip \.zip
TARGETS
