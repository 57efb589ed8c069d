# Copy to .gitcode/workflows/. Set the variables INFERCHECK_URL (infercheck's git address) and INFERCHECK_IMAGE
# (a Debian 12 image with git, GCC 16 and CMake 4.4), and name your own runners.
name: infercheck

on:
  pull_request_comment:
    types: [created]
    branches: ['*']
    comments: ['^(?:\/)?compile*']

env:
  INFERCHECK_URL: ${{ vars.INFERCHECK_URL }}
  INFERCHECK: /opt/infercheck/scripts/run

stages:
  stage1:
    name: Infer
    jobs:
      JOB_infercheck:
        name: infercheck
        runs-on: [self-hosted, arch=x64, spec=small]
        container:
          image: ${{ vars.INFERCHECK_IMAGE }}
        steps:
          - name: Checkout
            identifier: checkout
            uses: checkout
            with:
              ref: ${{ atomgit.event.pull_request.merge_commit_sha }}
              token: ${{ secrets.GIT_TOKEN }}
          - name: Get infercheck
            run: git clone --depth 1 "$INFERCHECK_URL" /opt/infercheck
          # The merge commit's first parent is the target branch.
          - name: Check the changed operators
            run: |
              cd "${{ steps.checkout.outputs.path }}"
              git rev-parse --quiet --verify HEAD^1 || git fetch --deepen 1 origin "$(git rev-parse HEAD)"
              "$INFERCHECK" check . --baseline infercheck.baseline --changed-since HEAD^1
