[ -n "$1" ] || exit 1
