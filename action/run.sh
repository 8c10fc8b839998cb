#!/usr/bin/env bash
# Sweeps or merges, and hands the result to the runner. action.yml describes the
# inputs. The exit status is naysay's, except for a shard that got no mutant.
set -euo pipefail
# shellcheck source=action/runner.sh
source "$GITHUB_ACTION_PATH/action/runner.sh"

check_inputs() {
	local value
	for value in "$INPUT_ANNOTATIONS" "$INPUT_SUMMARY" "$INPUT_COMMENT"; do
		[[ $value == true || $value == false ]] || refuse "annotations, summary and comment cannot be \"$value\"" "write true or false"
	done
	if [[ -n $INPUT_MERGE && -n $INPUT_SHARD$INPUT_DIFF$INPUT_PATTERNS$INPUT_OPS$INPUT_MIN_SCORE ]]; then
		refuse "merge takes no shard, diff, patterns, ops or min-score" "give those to the shards, whose results record them"
	fi
}

# split TEXT sets lines to those that are not blank, without the space around them.
split() {
	local line
	lines=()
	while IFS=$' \t\r' read -r line; do
		[[ -z $line ]] || lines+=("$line")
	done <<<"$1"
}

ask_for_sweep() {
	local pattern
	command+=(sweep ${INPUT_DIFF:+"--diff=$INPUT_DIFF"} ${INPUT_OPS:+"--ops=$INPUT_OPS"})
	command+=(${INPUT_MIN_SCORE:+"--min-score=$INPUT_MIN_SCORE"} ${INPUT_SHARD:+"--shard=$INPUT_SHARD"})
	split "$INPUT_PATTERNS"
	for pattern in ${lines[@]+"${lines[@]}"}; do
		[[ $pattern != -* ]] || refuse "the pattern $pattern looks like a flag" "flags go in args; for a file, write ./$pattern"
		command+=("$pattern")
	done
}

# Each artifact may have been unpacked into a folder of its own.
ask_for_merge() {
	local folder=$INPUT_MERGE file found=
	[[ $folder == /* ]] || folder=$PWD/$folder
	command+=(merge)
	for file in "$folder"/*.json "$folder"/*/*.json; do
		[[ ! -f $file ]] || command+=("$file") found=yes
	done
	[[ -z $found ]] || return 0
	annotate error "no score (shards-incomplete): $INPUT_MERGE holds no shard's result"$'\n'"hint: see why the shards failed, and download their results first"
	output outcome invalid
	output reason shards-incomplete
	exit 3
}

ask_for_reports() {
	local formats format name
	read -ra formats <<<"${INPUT_REPORTS//[,$'\r\n']/ }"
	for format in ${formats[@]+"${formats[@]}"}; do
		case $format in
		html) name=report.html ;;
		sarif) name=report.sarif ;;
		stryker) name=stryker.json ;;
		junit) name=junit.xml ;;
		*) refuse "reports: unknown format \"$format\"" "choose from html, sarif, stryker, junit" ;;
		esac
		command+=("--report=$format=$reports/$name")
	done
	command+=("--report=markdown=$reports/report.md" "--report=github=$work/annotations")
}

# Source and test output reach the log, and must not be taken for workflow commands.
run_naysay() {
	local resume
	resume=$(nonce)
	echo "::stop-commands::$resume"
	status=0
	# The tests have no use for the inputs, and the cache would take a change in one for a change in their environment.
	export -n "${!INPUT_@}" "${!ACTION_@}"
	"${command[@]}" 2>&1 || status=$?
	echo "::$resume::"
}

field() { jq -r "$1 // empty" "$result"; }

conclude_shard() {
	# There may be more shards than mutants. If there are no mutants at all, the merge says so.
	if [[ $status == 0 || $(field .invalid.reason) == no-mutants ]]; then
		annotate notice "shard $INPUT_SHARD is done; only the merge judges the gate"
		output outcome pending
		exit 0
	fi
}

conclude() {
	case $status in
	0) output outcome passed ;;
	1) output outcome failed ;;
	*) output outcome invalid ;;
	esac
	output reason "$(field .invalid.reason)"
	if [[ -n $INPUT_SHARD ]]; then
		annotate error "shard $INPUT_SHARD fails the sweep; the log says why"
		return
	fi
	if ((status <= 1)); then
		output caught "$(field .score.caught)"
		output scored "$(field .score.scored)"
		output score "$(field '(.score | select(.scored > 0) | .caught / .scored)')"
	fi
	[[ $INPUT_ANNOTATIONS == false ]] || cat "$work/annotations"
	[[ $INPUT_SUMMARY == false ]] || cat "$reports/report.md" >>"$GITHUB_STEP_SUMMARY"
	[[ $INPUT_COMMENT == false ]] || output comment "$reports/report.md"
}

need jq
check_inputs
[[ -z $ACTION_CACHE ]] || export NAYSAY_CACHE=$ACTION_CACHE
# Nothing goes into the workspace, where it would be part of the diff.
work=$(mktemp -d "$RUNNER_TEMP/naysay.XXXXXX")
reports=$work/reports
mkdir "$reports"
result=$reports/result.json
[[ -z $INPUT_SHARD ]] || result=$reports/shard-${INPUT_SHARD//[^0-9]/-}.json

command=("$ACTION_PROGRAM" "--dir=${INPUT_WORKING_DIRECTORY:-.}" "--json=$result")
if [[ -n $INPUT_MERGE ]]; then ask_for_merge; else ask_for_sweep; fi
[[ -n $INPUT_SHARD ]] || ask_for_reports
split "$INPUT_ARGS"
command+=(${lines[@]+"${lines[@]}"})
run_naysay

# An argument such as --help exits 0, and has measured nothing.
if [[ ! -s $result ]]; then
	annotate error "naysay wrote no result, and exited $status"$'\n'"hint: the log says why; check the inputs and naysay.toml"
	output outcome invalid
	exit $((status > 1 ? status : 2))
fi
# A shard's status is no verdict on the gate, so it must not pass for a sweep's.
[[ -n $INPUT_SHARD || -z $(field .shard) ]] || refuse "args cannot hold --shard" "use the input shard"
output result "$result"
output reports "$reports"
[[ -z $INPUT_SHARD ]] || conclude_shard
conclude
exit "$status"
