#!/bin/bash
# Fills each target's corpus with the small files of its kinds from the repository and from any FOLDER given.
# Usage: fuzz/seed.sh [FOLDER]...
set -euo pipefail
fuzz=$(cd "$(dirname "$0")" && pwd)
folders=("$fuzz/../fixtures" "$fuzz/../crates" "$fuzz/../web/demo/assets" "$@")

while read -r target pattern; do
    mkdir -p "$fuzz/corpus/$target"
    find "${folders[@]}" -type f -size -65k -regextype posix-extended -iregex ".*($pattern)" -print0 |
        while IFS= read -r -d '' file; do
            cp --no-preserve=mode "$file" "$fuzz/corpus/$target/$(sha1sum <"$file" | cut -d' ' -f1)"
        done
done <<'TARGETS'
aseprite \.(ase|aseprite)
assets \.assets
atlas \.(json|atlas)
audio \.(wav|ogg|mp3|flac)
bundle \.(asset|zip)
catalog packs\.json|catalog.*\.json
documents \.(json|fbx)
font \.(ttf|otf)
gltf \.(gltf|glb)
image \.(png|jpg|webp|tga|ktx2)
manifest asset-[a-z]+\.json
rpack \.rpack
shader \.spv
skap \.skap
text \.txt
texture \.(ktx2|dds)
tiled \.(tmj|tsj|tj|tmx|tsx|tx)
tracker \.(mod|s3m|xm|it)
zip \.zip
TARGETS
