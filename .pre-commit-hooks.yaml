- id: naysay
  name: naysay
  description: Fail if a change adds a check that no test would miss, or weakens the test of one.
  language: script
  entry: action/pre-commit.sh sweep --diff HEAD
  pass_filenames: false
  # A commit that only deletes a test has no file to pass.
  always_run: true
  stages: [pre-commit, manual]
  minimum_pre_commit_version: "3.2.0"
- id: naysay-source
  name: naysay
  description: The same check, which pre-commit builds from source when it installs the hook.
  language: golang
  # Git names the repository in a hook's environment, and tests that run git must not inherit that.
  entry: env -u GIT_DIR -u GIT_INDEX_FILE -u GIT_WORK_TREE naysay sweep --diff HEAD
  pass_filenames: false
  always_run: true
  stages: [pre-commit, manual]
  minimum_pre_commit_version: "3.2.0"
