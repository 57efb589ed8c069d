#!/bin/sh
# Usage: gate.sh BASE
# Run it at the top of the checkout. It fails on a new fault or a changed answer in an operator that changed
# since the revision BASE, and leaves its reports in reports/.
# INFERCHECK names the program, if that is not on PATH.
exec "${INFERCHECK:-infercheck}" check . --baseline infercheck.baseline \
  --changed-since "${1:?usage: gate.sh BASE}" --junit reports/check.xml --html reports/check.html
