name: Pack assets
on: [push, pull_request]

permissions:
  contents: read

jobs:
  pack:
    runs-on: ubuntu-latest
    env:
      # The compiled cook passes between runners whose CPUs differ, and all of them have AVX2.
      LYSA_SIMD: avx2
    steps:
      - uses: actions/checkout@v4
        with:
          lfs: true

      - name: Keep the compiled cook
        uses: actions/cache@v4
        with:
          path: |
            ~/.cargo/registry
            target/cook
          key: cargo-${{ runner.os }}-${{ hashFiles('Cargo.lock') }}
          restore-keys: cargo-${{ runner.os }}-

      # A saved cache is never updated, so each change of the assets saves a new one,
      # which starts from the latest. Entries go by content, so an old one is never wrong.
      - name: Keep the cooked models and textures
        uses: actions/cache@v4
        with:
          path: target/cook-cache
          key: cook-${{ hashFiles('Cargo.lock', 'assets/**') }}
          restore-keys: cook-

      # For an engine other than Lysa, add `--target desktop` or `--target mobile`.
      - run: cargo xtask pack --lazy

      - uses: actions/upload-artifact@v4
        with:
          name: packs
          path: |
            target/pack
            target/pack-report.html
