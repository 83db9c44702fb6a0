name: Release

on:
  push:
    tags: ["v[0-9]*"]

permissions:
  contents: read

env:
  RUSTUP_TOOLCHAIN: 1.95.0

defaults:
  run:
    shell: bash

jobs:
  archive:
    strategy:
      matrix:
        include:
          # Debian 12's glibc is older than the runner's, so the programs start on more systems.
          - os: ubuntu-24.04
            container: rust:1.95-bookworm
          # With a static runtime, players need no Visual C++ redistributable.
          - os: windows-2025
            rustflags: -C target-feature=+crt-static
          - os: macos-15
    runs-on: ${{ matrix.os }}
    container: ${{ matrix.container }}
    timeout-minutes: 150
    env:
      RUSTFLAGS: ${{ matrix.rustflags }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - name: Trust the checkout, which belongs to a user outside the container
        if: matrix.container
        run: git config --global --add safe.directory "$PWD"
      - name: Compare the tag with the version
        run: |
          grep -qxF "version = \"${GITHUB_REF_NAME#v}\"" Cargo.toml || {
            echo "::error::The tag $GITHUB_REF_NAME is not the version in Cargo.toml."
            exit 1
          }
      - run: rustup toolchain install --profile minimal --no-self-update "$RUSTUP_TOOLCHAIN"
      - run: scripts/archive
      - uses: actions/upload-artifact@v6
        with:
          name: ${{ matrix.os }}
          path: target/archives/*
          if-no-files-found: error

  publish:
    needs: archive
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    env:
      GH_REPO: ${{ github.repository }}
      GH_TOKEN: ${{ github.token }}
    steps:
      - uses: actions/download-artifact@v7
        with:
          merge-multiple: true
      - run: sha256sum ravelin-* > SHA256SUMS
      - name: Attach the archives to the release, and make it if there is none
        run: |
          if gh release view "$GITHUB_REF_NAME" > /dev/null 2>&1; then
            gh release upload "$GITHUB_REF_NAME" --clobber ravelin-* SHA256SUMS
          else
            flags=(--verify-tag --generate-notes)
            [[ $GITHUB_REF_NAME != *-* ]] || flags+=(--prerelease)
            gh release create "$GITHUB_REF_NAME" "${flags[@]}" ravelin-* SHA256SUMS
          fi
