#!/usr/bin/env bash
# Proves that the format crates need neither std nor an allocator, that compressed packs need no
# std, and that the proof can fail.
set -euo pipefail

crates=(lysa-rpack lysa-assets-format skap)

# The probe has no lock file of its own to go stale: it starts from the workspace's versions.
cp Cargo.lock .ci/no-std-probe/Cargo.lock

probe() {
    cargo build --quiet --manifest-path .ci/no-std-probe/Cargo.toml --target-dir target/no-std-probe "$@"
}

must_fail_with() {
    local expected=$1 features=$2 output
    if output=$(probe --features "$features" 2>&1) || [[ $output != *"$expected"* ]]; then
        printf '%s\n' "$output" "no-std: with $features, the probe should fail with '$expected'" >&2
        exit 1
    fi
}

probe
cargo clippy --quiet --manifest-path .ci/no-std-probe/Cargo.toml --target-dir target/no-std-probe -- -D warnings
probe --features "allocator$(printf ',%s/alloc' "${crates[@]}")"
probe --features allocator,zstd
must_fail_with "duplicate lang item" allocator,zstd,lysa-rpack/std
for crate in "${crates[@]}"; do
    must_fail_with "no global memory allocator" "$crate/alloc"
    must_fail_with "duplicate lang item" "$crate/std"
done
echo "no-std: ${crates[*]} build without std, with and without alloc, and so do compressed packs"
