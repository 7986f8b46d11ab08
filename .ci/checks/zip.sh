#!/usr/bin/env bash
# Round-trips zips between `rpack` and Python's zipfile, and streams ours through Java.
set -euo pipefail
# shellcheck source=.ci/install.sh
source .ci/install.sh
need_apt python3 python3-venv
command -v jar >/dev/null || need_apt default-jdk-headless
need_pip mypy ruff

script=.ci/checks/zip_round_trip.py
ruff check --quiet --no-cache "$script"
ruff format --quiet --no-cache --check --line-length 100 "$script"
mypy --strict --no-error-summary --cache-dir target/mypy "$script"
python3 "$script" target/debug/rpack
