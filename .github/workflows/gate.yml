name: Gate

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

concurrency:
  group: gate-${{ github.ref }}
  cancel-in-progress: true

defaults:
  run:
    shell: bash

jobs:
  gate:
    runs-on: ubuntu-latest
    container: ${{ vars.INFERCHECK_IMAGE }}
    timeout-minutes: 40
    env:
      BASE: ${{ github.event.pull_request.base.sha }}
    steps:
      - name: Install git
        run: apt-get update && apt-get install -y git && git config --global safe.directory "$PWD"
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - name: Test and lint
        run: .ci/run
      # A change to a law can expose any operator, so all are checked.
      - name: Check the operators
        run: |
          scripts/run check ops --markdown "$GITHUB_STEP_SUMMARY" --junit reports/check.xml --html reports/check.html
      - name: Compare latency
        if: github.event_name == 'pull_request'
        run: |
          git worktree add --detach "$RUNNER_TEMP/base" "$BASE"
          scripts/run bench ops --against "$RUNNER_TEMP/base/ops"
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: reports
          path: reports
