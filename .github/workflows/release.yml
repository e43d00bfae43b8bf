# Builds and tries every package. A tag such as v0.1.0 also drafts a release that holds them.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  native:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { runner: ubuntu-22.04, target: x86_64-unknown-linux-gnu }
          - { runner: ubuntu-22.04-arm, target: aarch64-unknown-linux-gnu }
          - { runner: macos-15-intel, target: x86_64-apple-darwin }
          - { runner: macos-15, target: aarch64-apple-darwin }
          - { runner: windows-2025, target: x86_64-pc-windows-msvc }
    runs-on: ${{ matrix.runner }}
    env:
      TARGET: ${{ matrix.target }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - name: Build and try the binary
        run: |
          rustup update stable
          cargo install --locked --path crates/klboost-cli --root . --target-dir binary
          bin/klboost detect samples/astronaut.jpg --format jsonl | grep left_eye
          mkdir dist
          tar -czf "dist/klboost-$TARGET.tar.gz" LICENSE-* -C bin .
      - name: Build the wheel
        uses: PyO3/maturin-action@v1
        with:
          target: ${{ matrix.target }}
          manylinux: "2014"
          args: --release --locked --out dist
      - name: Try the wheel
        run: |
          pip install dist/*.whl
          python -c "import klboost; assert len(klboost.detect('samples/astronaut.jpg')) == 1"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: dist

  portable:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
      - run: rustup update stable && rustup target add wasm32-unknown-unknown
      - run: npm ci --prefix bindings/web
      - run: for route in npm crates cargo-git pip-git; do .ci/check-install "$route"; done
      - run: pipx run maturin sdist --out dist
      - run: tar -czf dist/klboost-demo.tar.gz -C bindings/web/site .
      - uses: actions/upload-artifact@v4
        with:
          name: portable
          path: dist

  release:
    if: github.ref_type == 'tag'
    needs: [native, portable]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --draft --generate-notes ./*
        env:
          GH_TOKEN: ${{ github.token }}
