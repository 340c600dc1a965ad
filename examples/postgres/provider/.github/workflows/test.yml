# tfsmith keeps this up to date until you edit it. It runs from the root of the repository.
name: Test

on:
  push:
    branches: [main]
  pull_request:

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
      - run: cargo install --locked tfsmith@0.2.0
      - if: hashFiles('tfsmith.yaml') != ''
        run: |
          tfsmith gen --check
          tfsmith test
      # Without tfsmith.yaml nothing names the document, so the specification stands in for it.
      - if: hashFiles('tfsmith.yaml') == ''
        run: |
          tfsmith gen provider_code_spec.json --out . --check
          cargo test
