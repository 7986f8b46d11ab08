#!/bin/bash
# An independent reader accepts what gltf2lysa makes of the courtyard and of a corpus of real files.
set -euo pipefail
shared=${SHARED:-../shared}
referee=$shared/tools/check_assets.py
if [ ! -f "$referee" ]; then
    echo "skipped: $referee is not there"
    exit 0
fi
# shellcheck source=.ci/install.sh
source .ci/install.sh
need_pip numpy pillow

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
converter=target/debug/gltf2lysa

for format in bc1 bc2 bc3 bc7; do
    "$converter" -f "$format" "$shared/data/courtyard/courtyard.glb" "$scratch/out.assets" 2>"$scratch/log" ||
        { cat "$scratch/log" >&2; exit 1; }
    echo -n "courtyard, $format: "
    python3 "$referee" courtyard "$scratch/out.assets"
done
for corpus in courtyard gltf kits; do
    echo -n "data/$corpus: "
    python3 "$referee" corpus "$shared/data/$corpus" "$converter"
done
