# Runs a hack's mdspiral scenarios on every commit, and lets the explorer play it every night. Copy
# this file to .github/workflows/ in the hack's repository, then edit the lines marked EDIT.
name: Scenarios

on:
  push:
  pull_request:
  schedule:
    - cron: "17 3 * * *"
  workflow_dispatch:

permissions:
  contents: read

env:
  # Where mdspiral's releases are. The copy of this file in a release archive has it filled in.
  MDSPIRAL_REPOSITORY: ${{ vars.MDSPIRAL_REPOSITORY }}
  MDSPIRAL_VERSION: v0.1.0
  SCENARIOS: tests # EDIT: the folder of your scenario files
  ROM: s1built.bin # EDIT: what the build makes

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

  explore:
    name: Explore, shard ${{ matrix.shard }}
    if: ${{ github.event_name == 'schedule' || github.event_name == 'workflow_dispatch' }}
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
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

      - name: Play every level, with a new seed each night
        run: |
          mdspiral explore "$ROM" --level all --budget 5000000 --seed "$GITHUB_RUN_NUMBER" \
            --shard "$SHARD/$SHARDS" -o "explored-$SHARD"
        env:
          SHARD: ${{ matrix.shard }}
          SHARDS: ${{ strategy.job-total }}

      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: explored-${{ matrix.shard }}
          path: explored-${{ matrix.shard }}/shard.msgpack

  findings:
    name: Findings
    needs: explore
    if: ${{ !cancelled() && needs.explore.result != 'skipped' }}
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
          pattern: explored-*

      - name: Merge the shards
        run: mdspiral explore --merge explored-* -o findings

      # Unpacked beside the ROM, its scenarios run with `mdspiral test findings`.
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: findings
          path: findings
