# Runs a hack's mdspiral scenarios on every commit. Copy this file to .github/workflows/ in the
# hack's repository, then edit the lines marked EDIT.
name: Scenarios

on: [push, pull_request]

permissions:
  contents: read

env:
  # Where mdspiral's releases are. The copy of this file in a release archive has it filled in.
  MDSPIRAL_REPOSITORY: ${{ vars.MDSPIRAL_REPOSITORY }}
  MDSPIRAL_VERSION: v0.1.0
  SCENARIOS: tests # EDIT: the folder of your scenario files

jobs:
  test:
    name: Shard ${{ matrix.shard }}
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2] # Add numbers to spread the scenarios over more machines.
    steps:
      - uses: actions/checkout@v6

      - name: Build the ROM # EDIT: these are the steps for the Sonic Retro disassemblies
        run: |
          sudo apt-get update && sudo apt-get install -y lua5.4
          lua5.4 build.lua

      - name: Install mdspiral
        run: |
          gh release download "$MDSPIRAL_VERSION" --repo "${MDSPIRAL_REPOSITORY:?set this variable}" \
            --pattern mdspiral-linux-x86_64.tar.gz --output - | tar -xz -C "$RUNNER_TEMP"
          echo "$RUNNER_TEMP/mdspiral-linux-x86_64" >> "$GITHUB_PATH"
        env:
          GH_TOKEN: ${{ github.token }}

      - name: Run the scenarios
        run: mdspiral test "$SCENARIOS" --shard "$SHARD/$SHARDS" --results "part-$SHARD.json"
        env:
          SHARD: ${{ matrix.shard }}
          SHARDS: ${{ strategy.job-total }}

      # Only results leave the machine, never the ROM.
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: part-${{ matrix.shard }}
          path: part-*.json

  report:
    name: Report
    needs: test
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    steps:
      - name: Install mdspiral
        run: |
          gh release download "$MDSPIRAL_VERSION" --repo "${MDSPIRAL_REPOSITORY:?set this variable}" \
            --pattern mdspiral-linux-x86_64.tar.gz --output - | tar -xz -C "$RUNNER_TEMP"
          echo "$RUNNER_TEMP/mdspiral-linux-x86_64" >> "$GITHUB_PATH"
        env:
          GH_TOKEN: ${{ github.token }}

      - uses: actions/download-artifact@v8
        with:
          pattern: part-*
          merge-multiple: true

      - name: Merge the shards
        run: mdspiral test --merge part-*.json --junit junit.xml --report report.html

      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: report
          path: |
            report.html
            junit.xml
