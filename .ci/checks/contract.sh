#!/bin/bash
# The format contract has not drifted, and the C reader and the JavaScript module pass it.
set -euo pipefail
# shellcheck source=.ci/install.sh
source .ci/install.sh
need_apt cppcheck gcc
command -v node >/dev/null || need_apt nodejs

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

cargo xtask fixtures --check

cppcheck --quiet --enable=warning,portability --inline-suppr --error-exitcode=1 ports/c
gcc -std=c11 -O1 -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Werror \
    -fsanitize=undefined -fno-sanitize-recover=all ports/c/*.c -lm -o "$scratch/reader"
node ports/check.js "$scratch/reader" .assets .rpack .skap
node ports/check.js

# A reader that is wrong must fail.
printf '#!/bin/sh\necho {}\n' >"$scratch/wrong"
chmod +x "$scratch/wrong"
if node ports/check.js "$scratch/wrong" .packs.json &>/dev/null; then
    echo "ports/check.js passed a reader that reads nothing" >&2
    exit 1
fi
