if [ "$1" = wip ]; then
	exit 1 # want:caught
fi
