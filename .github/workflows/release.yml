# Pushing a tag such as v0.1.0 publishes the command and the libretro core for each system.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    name: ${{ matrix.name }}
    strategy:
      matrix:
        include:
          - { name: windows-x86_64, os: windows-latest, target: x86_64-pc-windows-msvc }
          - { name: macos-arm64, os: macos-latest, target: aarch64-apple-darwin }
          - { name: macos-x86_64, os: macos-latest, target: x86_64-apple-darwin }
          # An older system, so that the binaries ask for an older C library.
          - { name: linux-x86_64, os: ubuntu-latest, container: "rust:1.95-bookworm", target: x86_64-unknown-linux-gnu }
    runs-on: ${{ matrix.os }}
    container: ${{ matrix.container }}
    env:
      TARGET: ${{ matrix.target }}
      FOLDER: mdspiral-${{ matrix.name }}
      # Players need not install the Visual C++ runtime.
      CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
    steps:
      - uses: actions/checkout@v6
      - run: rustup toolchain install 1.95 --profile minimal --target "$TARGET" && rustup default 1.95
      - run: cargo build --release --locked --target "$TARGET" -p mdspiral -p mdspiral-libretro

      - name: Gather the files
        run: |
          built=target/$TARGET/release
          mkdir "$FOLDER"
          cp -r README.md CHANGELOG.md LICENSE-* docs emu/libretro/mdspiral_libretro.info "$FOLDER"
          sed "s|\(MDSPIRAL_REPOSITORY: \).*|\1$GITHUB_REPOSITORY|" docs/hack-workflow.yml > "$FOLDER/docs/hack-workflow.yml"
          case $RUNNER_OS in
            Windows) cp "$built/mdspiral.exe" "$built/mdspiral_libretro.dll" "$FOLDER" ;;
            macOS) cp "$built/mdspiral" "$FOLDER"; cp "$built/libmdspiral_libretro.dylib" "$FOLDER/mdspiral_libretro.dylib" ;;
            Linux) cp "$built/mdspiral" "$FOLDER"; cp "$built/libmdspiral_libretro.so" "$FOLDER/mdspiral_libretro.so" ;;
          esac

      - name: Run the demo
        if: matrix.name != 'macos-x86_64' # built on Arm
        run: '"$FOLDER/mdspiral" demo --out "$RUNNER_TEMP/demo"'

      - name: Pack
        run: |
          mkdir archives
          case $RUNNER_OS in
            Windows) 7z a "archives/$FOLDER.zip" "$FOLDER" ;;
            *) tar -czf "archives/$FOLDER.tar.gz" "$FOLDER" ;;
          esac

      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.name }}
          path: archives/*
          if-no-files-found: error

  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true
      - run: sha256sum mdspiral-* > SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" mdspiral-* SHA256SUMS --repo "$GITHUB_REPOSITORY" --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
