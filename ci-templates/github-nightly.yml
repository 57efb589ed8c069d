# Copy to .github/workflows/, and set the repository variables INFERCHECK_URL (infercheck's git address) and
# INFERCHECK_IMAGE (a Debian 12 image with GCC 16 and CMake 4.4).
name: infercheck nightly

on:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:

permissions:
  contents: read

env:
  INFERCHECK_URL: ${{ vars.INFERCHECK_URL }}
  INFERCHECK: /opt/infercheck/scripts/run
  FUZZ_TIME: 20m

defaults:
  run:
    shell: bash

jobs:
  fuzz:
    runs-on: ubuntu-latest
    container: ${{ vars.INFERCHECK_IMAGE }}
    timeout-minutes: 90
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2]
    steps:
      - name: Get infercheck
        run: |
          apt-get update && apt-get install -y git && git config --global safe.directory "$PWD"
          git clone --depth 1 "$INFERCHECK_URL" /opt/infercheck
      - uses: actions/checkout@v4
      - uses: actions/cache/restore@v4
        with:
          path: .infercheck-corpus
          key: corpus-${{ matrix.shard }}-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: corpus-${{ matrix.shard }}-
      - name: Fuzz
        env:
          SHARD: ${{ matrix.shard }}/${{ strategy.job-total }}
        run: |
          "$INFERCHECK" fuzz . --baseline infercheck.baseline --time "$FUZZ_TIME" --corpus .infercheck-corpus --shard "$SHARD" \
            --json "shards/${SHARD%/*}.json"
      # A night that found a fault keeps its corpus too.
      - uses: actions/cache/save@v4
        if: always()
        with:
          path: .infercheck-corpus
          key: corpus-${{ matrix.shard }}-${{ github.run_id }}-${{ github.run_attempt }}
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: shard-${{ matrix.shard }}
          path: shards

  report:
    needs: fuzz
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    container: ${{ vars.INFERCHECK_IMAGE }}
    steps:
      - name: Get infercheck
        run: |
          apt-get update && apt-get install -y git && git config --global safe.directory "$PWD"
          git clone --depth 1 "$INFERCHECK_URL" /opt/infercheck
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          pattern: shard-*
          merge-multiple: true
          path: shards
      - name: Merge the shards
        run: |
          "$INFERCHECK" merge shards/*.json --markdown "$GITHUB_STEP_SUMMARY" --html reports/nightly.html
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: reports
          path: reports
