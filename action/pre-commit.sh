#!/usr/bin/env bash
# The pre-commit hook. Its first run puts naysay into pre-commit's clone of this repository, which
# holds one rev. Every run passes its arguments to that program.
set -euo pipefail
# Git names the user's repository in a hook's environment. Neither the clone nor tests that run git may inherit that.
unset GIT_DIR GIT_INDEX_FILE GIT_WORK_TREE
clone=$(CDPATH='' cd "$(dirname "$0")/.." && pwd)
program=$clone/.tools/naysay

refuse() {
	printf 'naysay: %s\nhint: %s\n' "$1" "$2" >&2
	exit 2
}

# fetched_tag prints the rev, if that is a tag. pre-commit's shallow fetch records it only in FETCH_HEAD.
fetched_tag() {
	local object description pattern="tag '([^']+)' of "
	[[ -f $clone/.git/FETCH_HEAD ]] || return 0
	while read -r object description; do
		if [[ $description =~ $pattern && $(git -C "$clone" rev-parse "$object^{commit}") == "$(git -C "$clone" rev-parse HEAD)" ]]; then
			echo "${BASH_REMATCH[1]}"
			return
		fi
	done <"$clone/.git/FETCH_HEAD"
}

if [[ ! -x $program ]]; then
	# shellcheck source=action/install.sh
	source "$clone/action/install.sh"
	mkdir -p "$clone/.tools"
	draft=$(mktemp -d "$clone/.tools/draft.XXXXXX")
	trap 'rm -rf "$draft"' EXIT
	# A password in the address must not reach a message.
	repository=$(git -C "$clone" config remote.origin.url | sed -E 's,://[^/]*@,://,; s,/+$,,; s,\.git$,,')
	install_naysay "$draft/naysay" "$clone" "$repository" "$(fetched_tag)" \
		"set rev to a released version, or use the hook naysay-source, for which pre-commit fetches Go"
	mv "$draft/naysay" "$program"
	rm -rf "$draft"
fi
exec "$program" "$@"
