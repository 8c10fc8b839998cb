# A weekly sweep of a whole Go project with every operator, in eight jobs.
# Copy it to .github/workflows. For pull requests, see `naysay init --ci --shards N`.
name: naysay in full

on:
  schedule:
    - cron: "17 3 * * 1"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  shard:
    runs-on: ubuntu-latest
    timeout-minutes: 120
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4, 5, 6, 7, 8]
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - uses: naysay/naysay@main # pin a tag or a commit
        id: naysay
        with:
          ops: all
          min-score: "0.8"
          shard: ${{ matrix.shard }}/${{ strategy.job-total }}
      - uses: actions/upload-artifact@v7
        if: ${{ always() && steps.naysay.outputs.result }}
        with:
          name: naysay-shard-${{ matrix.shard }}
          path: ${{ steps.naysay.outputs.result }}
          overwrite: true # a retry replaces its result

  # Only this job judges the gate. It runs whatever became of the shards, and
  # gives no score if one is missing. "Re-run failed jobs" then completes the sweep.
  merge:
    needs: shard
    if: ${{ always() }}
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v5 # the reports show the source
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v8
        with:
          pattern: naysay-shard-*
          path: ${{ runner.temp }}/shards
          merge-multiple: true
      - uses: naysay/naysay@main
        id: naysay
        with:
          merge: ${{ runner.temp }}/shards
      - uses: actions/upload-artifact@v7
        if: ${{ always() && steps.naysay.outputs.reports }}
        with:
          name: naysay-reports
          path: ${{ steps.naysay.outputs.reports }}
          overwrite: true
