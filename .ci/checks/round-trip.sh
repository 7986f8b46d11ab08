#!/bin/bash
# Models come back whole from `rpack export`, as three.js plays them, and as valid glTF.
set -euo pipefail
# shellcheck source=.ci/install.sh
source .ci/install.sh
node -e 'process.exit(parseInt(process.versions.node) < 20 ? 1 : 0)' 2>/dev/null || need_conda node nodejs

checker=.ci/checks/round-trip
(cd "$checker" && npm ci --silent --no-audit --no-fund && npm run --silent lint)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

for model in fixtures/courtyard/{camera-light-extras,gltfpack-instanced,transform-meshopt}.glb; do
    for target in lysa desktop; do
        target/debug/gltf2lysa -q fastest --target "$target" "$model" "$scratch/model.assets" \
            >"$scratch/log" 2>&1 || { cat "$scratch/log" >&2; exit 1; }
        target/debug/rpack export "$scratch/model.assets" -o "$scratch/model.glb" >/dev/null
        node "$checker/compare.js" "$model" "$scratch/model.glb"
        echo "$model, $target: whole"
    done
done

# The last model has no camera and no light, and the comparison must miss them.
if node "$checker/compare.js" fixtures/courtyard/camera-light-extras.glb "$scratch/model.glb" >"$scratch/log" ||
    ! grep -q 'lost: camera' "$scratch/log"; then
    echo "the comparison does not notice a lost camera" >&2
    exit 1
fi
