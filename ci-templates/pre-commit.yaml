# Add to .pre-commit-config.yaml. INFERCHECK names the program, if that is not on PATH.
repos:
  - repo: local
    hooks:
      - id: infercheck
        name: infercheck
        language: system
        # pre-commit puts unstaged edits aside, so this compares the staged files with the last commit.
        pass_filenames: false
        always_run: true
        entry: |
          sh -c '"${INFERCHECK:-infercheck}" check . --baseline infercheck.baseline --changed-since HEAD'
