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
          - { runner: ubuntu-latest, target: x86_64-unknown-linux-musl, platform: linux_amd64 }
          - { runner: ubuntu-24.04-arm, target: aarch64-unknown-linux-musl, platform: linux_arm64 }
          - { runner: macos-latest, target: aarch64-apple-darwin, platform: darwin_arm64 }
          - { runner: macos-latest, target: x86_64-apple-darwin, platform: darwin_amd64 }
          - { runner: windows-latest, target: x86_64-pc-windows-msvc, platform: windows_amd64 }
    runs-on: ${{ matrix.runner }}
    defaults:
      run:
        shell: bash
    env:
      TARGET: ${{ matrix.target }}
      PLATFORM: ${{ matrix.platform }}
      # The engine goes in every provider's package, so it is small and needs no library.
      CARGO_PROFILE_RELEASE_LTO: "true"
      CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -Ctarget-feature=+crt-static
      MACOSX_DEPLOYMENT_TARGET: "11.0"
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
          cp build/bin/tfsmith-engine* "tfsmith-engine-$PLATFORM"
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.target }}
          path: tfsmith-*

  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true
      - env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum tfsmith-* > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --generate-notes tfsmith-* SHA256SUMS
