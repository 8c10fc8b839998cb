#!/usr/bin/env bash
# Gets naysay for the job: the release that the workflow names, or else a build of the action's own checkout.
set -euo pipefail
# shellcheck source=action/runner.sh
source "$GITHUB_ACTION_PATH/action/runner.sh"
# shellcheck source=action/install.sh
source "$GITHUB_ACTION_PATH/action/install.sh"

[[ ${RUNNER_OS:-} != Windows ]] || refuse "naysay does not sweep on Windows" "use a Linux or macOS runner"

program=$(mktemp -d "$RUNNER_TEMP/naysay.XXXXXX")/naysay
# An action that is used by its path has no repository.
install_naysay "$program" "$GITHUB_ACTION_PATH" "${ACTION_REPOSITORY:+$GITHUB_SERVER_URL/$ACTION_REPOSITORY}" "${ACTION_REF:-}" \
	"use a released version, or add a step with actions/setup-go before this one"
"$program" version
output program "$program"
