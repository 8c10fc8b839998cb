die() {
	echo "gate: $*" >&2
	exit 1 # want:none
}
