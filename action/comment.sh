#!/usr/bin/env bash
# Keeps one comment on the pull request up to date. A comment that cannot be
# written, as from a fork, is a warning: it says nothing about the gate.
set -euo pipefail
# shellcheck source=action/runner.sh
source "$GITHUB_ACTION_PATH/action/runner.sh"

need curl
number=$(jq -r '.pull_request.number // empty' "$GITHUB_EVENT_PATH")
if [[ -z $number ]]; then
	annotate notice "this run is not for a pull request, so it leaves no comment"
	exit 0
fi

# api METHOD PATH [OPTION...] keeps the token off the command line.
api() {
	curl --silent --show-error --fail --max-time 60 --request "$1" "$GITHUB_API_URL/repos/$GITHUB_REPOSITORY/issues/$2" \
		--header @<(printf 'Authorization: Bearer %s\n' "$INPUT_TOKEN") \
		--header 'Accept: application/vnd.github+json' --header 'Content-Type: application/json' "${@:3}"
}

give_up() {
	annotate warning "the comment was not written"$'\n'"hint: give the job the permission pull-requests: write, which a pull request from a fork never gets"
	exit 0
}

# Each sweep has a comment of its own. The jobs of a matrix share a name, so their values tell them apart; their
# index would shift when the matrix changes.
matrix=$(jq -cS '. // empty' <<<"$ACTION_MATRIX")
sweep=("$GITHUB_WORKFLOW" "$GITHUB_JOB" "$INPUT_WORKING_DIRECTORY" ${matrix:+"matrix $matrix"} ${INPUT_PATTERNS:+"patterns $INPUT_PATTERNS"} ${INPUT_OPS:+"ops $INPUT_OPS"})
marker="<!-- naysay action $(printf '%s\n' "${sweep[@]}" | cksum | tr ' ' -) -->"
# The values are one line of JSON, and an indented line is shown as code.
heading=$marker$'\n'${matrix:+$'\n'"    $GITHUB_JOB ${matrix:0:500}"$'\n\n'}
method=POST path=$number/comments
for ((page = 1; page <= 30; page++)); do
	comments=$(api GET "$number/comments?per_page=100&page=$page") || give_up
	# A person's comment is never taken over, whatever it quotes.
	id=$(jq -r --arg marker "$marker" 'first(.[] | select(.user.type == "Bot" and (.body | startswith($marker))) | .id)' <<<"$comments") || give_up
	[[ -z $id ]] || method=PATCH path=comments/$id
	[[ -z $id && $(jq length <<<"$comments") == 100 ]] || break
done
jq -Rs --arg heading "$heading" '{body: ($heading + .)}' "$ACTION_COMMENT" | api "$method" "$path" --data-binary @- >/dev/null || give_up
