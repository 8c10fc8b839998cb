#!/bin/sh
if [ "$1" = main ]; then
	exit 1 # want:caught
fi
if [ "$1" = release ]; then
	exit 1 # want:survived
fi
[ -n "$1" ] || exit 2 # want:unfired
