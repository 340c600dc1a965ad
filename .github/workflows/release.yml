name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    strategy:
      matrix:
        include:
          - { runner: ubuntu-latest, target: x86_64-unknown-linux-musl }
          - { runner: ubuntu-24.04-arm, target: aarch64-unknown-linux-musl }
          - { runner: macos-latest, target: aarch64-apple-darwin }
          - { runner: macos-latest, target: x86_64-apple-darwin }
          - { runner: windows-latest, target: x86_64-pc-windows-msvc }
    runs-on: ${{ matrix.runner }}
    defaults:
      run:
        shell: bash
    env:
      TARGET: ${{ matrix.target }}
    steps:
      - uses: actions/checkout@v5
      - name: Check that the tag is the package's version
        run: grep -qx "version = \"${GITHUB_REF_NAME#v}\"" generator/Cargo.toml
      - if: runner.os == 'Linux'
        run: |
          sudo apt-get update && sudo apt-get install --yes musl-tools
          echo CC=musl-gcc >> "$GITHUB_ENV"
      - name: Build
        run: |
          rustup target add "$TARGET"
          cargo install --locked --path generator --target "$TARGET" --root build --no-track
          cp LICENSE-* build/bin
          tar -czf "tfsmith-$TARGET.tar.gz" -C build/bin .
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: tfsmith-*.tar.gz

  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum tfsmith-* > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --generate-notes tfsmith-* SHA256SUMS
