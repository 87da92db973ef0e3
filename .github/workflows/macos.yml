name: macOS

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        # Only the Intel runners have a device of Apple's. On the others, PoCL runs alone.
        runner: [macos-15-intel, macos-15]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - run: /bin/bash scripts/test
      - run: build/bench devices --details
      - run: build/bench run --suite smoke
      - if: always()
        uses: actions/upload-artifact@v4
        with:
          name: results-${{ matrix.runner }}
          path: bench.db
