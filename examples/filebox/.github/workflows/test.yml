# tfsmith keeps this up to date until you edit it. Digest: 960b12179931b15e
name: Test

on:
  push:
    branches: [main, master]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: hashicorp/setup-terraform@v3
        with:
          terraform_wrapper: false
      - run: bash .github/install-tfsmith.sh
      - run: tfsmith gen --check
      - run: cargo test
        working-directory: "provider"
      - run: tfsmith test
