name: naysay
description: Remove each check in your code, and fail if no test would miss it.
branding:
  icon: shield-off
  color: red

inputs:
  working-directory:
    description: The project's folder in the repository.
    default: .
  diff:
    description: Judge only what has changed since the merge base with this ref. It needs a checkout with fetch-depth 0.
    default: ""
  patterns:
    description: What to mutate, one pattern a line. The default is everything.
    default: ""
  ops:
    description: Families and operators, as for --ops.
    default: ""
  min-score:
    description: The least score that passes, from 0 to 1.
    default: ""
  args:
    description: More arguments for naysay, one a line. Those after a line "--" go to the tests.
    default: ""
  shard:
    description: Judge only part I/N of the mutants. A later job must merge the results.
    default: ""
  merge:
    description: Do not sweep, but merge the shards' results in this folder, and judge the gate.
    default: ""
  cache:
    description: Keep verdicts from one run of the job to the next, in GitHub's cache.
    default: "true"
  reports:
    description: The formats to write into the reports folder, of html, sarif, stryker and junit.
    default: html sarif
  annotations:
    description: Mark each uncaught mutant in the pull request's files.
    default: "true"
  summary:
    description: Write the job summary.
    default: "true"
  comment:
    description: Keep one comment on the pull request up to date, for each job of a matrix. It needs the permission pull-requests write.
    default: "false"
  token:
    description: The token for that comment. The sweep never sees it.
    default: ${{ github.token }}

outputs:
  outcome:
    description: passed, failed or invalid; or pending, for a shard that leaves the gate to the merge.
    value: ${{ steps.run.outputs.outcome }}
  score:
    description: The share of mutants caught, from 0 to 1. Empty for an invalid run, a shard, or 0 of 0.
    value: ${{ steps.run.outputs.score }}
  caught:
    description: The number of mutants caught. Empty for an invalid run or a shard.
    value: ${{ steps.run.outputs.caught }}
  scored:
    description: The number of mutants that count. Empty for an invalid run or a shard.
    value: ${{ steps.run.outputs.scored }}
  reason:
    description: Why an invalid run has no score.
    value: ${{ steps.run.outputs.reason }}
  result:
    description: The path of the JSON result.
    value: ${{ steps.run.outputs.result }}
  reports:
    description: The folder that holds the result and the reports.
    value: ${{ steps.run.outputs.reports }}
  program:
    description: The path of naysay, for later steps.
    value: ${{ steps.build.outputs.program }}

runs:
  using: composite
  steps:
    - id: build
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/action/build.sh"
      env:
        ACTION_REF: ${{ github.action_ref }}
        ACTION_REPOSITORY: ${{ github.action_repository }}
    - id: cache
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/action/cache.sh"
      env:
        ACTION_JOB_INDEX: ${{ strategy.job-index }}
        INPUT_CACHE: ${{ inputs.cache }}
        INPUT_WORKING_DIRECTORY: ${{ inputs.working-directory }}
        INPUT_SHARD: ${{ inputs.shard }}
        INPUT_MERGE: ${{ inputs.merge }}
    - id: restore
      if: ${{ steps.cache.outputs.key }}
      uses: actions/cache/restore@v5
      with:
        path: ${{ steps.cache.outputs.folder }}/verdicts
        key: ${{ steps.cache.outputs.key }}
        restore-keys: ${{ steps.cache.outputs.prefix }}
    - id: run
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/action/run.sh"
      env:
        ACTION_CACHE: ${{ steps.cache.outputs.folder }}
        ACTION_PROGRAM: ${{ steps.build.outputs.program }}
        INPUT_WORKING_DIRECTORY: ${{ inputs.working-directory }}
        INPUT_DIFF: ${{ inputs.diff }}
        INPUT_PATTERNS: ${{ inputs.patterns }}
        INPUT_OPS: ${{ inputs.ops }}
        INPUT_MIN_SCORE: ${{ inputs.min-score }}
        INPUT_ARGS: ${{ inputs.args }}
        INPUT_SHARD: ${{ inputs.shard }}
        INPUT_MERGE: ${{ inputs.merge }}
        INPUT_REPORTS: ${{ inputs.reports }}
        INPUT_ANNOTATIONS: ${{ inputs.annotations }}
        INPUT_SUMMARY: ${{ inputs.summary }}
        INPUT_COMMENT: ${{ inputs.comment }}
    # A sweep that misses its gate has verdicts to keep too.
    - id: save
      if: ${{ !cancelled() && steps.cache.outputs.key }}
      uses: actions/cache/save@v5
      with:
        path: ${{ steps.cache.outputs.folder }}/verdicts
        key: ${{ steps.cache.outputs.key }}
    - id: comment
      if: ${{ !cancelled() && steps.run.outputs.comment }}
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/action/comment.sh"
      env:
        ACTION_COMMENT: ${{ steps.run.outputs.comment }}
        ACTION_MATRIX: ${{ toJSON(matrix) }}
        INPUT_WORKING_DIRECTORY: ${{ inputs.working-directory }}
        INPUT_PATTERNS: ${{ inputs.patterns }}
        INPUT_OPS: ${{ inputs.ops }}
        INPUT_TOKEN: ${{ inputs.token }}
