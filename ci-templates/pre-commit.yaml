# Add to .pre-commit-config.yaml. INFERCHECK names the program, if that is not on PATH.
repos:
  - repo: local
    hooks:
      - id: infercheck
        name: infercheck
        language: system
        # git lists the files, since pre-commit would leave out the deleted ones.
        pass_filenames: false
        always_run: true
        entry: |
          bash -o pipefail -c 'git -c core.quotePath=false diff --cached --name-only --no-renames |
            "${INFERCHECK:-infercheck}" check . --baseline infercheck.baseline --changed-files /dev/stdin'
