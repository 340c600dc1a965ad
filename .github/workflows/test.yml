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
      # The tests install the CLIs and servers that they need with it.
      - uses: mamba-org/setup-micromamba@v3
      - run: .ci/run
