[ "$1" != red ] || exit 1 # want:caught
[ "$1" != amber ] || exit 1 # want:unfired
