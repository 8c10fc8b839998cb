#!/usr/bin/env -S bash -eu
set -euo pipefail # want errexit "set -uo pipefail" pipefail "set -eu"
set -e # want errexit ":"
set -o errexit -o nounset # want errexit "set -o nounset"
set -o "pipefail" 2>/dev/null # want pipefail ": 2>/dev/null"
set -eo pipefail -- a b # want errexit "set -o pipefail -- a b" pipefail "set -e -- a b"
set +x -e -o errexit # want errexit "set +x"
set +e +o pipefail
set -E
set -- -e
set a -e
set -$flags
(set -o pipefail) 2>/dev/null
: "${A:?need A}" ${B?} # want require ": \"${A:-}\" ${B?}" require ": \"${A:?need A}\" ${B-}"
dir=${1:?usage} # want require "dir=${1:-}"
local dir="${2:?usage}" # want require "local dir=\"${2:-}\""
ls "${dir:?}"
: "${A:-${B:?}}"
