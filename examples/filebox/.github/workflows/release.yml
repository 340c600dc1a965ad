# tfsmith keeps this up to date until you edit it. Digest: 2cdc767ba238f380
# It needs the secrets GPG_PRIVATE_KEY (in ASCII armour) and GPG_PASSPHRASE.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: write

jobs:
  release:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - run: bash .github/install-tfsmith.sh
      - name: Install the toolchains
        run: |
          rustup target add {x86_64,aarch64}-{unknown-linux-musl,apple-darwin} x86_64-pc-windows-gnu
          python3 -m venv "$RUNNER_TEMP/zig"
          "$RUNNER_TEMP/zig/bin/pip" install cargo-zigbuild ziglang
          echo "$RUNNER_TEMP/zig/bin" >> "$GITHUB_PATH"
      - name: Build and sign
        env:
          GPG_PRIVATE_KEY: ${{ secrets.GPG_PRIVATE_KEY }}
          TFSMITH_GPG_PASSPHRASE: ${{ secrets.GPG_PASSPHRASE }}
        run: |
          gpg --batch --import <<< "$GPG_PRIVATE_KEY"
          key=$(gpg --with-colons --list-secret-keys | awk -F: '$1 == "fpr" { print $10; exit }')
          tfsmith package --version "$GITHUB_REF_NAME" --key "$key" \
            --target={linux,darwin}_{amd64,arm64} --target=windows_amd64
      - name: Publish
        env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" --generate-notes "dist/release/${GITHUB_REF_NAME#v}"/*
