# A tag such as v0.2.0 drafts a release with an archive of the programs for each system.
# The programs' `package.metadata.binstall` names these archives and the folder in them.
name: Release

on:
  push:
    tags: ["v[0-9]*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      matrix:
        include:
          # The oldest Ubuntu, as a program needs the glibc that it was built with or a later one.
          - { target: x86_64-unknown-linux-gnu, system: ubuntu-22.04 }
          - { target: aarch64-unknown-linux-gnu, system: ubuntu-22.04-arm }
          - { target: x86_64-pc-windows-msvc, system: windows-2025 }
          - { target: aarch64-apple-darwin, system: macos-15 }
          - { target: x86_64-apple-darwin, system: macos-15 }
    runs-on: ${{ matrix.system }}
    timeout-minutes: 60
    env:
      TARGET: ${{ matrix.target }}
      RUSTUP_TOOLCHAIN: stable
      LYSA_SIMD: all
      # So that the programs start without Visual C++'s redistributable.
      CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -Ctarget-feature=+crt-static
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: rustup toolchain install stable --profile minimal --target "$TARGET" --no-self-update
      - name: Check that the tag is the crates' version
        run: grep --line-regexp --fixed-strings "version = \"${GITHUB_REF_NAME#v}\"" Cargo.toml
      - run: >-
          cargo build --release --locked --target "$TARGET"
          -p gltf2lysa -p lysa-rpack-cli -p skap-cli -p bcn-cli -p lysa-assets-view
      - run: bash .github/archive.sh "$TARGET" "target/$TARGET/release"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: target/archives/lysa-assets-${{ matrix.target }}.*
          if-no-files-found: error

  draft:
    needs: build
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          merge-multiple: true
      - run: sha256sum lysa-assets-* >SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes lysa-assets-* SHA256SUMS
        env:
          GH_REPO: ${{ github.repository }}
          GH_TOKEN: ${{ github.token }}
