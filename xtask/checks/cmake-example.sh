#!/bin/bash
# The CMake example converts again exactly when a side file changes or is renamed, under Ninja and Make.
set -euo pipefail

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

    mv "$buffer" "$models/hull.bin"
    sed -i.before 's/caf%C3%A9%20(1)/hull/' "$models/sail.gltf"
    expect_converted "sail.assets"
    # CMake 3.25's Makefiles never forget the old name, and so convert every time from here on.
    [ "$generator" != Ninja ] || expect_converted ""
    mv "$models/sail.gltf.before" "$models/sail.gltf"
done

# Plain Make reads the depfile itself: a name is no wildcard, and a renamed file does not stop it.
cd "$models"
# shellcheck disable=SC2016 # Make expands these.
printf '%%.assets: %%.gltf\n\tgltf2lysa $< $@ --depfile $@.d\n-include $(wildcard *.d)\n' >Makefile
cp hull.bin a1.bin
cp hull.bin 'a[1].bin'
sed -i 's/caf%C3%A9%20(1)/a[1]/' sail.gltf
make -s sail.assets
make -q sail.assets
touch -d '1 hour' 'a[1].bin'
if make -q sail.assets 2>/dev/null; then
    echo "Make missed a change to a[1].bin" >&2
    exit 1
fi
rm 'a[1].bin'
sed -i 's/a\[1\]/hull/' sail.gltf
make -s sail.assets
