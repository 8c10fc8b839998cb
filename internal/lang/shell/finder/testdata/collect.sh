failed=0 errors=0
failed=1
a || failed=1 # want collect ":"
a || errors=$((errors + 1)) # want collect ":"
a || errors+=("why") # want collect ":"
a || MISSING="$MISSING $x" # want collect ":"
a || ((error_count++)) # want collect ":"
a || let failures+=1 # want collect ":"
a || : $((nerr += 1)) # want collect ":"
a || rc=$? # want collect ":"
if a; then ok=false; else exit_code=2; fi # want collect ":" collect ":"
if a; then b; rc=$?; fi
a || failed=0
a || errors=$((errors - 1))
a || errors=${errors#,}
a || count=$((count + 1))
a && ignore_errors=1
a && failed=1 b
case $1 in
--fail) fail=1 ;;
-*) bad=1 ;; # want collect ":"
esac
while getopts f flag; do case $flag in f) fail=1 ;; esac; done
