stop() { echo "$*" >&2; exit 1; }
usage() { echo usage; stop "bad usage"; }
either() { if a; then exit 1; else stop; fi; }
by_case() { case $1 in a) exit 1 ;; *) exit 2 ;; esac; }
coded() { echo "$1" && exit "${2:-1}"; }
error() { exit "$1"; }
note() { echo "$1"; ((errors++)) || true; }
unused() { exit 1; } # want abort ":"
trapped() { exit 1; } # want abort ":"
maybe() { a || exit 1; } # want abort ":"
lenient() { a && return; exit 1; } # want abort ":"
done_early() { a && finish; exit 1; } # want abort ":"
finish() { exit 0; }
help() { exit "${1:-1}"; } # want abort "exit 0"
isolated() (exit 1) # want abort ":"
fail() { echo "only a warning"; }
main() { a || exit 2; exit 1; } # want abort ":" abort ":"
trap 'trapped INT' INT
a || stop "no" >&2 # want call ":"
a || usage # want call ":"
either; by_case; coded x; error 3 # want call ":" call ":" call ":" call ":"
a || note "bad" # want call ":"
a || trapped # want call ":"
a || die "undefined" # want call ":"
a || LC_ALL=C fatal <<END >&2 # want call ": <<END"
why
END
maybe; lenient; done_early; help 0; isolated; fail; main
echo die
