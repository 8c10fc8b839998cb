#!/usr/bin/env bash
# Names the folder and the key under which GitHub keeps this job's verdicts. It names none if there is nothing to keep.
set -euo pipefail
# shellcheck source=action/runner.sh
source "$GITHUB_ACTION_PATH/action/runner.sh"

[[ $INPUT_CACHE == true || $INPUT_CACHE == false ]] || refuse "cache cannot be \"$INPUT_CACHE\"" "write true or false"
# Shards use no cache, and a merge runs nothing.
[[ $INPUT_CACHE == true && -z $INPUT_SHARD$INPUT_MERGE ]] || exit 0

# GitHub never replaces an entry. So each run saves under a new key, and restores the latest with the same prefix.
# Whether a verdict still holds is for naysay to say, so the key need not cover the source.
job=$(printf '%s\n' "$RUNNER_OS" "${RUNNER_ARCH:-}" "$GITHUB_JOB" "$ACTION_JOB_INDEX" "$INPUT_WORKING_DIRECTORY" | cksum)
output folder "${NAYSAY_CACHE:-$RUNNER_TEMP/naysay-cache}"
output prefix "naysay-${job%% *}-"
output key "naysay-${job%% *}-$(nonce)"
