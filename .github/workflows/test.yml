name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: test-${{ github.ref }}
  cancel-in-progress: true

jobs:
  quick:
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-24.04, windows-2025, macos-15]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 90
    env:
      CARGO_INCREMENTAL: "0"
      CARGO_PROFILE_DEV_DEBUG: "false"
      # The oldest Rust that Cargo.toml allows. A newer Clippy could fail a change that is not to blame.
      RUSTUP_TOOLCHAIN: "1.95"
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --component clippy,rustfmt
        shell: bash
      - if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          sudo apt-get install --yes --no-install-recommends \
            mesa-vulkan-drivers libvulkan1 libegl1 libgles2 libgl1-mesa-dri
          cargo xtask ci --quick
      # With CI set, the GPU tests insist on Vulkan and OpenGL, which only Mesa gives a runner.
      - if: runner.os != 'Linux'
        run: env -u CI cargo xtask ci --quick
        shell: bash
