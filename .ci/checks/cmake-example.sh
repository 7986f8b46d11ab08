#!/bin/bash
# The CMake example converts again exactly when a side file changes, under Ninja and under Make.
set -euo pipefail
# shellcheck source=.ci/install.sh
source .ci/install.sh
need_apt cmake ninja-build make

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export PATH="$PWD/target/debug:$PATH"

models="$scratch/our models"
buffer="$models/café (1).bin"
mkdir "$models"
cp fixtures/demo/res/models/courtyard.glb "$models"
cat >"$models/sail.gltf" <<'JSON'
{
    "asset": { "version": "2.0" },
    "nodes": [{ "mesh": 0 }],
    "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 } }] }],
    "accessors": [{ "bufferView": 0, "componentType": 5121, "type": "VEC3", "count": 3 }],
    "bufferViews": [{ "buffer": 0, "byteLength": 9 }],
    "buffers": [{ "uri": "caf%C3%A9%20(1).bin", "byteLength": 9 }]
}
JSON

expect_converted() {
    local converted
    converted=$(cmake --build "$build" 2>&1 | sed -n 's|.*Generating res/models/||p' | sort | xargs)
    if [ "$converted" != "$1" ]; then
        echo "$generator converted \"$converted\", not \"$1\"" >&2
        exit 1
    fi
}

for generator in Ninja "Unix Makefiles"; do
    build="$scratch/${generator// /}"
    printf 000100010 >"$buffer"
    cmake -S examples/cmake -B "$build" -G "$generator" -DMODELS="$models" >/dev/null
    expect_converted "courtyard.assets sail.assets"
    expect_converted ""
    printf 000200020 >"$buffer"
    expect_converted "sail.assets"
done
