#!/usr/bin/env bash
# Reads compressed packs with a second reader, on the reference Zstandard library: the contract's
# files, then what `rpack` makes of the demo game and of the contract's models.
set -euo pipefail
# shellcheck source=.ci/install.sh
source .ci/install.sh
need_apt nodejs python3 python3-venv
need_pip mypy ruff xxhash zstandard

reader=ports/python/read_compressed.py
ruff check --quiet --no-cache "$reader"
ruff format --quiet --no-cache --check --line-length 100 "$reader"
mypy --strict --no-error-summary --cache-dir target/mypy "$reader"
node ports/check.js "$reader" .rpack-framed .rpack-later

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
rpack=target/debug/rpack
"$rpack" cook fixtures/demo -o "$work/cooked" >/dev/null
"$rpack" extract "$work/cooked/game.rpack" -o "$work/files" >/dev/null
cp fixtures/contract/golden/*.assets "$work/files"
for flag in --compress --lysa-zstd; do
    "$rpack" build "$work/files" -o "$work/game.rpack" "$flag" >/dev/null
    "$reader" "$work/game.rpack" "$work/files"
done

echo >>"$work/files/small.assets"
if "$reader" "$work/game.rpack" "$work/files" 2>/dev/null; then
    echo "compressed: the reader did not notice a changed file" >&2
    exit 1
fi
