report=$(mktemp)
trap 'rm "$report"' EXIT
gate() {
	printf "$1" >"$report"
	.ci/gate "$report" 90
}
gate 'ok a\n' || exit 1 # want:none
gate '' && exit 1
gate 'skip a\n' && exit 1
gate 'ok a\nFAIL b\n' && exit 1
exit 0
