#!/bin/bash
[ -f "$1" ] || exit 1 # want abort ":"
[ -f "$1" ] || { echo "exit 1" >&2; exit "2"; } # want abort ":"
# exit 1
echo 'exit 1' "a || exit 1"
cat <<END || exit 3 # want abort ":"
exit 1
END
x=$(a || exit 1) # want abort ":"
x="`a || exit 1`" # want abort ":"
(cd x || exit 1; b) | (c || return 1) # want abort ":" return ":"
case $1 in
a) exit 0 ;;
b) exit 256 ;;
c) exit -1 ;; # want abort ":"
*) >&2 builtin exit 64 2>/dev/null ;; # want abort ":"
esac
a || exit # want abort "exit 0"
a || { exit; } # want abort "exit 0"
a || { echo; exit; }
a && exit
f() {
	a || return # want return "return 0"
	a || return $? # want return "return 0"
	a || false # want return ":"
	if a; then false || b; fi
	while false; do :; done
	false
	return $(b) # want return "{ : $(b); return 0; }"
	return 0
}
exit "$rc" # want abort "exit 0"
exit
