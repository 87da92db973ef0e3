name: Release

on:
  push:
    tags: ['v*']

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    runs-on: ubuntu-24.04
    container:
      image: debian:12
      # The tests of the archive mount /proc in systems of their own.
      options: --privileged
    timeout-minutes: 60
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends bzip2 ca-certificates git
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - name: The tag is the version in CMakeLists.txt
        run: test "$GITHUB_REF_NAME" = "v$(scripts/version)"
      - uses: mamba-org/setup-micromamba@v2
        with:
          micromamba-binary-path: /usr/local/bin/micromamba
          init-shell: none
      - run: scripts/test --full package
      - run: mkdir release && cp build-package/*.tar.gz build-package/conda/linux-64/*.conda release
      - uses: actions/upload-artifact@v4
        with:
          name: release
          path: release

  # Only this job may write, and it runs nothing that was built or fetched.
  publish:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    env:
      GH_TOKEN: ${{ github.token }}
      GH_REPO: ${{ github.repository }}
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: release
      - run: sha256sum clbench-* >SHA256SUMS
      - run: |
          gh release view "$GITHUB_REF_NAME" >/dev/null ||
            gh release create "$GITHUB_REF_NAME" --verify-tag --notes 'CHANGELOG.md lists the changes.'
          gh release upload "$GITHUB_REF_NAME" --clobber clbench-* SHA256SUMS
