# Builds, tests and packs the console on each system. An artifact holds one executable, for `export --player`.
name: Console

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  console:
    strategy:
      fail-fast: false
      matrix:
        include:
          # An old one, since the executable needs a C library as new as the one that it was built with.
          - { system: linux, runner: ubuntu-22.04, executable: dreamtick }
          - { system: windows, runner: windows-latest, executable: dreamtick.exe }
          - { system: macos, runner: macos-latest, executable: dreamtick }
    name: ${{ matrix.system }}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 90
    defaults:
      run:
        shell: bash
    env:
      CARGO_INCREMENTAL: "0"
      CARGO_PROFILE_RELEASE_STRIP: "true"
      CONSOLE: target/release/${{ matrix.executable }}
    steps:
      - uses: actions/checkout@v4
      - name: Install Rust
        run: rustup toolchain install stable --profile minimal --no-self-update && rustup default stable
      - name: Build
        run: cargo build --release --locked
      - name: Play every replay against its goldens
        run: '"$CONSOLE" test roms/*/'
      - name: Check that Windows needs no redistributable
        if: matrix.system == 'windows'
        run: if grep -aiq 'vcruntime140\.dll' "$CONSOLE"; then exit 1; fi
      - name: Pack
        uses: actions/upload-artifact@v4
        with:
          name: dreamtick-${{ matrix.system }}
          path: ${{ env.CONSOLE }}
          if-no-files-found: error
      - name: Test
        run: cargo test --locked --no-fail-fast
