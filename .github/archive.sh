#!/usr/bin/env bash
# Usage, from the repository's root: archive.sh TARGET FOLDER
# Makes a release's archive in target/archives from the programs in FOLDER.
set -euo pipefail
name=lysa-assets-$1
suffix=
[[ $1 != *-windows-* ]] || suffix=.exe

mkdir -p "target/archives/$name"
cp README.md CHANGELOG.md LICENSE-APACHE LICENSE-MIT "target/archives/$name"
for program in assets-view bcn gltf2lysa rpack rpack_builder skap; do
    cp "$2/$program$suffix" "target/archives/$name"
done
cd target/archives
if [ -n "$suffix" ]; then
    python -m zipfile --create "$name.zip" "$name"
else
    tar -czf "$name.tgz" "$name"
fi
rm -r "$name"
