# Copy to .github/workflows/, and set the repository variables INFERCHECK_URL (infercheck's git address) and
# INFERCHECK_IMAGE (a Debian 12 image with GCC 16 and CMake 4.4).
name: infercheck

on: pull_request

permissions:
  contents: read

env:
  INFERCHECK_URL: ${{ vars.INFERCHECK_URL }}
  INFERCHECK: /opt/infercheck/scripts/run
  BASE: ${{ github.event.pull_request.base.sha }}

defaults:
  run:
    shell: bash

jobs:
  gate:
    runs-on: ubuntu-latest
    container: ${{ vars.INFERCHECK_IMAGE }}
    steps:
      - name: Get infercheck
        run: |
          apt-get update && apt-get install -y git && git config --global safe.directory "$PWD"
          git clone --depth 1 "$INFERCHECK_URL" /opt/infercheck
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - name: Check the changed operators, and compare them with the base
        run: |
          "$INFERCHECK" check . --baseline infercheck.baseline --changed-since "$BASE" \
            --markdown "$GITHUB_STEP_SUMMARY" --sarif reports/check.sarif --html reports/check.html
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: infercheck
          path: reports
