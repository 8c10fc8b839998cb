# shellcheck shell=bash
# How the action and the pre-commit hook get naysay. The caller defines `refuse MESSAGE HINT`, which exits.

# install_naysay PROGRAM CHECKOUT REPOSITORY REF GO_HINT writes the file PROGRAM, in a folder that is new.
# It takes the release REF from the web address REPOSITORY, and builds CHECKOUT only if there is no such release.
install_naysay() {
	download_release "$1" "$3" "$4"
	[[ -f $1 ]] || build_source "$1" "$2" "$4" "$5"
}

# download_release PROGRAM REPOSITORY REF writes nothing if REF has no release for this machine.
download_release() {
	local program=$1 folder=${1%/*} ref=$3 url=$2/releases/download/$3 system cpu status
	[[ $2 =~ ^https?:// && $ref =~ ^v[0-9]+\.[0-9]+\.[0-9]+(-[A-Za-z0-9.-]+)?$ ]] || return 0
	case $(uname -s) in
	Linux) system=linux ;;
	Darwin) system=darwin ;;
	*) return 0 ;;
	esac
	case $(uname -m) in
	x86_64) cpu=amd64 ;;
	aarch64 | arm64) cpu=arm64 ;;
	*) return 0 ;;
	esac
	local archive=naysay_${ref#v}_${system}_$cpu.tar.gz
	local hint="try again, or name the commit in place of $ref to build naysay from source"
	command -v curl >/dev/null || refuse "downloading naysay needs curl" "install it"

	# Only a 404 says that there is no release. Any other failure must not change what runs.
	status=$(fetch "$url/checksums.txt" "$folder/checksums.txt")
	[[ $status != 404 ]] || return 0
	[[ $status == 200 ]] || refuse "cannot download $url/checksums.txt: $status" "$hint"
	local want got
	want=$(awk -v name="$archive" '$2 == name { print $1 }' "$folder/checksums.txt")
	[[ -n $want ]] || refuse "$url/checksums.txt has no checksum for $archive" "$hint"

	status=$(fetch "$url/$archive" "$folder/$archive")
	[[ $status == 200 ]] || refuse "cannot download $url/$archive: $status" "$hint"
	got=$(sha256 <"$folder/$archive")
	[[ ${got%% *} == "$want" ]] || refuse "$url/$archive does not match the release's checksum" "$hint"
	tar -xzOf "$folder/$archive" naysay >"$program" || refuse "cannot unpack naysay from $url/$archive" "$hint"
	chmod +x "$program"
	rm "$folder/$archive" "$folder/checksums.txt"
}

# fetch URL FILE prints the HTTP status, or why there is none. No redirect may leave HTTPS.
fetch() {
	local status
	status=$(curl -q --silent --show-error --location --proto-redir "=https,${1%%:*}" --retry 2 \
		--connect-timeout 30 --max-time 600 --write-out '%{http_code}' --output "$2" "$1") || status="curl exited with $?"
	echo "$status"
}

sha256() {
	if command -v sha256sum >/dev/null; then sha256sum; else shasum -a 256; fi
}

# build_source PROGRAM CHECKOUT REF GO_HINT leaves the caller's PATH and Go as they are: any Go from
# 1.21 fetches the toolchain that go.mod asks for, for this build alone.
build_source() (
	# What the caller has set is for the project's builds.
	unset GOROOT GOOS GOARCH GOAMD64 GOARM64 GOEXPERIMENT
	export GOTOOLCHAIN=local GOWORK=off GOFLAGS=-mod=readonly GO111MODULE=on CGO_ENABLED=0

	go=
	for candidate in go "${RUNNER_TOOL_CACHE:-}"/go/*/*/bin/go; do
		if [[ $("$candidate" version 2>/dev/null) =~ go1\.([0-9]+) ]] && ((BASH_REMATCH[1] >= 21)); then
			go=$candidate
			break
		fi
	done
	[[ -n $go ]] || refuse "there is no release of ${3:-this commit} to download, and building naysay needs Go 1.21 or later" "$4"

	# The runner's copy of an action has no history to take a version from.
	flags=(-trimpath)
	if [[ $3 =~ ^[A-Za-z0-9._/+-]+$ ]]; then
		flags+=(-buildvcs=false "-ldflags=-X github.com/naysay/naysay/internal/version.stamp=$3")
	fi
	GOTOOLCHAIN=auto "$go" build -C "$2" "${flags[@]}" -o "$1" ./cmd/naysay
)
