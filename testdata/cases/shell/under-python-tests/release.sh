#!/usr/bin/env bash
set -e # want:caught
set -o pipefail # want:survived

case $1 in
v[0-9]*) ;;
*) exit 2 ;; # want:caught
esac
if [[ $1 == *-dirty ]]; then
	exit 3 # want:unfired
fi
cat "$2" | wc -l
test -s "$2"
echo "released $1"
